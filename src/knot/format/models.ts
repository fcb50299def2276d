import { parseDocument } from 'yaml';
import * as z from 'zod';
import { causeOf, MOST_YAML_LENGTH, YAML_TOO_LONG } from './limits';

export const MODELS_FILE = 'models.yml';

const aliasSchema = z.object({
  provider: z.string().trim().optional(),
  model: z.string().trim().min(1),
  'thinking-level': z.string().trim().optional(),
});
const fileSchema = z.object({ models: z.record(z.string(), z.unknown()) });

export type Alias = z.infer<typeof aliasSchema>;

/** What an alias in `models.yml` stands for. Throws with the cause if it stands for nothing. */
export function findAlias(text: string | undefined, alias: string): Alias {
  if (text === undefined) {
    throw new Error(`The model alias "${alias}" needs a ${MODELS_FILE} in the rig.`);
  }
  if (text.length > MOST_YAML_LENGTH) {
    throw new Error(`${MODELS_FILE} ${YAML_TOO_LONG}.`);
  }
  const document = parseDocument(text, { schema: 'failsafe', logLevel: 'error' });
  const [error] = document.errors;
  if (error) {
    throw new Error(`${MODELS_FILE} is not valid YAML: ${causeOf(error).split(':\n')[0] ?? ''}.`);
  }
  const models = fileSchema.safeParse(document.toJS()).data?.models ?? {};
  if (!Object.hasOwn(models, alias)) {
    const known = Object.keys(models).join(', ') || 'none';
    throw new Error(`${MODELS_FILE} has no alias "${alias}" under "models". It has: ${known}.`);
  }
  const found = aliasSchema.safeParse(models[alias]).data;
  if (!found) {
    throw new Error(`The alias "${alias}" in ${MODELS_FILE} needs a "model".`);
  }
  return found;
}
