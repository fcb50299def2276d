import type { ReactNode } from 'react';
import { Placeholder } from '../components/placeholder';
import { useStore } from '../state/store';
import { Choice } from './filters';
import { chosenStore, keep, roomsStore } from './host';
import { NothingYet, RoomTimeline } from './room-timeline';

export function Timeline(): ReactNode {
  const rooms = useStore(roomsStore);
  const chosen = useStore(chosenStore);
  if (!rooms) {
    return null;
  }
  const room =
    rooms.find(({ id }) => id === chosen) ?? rooms.find(({ isUsed }) => isUsed) ?? rooms[0];
  if (!room) {
    return (
      <Placeholder icon="folder" title="No folder is open">
        <p>Each folder has a timeline of its own.</p>
      </Placeholder>
    );
  }

  function choose(id: string | undefined): void {
    // A filter names the agents and files of its room.
    keep({ room: id, filter: {} });
    chosenStore.set(id);
  }

  const picker = rooms.length > 1 && (
    <Choice label="Folder" options={rooms} value={room.id} onChange={choose} />
  );
  if (room.isUsed) {
    return <RoomTimeline key={room.id} room={room.id} picker={picker} />;
  }
  return (
    <main>
      {picker && <div className="filters">{picker}</div>}
      <NothingYet />
    </main>
  );
}
