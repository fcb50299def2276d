// Made on first use, since the first format of a process takes 10 ms.
let timeAlone: Intl.DateTimeFormat | undefined;
let withDate: Intl.DateTimeFormat | undefined;

/** With the date, unless that is today. */
export function describeTime(time: number): string {
  timeAlone ??= new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
  withDate ??= new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return (isToday ? timeAlone : withDate).format(time);
}
