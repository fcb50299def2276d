/** What an agent advertises for its session, with every vendor's way of saying it taken out. */
export interface AgentControls {
  pickers: Picker[];
  commands: AgentCommand[];
  acceptsImages: boolean;
}

export interface Picker {
  id: string;
  kind: 'mode' | 'model' | 'effort' | 'other';
  name: string;
  current: string;
  /** Without the modes in which the gate would not hold. */
  choices: { value: string; name: string; description?: string }[];
}

/** Run by a message that starts with `/name`. */
export interface AgentCommand {
  name: string;
  description: string;
  /** What to write after the name. */
  hint?: string;
}
