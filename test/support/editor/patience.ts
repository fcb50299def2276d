/** How long to wait for anything. It only ends a hung test. */
export const PATIENCE = { timeout: 90_000, interval: 100 };
