import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import initSqlJs, { type SqlJsStatic } from 'sql.js';

/** Node has it, but only the browser's types declare it. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: unknown) => never;
};

/** About how many bytes of a function's code V8 runs before it optimizes it, by V8's version. */
const USUAL_BUDGETS: Record<string, number> = { 11: 1_800_000, 12: 13_000_000 };
const PATIENT_BUDGET = 500_000_000;

export function loadSqlite(wasm: string): Promise<SqlJsStatic> {
  const module = patiently(() => new WebAssembly.Module(readFileSync(wasm)));
  return initSqlJs({
    instantiateWasm(imports, done): undefined {
      done(new WebAssembly.Instance(module, imports));
    },
  });
}

/**
 * V8 would optimize much of SQLite during the first few queries. That takes as much processor time
 * as all the rest of opening a room, which on two cores has to wait for it.
 *
 * A module takes its budget from the flag as it is compiled. The flag is the whole process's, so it
 * is put back at once, and left alone where its usual value is not known.
 */
function patiently<Result>(compile: () => Result): Result {
  const { v8, electron } = process.versions;
  const usual = electron ? undefined : USUAL_BUDGETS[Number.parseInt(v8)];
  if (usual === undefined) {
    return compile();
  }
  setFlagsFromString(`--wasm-tiering-budget=${PATIENT_BUDGET}`);
  try {
    return compile();
  } finally {
    setFlagsFromString(`--wasm-tiering-budget=${usual}`);
  }
}
