import * as z from 'zod';
import type { AgentCommand, Picker } from '../controls';
import { listOf, optional } from './lenient';

/** A picker, and the request that changes it. */
export interface Selector extends Picker {
  via: 'option' | 'mode' | 'model';
}

const KINDS = new Map<string | undefined, Picker['kind']>([
  ['mode', 'mode'],
  ['model', 'model'],
  ['thought_level', 'effort'],
]);

const words = { name: z.string(), description: optional(z.string()) };
const choiceSchema = z.object({ value: z.string(), ...words });
const groupSchema = z
  .object({ name: z.string(), options: listOf(choiceSchema) })
  .transform(({ name: group, options }) =>
    options.map((choice) => ({ ...choice, name: `${group}: ${choice.name}` })),
  );

/** Only lists: an agent turns its switches into lists for a client that does not ask for them. */
const optionsSchema = listOf(
  z
    .object({
      type: z.literal('select'),
      id: z.string(),
      name: z.string(),
      category: optional(z.string()),
      currentValue: z.string(),
      options: listOf(z.union([choiceSchema, groupSchema])),
    })
    .transform(({ id, name, category, currentValue, options }): Selector => ({
      via: 'option',
      id,
      kind: KINDS.get(category) ?? 'other',
      name,
      current: currentValue,
      choices: options.flat(),
    })),
);

const modesSchema = z
  .object({
    currentModeId: z.string(),
    availableModes: listOf(z.object({ id: z.string(), ...words })).catch([]),
  })
  .transform(({ currentModeId, availableModes }): Selector => ({
    via: 'mode',
    id: 'mode',
    kind: 'mode',
    name: 'Mode',
    current: currentModeId,
    choices: availableModes.map(({ id, ...rest }) => ({ value: id, ...rest })),
  }));

/** From a draft of ACP that Gemini still follows. */
const modelsSchema = z
  .object({
    currentModelId: z.string(),
    availableModels: listOf(z.object({ modelId: z.string(), ...words })),
  })
  .transform(({ currentModelId, availableModels }): Selector => ({
    via: 'model',
    id: 'model',
    kind: 'model',
    name: 'Model',
    current: currentModelId,
    choices: availableModels.map(({ modelId, ...rest }) => ({ value: modelId, ...rest })),
  }));

/** What the answers to opening a session and to setting an option say about its settings. */
export const settingsSchema = z
  .object({
    configOptions: optional(optionsSchema),
    modes: optional(modesSchema),
    models: optional(modelsSchema),
  })
  .catch({});

export type Settings = z.infer<typeof settingsSchema>;

export const commandsSchema = listOf(
  z
    .object({
      name: z.string().min(1),
      description: z.string().catch(''),
      input: optional(z.object({ hint: z.string() })),
    })
    .transform(({ input, ...command }): AgentCommand => ({ ...command, hint: input?.hint })),
);

/** Config options, and the older lists of modes and models where no option replaces them. */
export function selectorsOf({ configOptions = [], modes, models }: Settings): Selector[] {
  const older = [modes, models]
    .filter((list) => list !== undefined)
    .filter((list) => !configOptions.some(({ id, kind }) => kind === list.kind || id === list.id));
  return [...older, ...configOptions];
}
