const EPOCH = 1420070400000n;
let latest = 0n;

/** An id that holds the present time, and is greater than all before it. */
export function snowflake(): string {
  const now = (BigInt(Date.now()) - EPOCH) << 22n;
  latest = now > latest ? now : latest + 1n;
  return String(latest);
}

export function timeOf(id: string): string {
  return new Date(Number((BigInt(id) >> 22n) + EPOCH)).toISOString();
}

export function isAfter(id: string, other: string): boolean {
  return BigInt(id) > BigInt(other);
}
