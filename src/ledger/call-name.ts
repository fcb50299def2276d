import type { Call } from './call';

export interface CallName {
  tool: string;
  argument: string;
}

/** A call as `Tool(argument)`, with paths inside `folder` shortened. */
export function describeCall(call: Call, folder: string): string {
  const { tool, argument } = nameCall(call, folder);
  return argument ? `${tool}(${argument})` : tool;
}

export function nameCall(call: Call, folder: string): CallName {
  const list = (paths: string[]): string => paths.map((path) => shorten(path, folder)).join(', ');
  switch (call.kind) {
    case 'shell': {
      const tool = call.leavesSandbox ? 'Unsandboxed Bash' : 'Bash';
      return { tool: call.watch ? 'Watched Bash' : tool, argument: call.command };
    }
    case 'read':
      return { tool: 'Read', argument: list(call.paths) };
    case 'search': {
      const sought = call.pattern ?? call.glob ?? '*';
      return { tool: 'Search', argument: `${sought} in ${list(call.paths)}` };
    }
    case 'edit':
      return { tool: 'Edit', argument: [list(call.paths), call.detail].filter(Boolean).join(': ') };
    case 'fetch':
      return { tool: 'WebFetch', argument: call.url };
    case 'internal':
      return { tool: call.name, argument: '' };
    case 'other':
      return { tool: call.name, argument: call.input };
  }
}

/** For display only: it compares text, and resolves neither `..` nor links. */
export function shorten(path: string, folder: string): string {
  if (path === folder) {
    return '.';
  }
  const isInside = path.startsWith(`${folder}/`) || path.startsWith(`${folder}\\`);
  return isInside ? path.slice(folder.length + 1) : path;
}
