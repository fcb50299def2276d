export { readStoredLedger as readLedger } from '../room/data/stored-ledger';
