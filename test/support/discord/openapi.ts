import { existsSync, readFileSync } from 'node:fs';
import Ajv from 'ajv/dist/2020';
import { demand } from './refusal';
import type { Request } from './request';

interface Operation {
  parameters?: { name: string; in: string }[];
  requestBody?: { content: Record<string, unknown> };
}

/** Discord's own description of its API, or a part of it. */
export class OpenApi {
  readonly #paths: Record<string, Record<string, Operation>>;
  readonly #bodies = new Ajv({ strict: false, validateFormats: false });
  readonly #queries = new Ajv({ strict: false, validateFormats: false, coerceTypes: true });

  constructor(file: string) {
    if (!existsSync(file)) {
      throw new Error(`DISCORD_OPENAPI names ${file}, which does not exist.`);
    }
    const { paths, components } = JSON.parse(readFileSync(file, 'utf8'));
    this.#paths = paths;
    for (const ajv of [this.#bodies, this.#queries]) {
      ajv.addSchema({ paths, components }, 'discord', undefined, false);
    }
  }

  /** An operation that the file leaves out passes: the routes have checks of their own. */
  check({ method, path, query, body }: Request): void {
    const verb = method.toLowerCase();
    const template = Object.keys(this.#paths).find(
      (each) => this.#paths[each][verb] && fits(each, path),
    );
    if (!template) {
      return;
    }
    const { parameters = [], requestBody } = this.#paths[template][verb];
    const at = ['paths', template, verb];
    for (const [name, value] of Object.entries(query)) {
      const index = parameters.findIndex((each) => each.in === 'query' && each.name === name);
      demand(index >= 0, `OpenAPI knows no parameter ${name}`);
      validate(this.#queries, [...at, 'parameters', String(index), 'schema'], value);
    }
    if (requestBody) {
      const schema = [...at, 'requestBody', 'content', 'application/json', 'schema'];
      validate(this.#bodies, schema, body ?? {});
    }
  }
}

let shared: OpenApi | undefined;

/** The one that `DISCORD_OPENAPI` names, compiled once for a test file. */
export function namedOpenApi(): OpenApi | undefined {
  const file = process.env.DISCORD_OPENAPI;
  return file ? (shared ??= new OpenApi(file)) : undefined;
}

function fits(template: string, path: string): boolean {
  const pattern = template.replace(/\{\w+_id\}/g, '\\d+').replace(/\{\w+\}/g, '[^/]+');
  return new RegExp(`^${pattern}$`).test(path);
}

function validate(ajv: Ajv, keys: string[], value: unknown): void {
  const pointer = keys.map((key) => encodeURIComponent(key.replaceAll('/', '~1'))).join('/');
  const isValid = ajv.getSchema(`discord#/${pointer}`);
  demand(isValid(value), `OpenAPI: ${ajv.errorsText(isValid.errors)}`);
}
