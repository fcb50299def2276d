/**
 * `mcp__server__tool`, for an agent that joins the two with a character which either may contain.
 * The longest configured server that fits is taken, and else all before the first such character.
 */
export function mcpName(name: string, joint: '_' | '-', servers: string[]): string | undefined {
  if (!/^[\w-]+$/.test(name)) {
    return undefined;
  }
  const [configured] = servers
    .filter((server) => name.startsWith(server.replace(/[^\w-]/g, joint) + joint))
    .sort((a, b) => b.length - a.length);
  const end = configured?.length ?? name.indexOf(joint);
  return end > 0 ? `mcp__${configured ?? name.slice(0, end)}__${name.slice(end + 1)}` : undefined;
}
