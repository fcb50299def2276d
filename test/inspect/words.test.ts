import { expect, test } from 'vitest';
import { describeElapsed, shortCommand } from '../../src/extension/inspect/words';

test.each([
  [-5, '0s'],
  [59, '59s'],
  [61, '1m'],
  [3600 + 5 * 60 + 9, '1h 5m'],
  [2 * 86_400 + 3 * 3600 + 60, '2d 3h'],
])('%i seconds read as %s', (seconds, text) => {
  expect(describeElapsed(seconds * 1000)).toBe(text);
});

test.each([
  ['/usr/bin/node /srv/app/main.js --port 80', 'node main.js --port 80'],
  ['ls / src/room https://example.com/a', 'ls / src/room https://example.com/a'],
  ['"C:\\Program Files\\nodejs\\node.exe" C:\\app\\main.js', 'node.exe main.js'],
])('%s is shortened to %s', (line, short) => {
  expect(shortCommand(line)).toBe(short);
});
