import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import type { TimelineResults } from '../../room/timeline/commands';
import type { TimelineCommand } from '../protocol/timeline';
import { read, recordings } from './host';

export interface Reading<Result> {
  /** The latest that has come, which may be that of an earlier command. */
  result?: Result;
  failure?: string;
}

/** The result of a command, read again when the room has new records. One read runs at a time. */
export function useReading<Command extends TimelineCommand>(
  room: string,
  command: Command,
): Reading<TimelineResults[Command['type']]> {
  const [reading, setReading] = useState<Reading<TimelineResults[Command['type']]>>({});
  const reads = useRef(new Serial());
  const json = JSON.stringify(command);

  useEffect(() => {
    let isWanted = true;
    let isQueued = false;

    async function update(): Promise<void> {
      isQueued = false;
      if (!isWanted) {
        return;
      }
      const outcome = await read(room, JSON.parse(json) as Command).then(
        (result) => ({ result }),
        (error: unknown) => ({ failure: messageOf(error) }),
      );
      setReading((before) => (isWanted ? outcome : before));
    }

    function readSoon(): void {
      if (!isQueued) {
        isQueued = true;
        void reads.current.run(update);
      }
    }

    readSoon();
    const subscription = recordings.on((recording) => recording.room === room && readSoon());
    return () => {
      isWanted = false;
      subscription.dispose();
    };
  }, [room, json]);

  return reading;
}
