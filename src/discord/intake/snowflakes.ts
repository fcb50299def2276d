const DISCORD_EPOCH_MS = 1_420_070_400_000;
const TIME_SHIFT = 22n;

/** Discord's ids grow with time, and are too large for numbers. */
export function isAfter(id: string, other: string): boolean {
  return BigInt(id) > BigInt(other);
}

export function newest(first: string, ...others: string[]): string {
  return others.reduce((latest, id) => (isAfter(id, latest) ? id : latest), first);
}

export function oldestFirst<Item extends { id: string }>(items: Item[]): Item[] {
  return [...items].sort((a, b) => Number(BigInt(a.id) - BigInt(b.id)));
}

/** When Discord gave the id out, in milliseconds since 1970. */
export function timeOf(id: string): number {
  return Number(BigInt(id) >> TIME_SHIFT) + DISCORD_EPOCH_MS;
}

/** The last id before that time. */
export function idBefore(time: number): string {
  return String((BigInt(Math.floor(time) - DISCORD_EPOCH_MS) << TIME_SHIFT) - 1n);
}
