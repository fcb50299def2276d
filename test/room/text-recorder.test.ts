import { expect, it, onTestFinished, vi } from 'vitest';
import { agentAuthor } from '../../src/room/authors';
import { LiveText } from '../../src/room/live-text';
import { TextRecorder } from '../../src/room/turn/text-recorder';

it('never leaves more than a second of a reply unrecorded', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let recorded = '';
  const append = ({ patch }) => {
    recorded += patch.text;
    return { hash: '', saved: Promise.resolve() };
  };
  const writer = { turn: 'turn:1', agent: agentAuthor('a'), prompt: '', append };
  const recorder = new TextRecorder(writer, new LiveText());

  // One character every 100 ms, so ten of them are a second.
  for (let written = 1; written <= 50; written++) {
    recorder.write({ type: 'reply', text: 'x' });
    vi.advanceTimersByTime(100);
    expect(written - recorded.length).toBeLessThan(10);
  }
  vi.advanceTimersByTime(900);
  expect(recorded).toHaveLength(50);
});
