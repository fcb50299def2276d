import type { SharingView } from './views';

/** Whether all that the database has is here. Records of this home's may still wait to be sent. */
export function isCaughtUp(view: SharingView | undefined): boolean {
  return view?.state === 'inSync' || view?.state === 'sending';
}
