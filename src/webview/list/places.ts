// Where the reader is in each conversation, kept across reloads.
import { savedState, saveState } from '../state/editor';
import type { Address } from './items';

/** The top of this item is `offset` pixels below the top of the view. */
export interface Place extends Address {
  offset: number;
}

const MOST_KEPT = 100;
/** Each save crosses to the editor, and a scroll would make one every frame. */
const SAVE_DELAY_MS = 100;

const places = new Map(readSaved());
let pendingSave: number | undefined;

/** Absent if the reader was at the end. */
export function placeIn(scope: string): Place | undefined {
  return places.get(scope);
}

export function keepPlace(scope: string, place: Place | undefined): void {
  places.delete(scope);
  if (place) {
    places.set(scope, place);
  }
  pendingSave ??= window.setTimeout(() => {
    pendingSave = undefined;
    saveState({ places: Object.fromEntries([...places].slice(-MOST_KEPT)) });
  }, SAVE_DELAY_MS);
}

function readSaved(): [string, Place][] {
  return Object.entries(fieldsOf(savedState().places)).flatMap(([scope, place]) =>
    isPlace(place) ? [[scope, place]] : [],
  );
}

function isPlace(value: unknown): value is Place {
  const { id, part, offset, position } = fieldsOf(value);
  const { time, hash } = fieldsOf(position);
  return (
    [id, hash].every((field) => typeof field === 'string') &&
    [part, offset, time].every(Number.isFinite)
  );
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' ? { ...value } : {};
}
