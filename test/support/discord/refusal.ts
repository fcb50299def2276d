import { RESTJSONErrorCodes as Code } from 'discord-api-types/v10';

/** An answer of Discord's that says no. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** No state of Discord would excuse such a request, so it also fails the test. */
export class Malformed extends Refusal {
  constructor(message: string, code: number = Code.InvalidFormBodyOrContentType, status = 400) {
    super(status, code, message);
  }
}

export function found<Thing>(thing: Thing | undefined, code: Code): Thing {
  if (thing === undefined) {
    throw new Refusal(404, code, Code[code].replace('Unknown', 'Unknown '));
  }
  return thing;
}

export function demand(condition: unknown, complaint: string): asserts condition {
  if (!condition) {
    throw new Malformed(`Invalid Form Body: ${complaint}`);
  }
}
