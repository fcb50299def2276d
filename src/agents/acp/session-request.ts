import type {
  AgentCapabilities,
  InitializeResponse,
  McpServer,
  NewSessionRequest,
  SystemPrompt,
} from '@agentclientprotocol/sdk';
import type { LaunchOptions, ToolAccess } from '../contract';
import type { Gate } from '../gate/gate';

export interface SessionRequest {
  capabilities: AgentCapabilities;
  /** Sent whenever a session is opened, since a gate that travels in `_meta` is not stored. */
  params: NewSessionRequest;
  /** The mode in which the agent's gate holds. */
  mode: string | undefined;
  /** The model to choose once the session is open. */
  model: string | undefined;
  /** Whether the agent gets the tools, with these parameters or by its launch. */
  takesTools: boolean;
  /** The same for the instructions. */
  hasSystemChannel: boolean;
}

/** The one source of a session's gate, tools and instructions, however the session comes about. */
export function sessionRequest(
  { meta, mode, model, carriesTools = false, carriesInstructions = false }: Gate,
  { site, tools, instructions }: LaunchOptions,
  greeting: InitializeResponse,
  ignoresTools: boolean,
): SessionRequest {
  const capabilities = greeting.agentCapabilities ?? {};
  const sendsTools = !carriesTools && !ignoresTools && capabilities.mcpCapabilities?.http === true;
  const takesTools = carriesTools || sendsTools;
  // Instructions that come with tools tell of them, which would mislead an agent that has none.
  const sendsInstructions =
    !carriesInstructions &&
    Boolean(capabilities.sessionCapabilities?.systemPrompt) &&
    (takesTools || !tools);
  const params = {
    cwd: site.folder,
    mcpServers: tools && sendsTools ? [serverOf(tools)] : [],
    systemPrompt: instructions && sendsInstructions ? appended(instructions) : undefined,
    _meta: meta,
  };
  const hasSystemChannel = carriesInstructions || sendsInstructions;
  return { capabilities, params, mode, model, takesTools, hasSystemChannel };
}

function serverOf({ name, url, token }: ToolAccess): McpServer {
  const headers = [{ name: 'Authorization', value: `Bearer ${token}` }];
  return { type: 'http', name, url, headers };
}

function appended(text: string): SystemPrompt {
  return { mode: 'append', content: [{ type: 'text', text }] };
}
