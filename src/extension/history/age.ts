const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ['year', 365 * DAY],
  ['month', 30 * DAY],
  ['week', 7 * DAY],
  ['day', DAY],
  ['hour', 60 * MINUTE],
  ['minute', MINUTE],
];

let format: Intl.RelativeTimeFormat | undefined;

/** Such as "5m ago". A time in the future, which a clock that was set back leaves, is "now". */
export function describeAge(time: number, now = Date.now()): string {
  const age = now - time;
  const fitting = UNITS.find(([, length]) => age >= length);
  if (!fitting) {
    return 'now';
  }
  const [unit, length] = fitting;
  // Made at the first use, since loading the locale's data would slow the activation.
  format ??= new Intl.RelativeTimeFormat('en', { style: 'narrow' });
  return format.format(-Math.floor(age / length), unit);
}
