import path from 'node:path';
import * as vscode from 'vscode';
import type { QuipuApi, QuipuExtension } from '../../../api/quipu';
import type { Disposable } from '../../common/emitter';
import type { Position } from '../../ledger/folds/order';
import type { SharedRoom } from '../../room/remote/shared-room';
import { findConversation } from '../rooms/address';
import type { Rooms } from '../rooms/rooms';
import { RoomChanges } from './changes';
import { approvalOf, causeOf, lineStepOf, noteOf, roomOf, rowOf, turnOf } from './shapes';

/** What `activate` hands to other extensions. It costs nothing until one asks. */
export function offerApi(rooms: Rooms, owned: Disposable[]): QuipuExtension {
  let changes: RoomChanges | undefined;
  return Object.freeze({
    getApi(version: unknown): QuipuApi {
      if (version !== 1) {
        throw new Error(`This Quipu has version 1 of its API, and not ${String(version)}.`);
      }
      if (!changes) {
        changes = new RoomChanges(rooms);
        owned.push(changes);
      }
      return makeApi(rooms, changes);
    },
  });
}

function makeApi(rooms: Rooms, changes: RoomChanges): QuipuApi {
  /** Reading must not make a room where there is none. */
  async function open(folder: string): Promise<SharedRoom> {
    const room = rooms.get(vscode.Uri.file(path.resolve(text('folder', folder))).toString());
    if (!room?.exists) {
      throw new Error(`${folder} is not a folder of this window in which Quipu has been used.`);
    }
    return room.open();
  }

  return {
    version: 1,
    rooms() {
      const used = rooms.all.filter((room) => room.exists);
      return Promise.resolve(used.map(({ folder }) => folder.uri.fsPath));
    },
    async room(folder) {
      return roomOf((await open(folder)).view);
    },
    async approvals(folder) {
      const { view } = await open(folder);
      return view.approvals.map((approval) => approvalOf(approval, view.folder));
    },
    async transcript(folder, conversation, earlier) {
      const room = await open(folder);
      const scope = text('conversation', conversation);
      if (!findConversation(room.view, scope)) {
        throw new Error(`This room has no conversation "${scope}".`);
      }
      const before = earlier === undefined ? undefined : positionIn(earlier);
      const { rows, hasEarlier } = await room.run({ type: 'earlierRows', scope, before });
      const first = hasEarlier ? rows[0]?.position : undefined;
      return {
        rows: rows.map((row) => rowOf(row, room.view.folder)),
        earlier: first && `${first.time} ${first.hash}`,
      };
    },
    async turn(folder, turn) {
      const room = await open(folder);
      const found = await room.run({ type: 'turnRows', turn: text('turn', turn) });
      return found && turnOf(turn, found.scope, found.rows, room.view.folder);
    },
    async knowledge(folder) {
      const room = await open(folder);
      return (await room.run({ type: 'listNotes' })).notes.map(noteOf);
    },
    async why(folder, hash) {
      const room = await open(folder);
      const { record, chain } = await room.run({ type: 'whyRecord', hash: text('record', hash) });
      return [record, ...chain].map(causeOf);
    },
    async whyLine(folder, name, line) {
      const room = await open(folder);
      if (!Number.isInteger(line) || line < 1) {
        throw new RangeError('The line must be a whole number, from 1.');
      }
      const file = path.resolve(folder, text('file', name));
      return (await room.run({ type: 'whyLine', file, line })).steps.map(lineStepOf);
    },
    onDidChange: (listener) => changes.event(listener),
  };
}

/** The caller may be plain JavaScript. */
function text(name: string, value: unknown): string {
  if (typeof value !== 'string') {
    throw new TypeError(`The ${name} must be a string.`);
  }
  return value;
}

function positionIn(earlier: string): Position {
  const [, time, hash] = /^([\d.]+) ([0-9a-f]{64})$/.exec(earlier) ?? [];
  if (!time || !hash) {
    throw new TypeError('"earlier" must be that of a page.');
  }
  return { time: Number(time), hash };
}
