/** How long to wait for anything. It only ends a hung test. */
export const PATIENCE = { timeout: 90_000, interval: 100 };

/** For one step of something that is done again if it fails. */
export const ATTEMPT = { timeout: 5000 };
