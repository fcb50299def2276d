/** Where diagnostics go: a log channel in the editor, stderr on the command line. */
export interface Log {
  info(message: string): void;
  warn(message: string): void;
  /** One line of ACP traffic. Surfaces drop it unless the user asked to see it. */
  trace(message: string): void;
}
