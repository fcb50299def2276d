/* global fetch */

/** The tool server of the session that was opened last. */
let server;

export function connect(mcpServers = []) {
  server = mcpServers.find(({ name }) => name === 'quipu');
}

/** Answers with the tool's text, and throws it if it is an error. */
export async function callTool(name, input, signal) {
  const headers = {
    ...Object.fromEntries(server.headers.map(({ name, value }) => [name, value])),
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const params = { name, arguments: input };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  const response = await fetch(server.url, { method: 'POST', headers, body, signal });
  const { result } = await response.json();
  const [{ text }] = result.content;
  if (result.isError) {
    throw new Error(text);
  }
  return text;
}

/** The steps in the messages that a prompt delivers, with `$sender` filled in. */
export function scriptOfMail(prompt) {
  return prompt
    .split('\n')
    .slice(1)
    .map((line) => JSON.parse(line))
    .flatMap(({ id, content }) =>
      content
        .replace(/^volley$/, 'volley $sender')
        .replaceAll('$sender', id)
        .split('\n'),
    );
}
