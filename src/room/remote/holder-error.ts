/** Another process holds the room, and this one cannot be its client. That may pass. */
export class HolderError extends Error {}
