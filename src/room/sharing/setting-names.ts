// Apart from access.ts, since the editor needs them at activation, which loads no schema.
export const URL_VARIABLE = 'QUIPU_LEDGER_URL';
export const ROOM_SETTING = 'quipu.team.room';
