export interface HookProgram {
  command: string;
  bundle: string;
  env: Record<string, string>;
  /** Printed if the hook fails in any way, even to start: Codex would run the call. */
  denial: string;
}

/**
 * The script around the hook. It keeps the token off command lines, and spares the agent's shell,
 * whichever that is, all quoting but that of one path.
 */
export interface HookScript {
  name: string;
  text: string;
  commandFor: (file: string) => string;
}

export function hookScript(program: HookProgram, platform: NodeJS.Platform): HookScript {
  return platform === 'win32' ? batchScript(program) : shellScript(program);
}

function shellScript({ command, bundle, env, denial }: HookProgram): HookScript {
  const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
  const lines = [
    ...Object.entries(env).map(([name, value]) => `export ${name}=${quote(value)}`),
    `${quote(command)} ${quote(bundle)} || printf '%s\\n' ${quote(denial)}`,
  ];
  return {
    name: 'hook.sh',
    text: `${lines.join('\n')}\n`,
    commandFor: (file) => `/bin/sh ${quote(file)}`,
  };
}

function batchScript({ command, bundle, env, denial }: HookProgram): HookScript {
  const quote = (word: string): string => `"${word.replaceAll('%', '%%')}"`;
  const lines = [
    '@echo off',
    // The rest of the file is UTF-8. Without its own input, chcp would swallow the hook's.
    'chcp 65001 <nul >nul',
    ...Object.entries(env).map(([name, value]) => `set ${quote(`${name}=${value}`)}`),
    `${quote(command)} ${quote(bundle)} || echo ${denial}`,
    'exit /b 0',
  ];
  return {
    name: 'hook.cmd',
    text: `${lines.join('\r\n')}\r\n`,
    commandFor: (file) => `cmd /d /c call "${file}"`,
  };
}
