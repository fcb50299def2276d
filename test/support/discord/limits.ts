import {
  ButtonStyle,
  RESTJSONErrorCodes as Code,
  ComponentType,
  type APIEmbed,
} from 'discord-api-types/v10';
import * as z from 'zod';
import { wordsOf, type Component } from './model';
import { Malformed, demand } from './refusal';

// Strict, since Discord ignores a misspelt field without a word.
const { strictObject: only } = z;
const text = (max: number, min = 1) => z.string().min(min).max(max);
const id = z.string().regex(/^\d{1,20}$/);
const customId = text(100);
const emoji = only({ name: z.string().refine(isEmoji, 'Invalid emoji'), id: z.null().optional() });
const part = <Shape extends z.ZodRawShape>(type: ComponentType, shape: Shape) =>
  only({ type: z.literal(type), id: z.int().optional(), ...shape });

const button = part(ComponentType.Button, {
  style: z.int().min(1).max(5),
  label: text(80).optional(),
  emoji: emoji.optional(),
  custom_id: customId.optional(),
  url: z.url().max(512).optional(),
  disabled: z.boolean().optional(),
})
  .refine((it) => it.label ?? it.emoji, 'A button needs a label or an emoji')
  .refine(
    (it) => (it.style === ButtonStyle.Link ? it.url && !it.custom_id : it.custom_id && !it.url),
    'A link has a url, and any other button a custom_id',
  );

const option = only({
  label: text(100),
  value: text(100),
  description: text(100, 0).optional(),
  emoji: emoji.optional(),
  default: z.boolean().optional(),
});

const menu = part(ComponentType.StringSelect, {
  custom_id: customId,
  options: z.array(option).min(1).max(25),
  placeholder: text(150, 0).optional(),
  min_values: z.int().min(0).max(25).optional(),
  max_values: z.int().min(1).max(25).optional(),
  disabled: z.boolean().optional(),
  required: z.boolean().optional(),
})
  .refine((it) => (it.max_values ?? 1) <= it.options.length, 'max_values exceeds the options')
  .refine((it) => isDistinct(it.options.map(({ value }) => value)), 'An option is repeated');

const row = part(ComponentType.ActionRow, {
  components: z
    .array(z.discriminatedUnion('type', [button, menu]))
    .min(1)
    .max(5)
    .refine(
      (all) => all.length === 1 || all.every(({ type }) => type === ComponentType.Button),
      'A menu takes a whole row',
    ),
});

const link = z.url().optional();
const embed = only({
  type: z.string(),
  title: text(256, 0),
  description: text(4096, 0),
  url: link,
  color: z.int(),
  timestamp: z.string(),
  author: only({ name: text(256), url: link, icon_url: link }),
  footer: only({ text: text(2048), icon_url: link }),
  image: only({ url: z.string() }),
  thumbnail: only({ url: z.string() }),
  fields: z
    .array(only({ name: text(256), value: text(1024), inline: z.boolean().optional() }))
    .max(25),
}).partial();

const allowedMentions = only({
  parse: z.array(z.enum(['users', 'roles', 'everyone'])),
  users: z.array(id).max(100),
  roles: z.array(id).max(100),
  replied_user: z.boolean(),
})
  .partial()
  .refine(
    (it) => !it.parse?.some((kind) => kind !== 'everyone' && it[kind]?.length),
    'parse and a list of the same kind exclude each other',
  );

const attachment = only({
  id: z.union([id, z.int()]),
  filename: text(1024).optional(),
  description: text(1024, 0).optional(),
});

export const messageSchema = only({
  content: text(2000, 0).nullable(),
  embeds: z.array(embed).max(10).nullable(),
  components: z.array(row).max(5).nullable(),
  attachments: z.array(attachment).max(10).nullable(),
  allowed_mentions: allowedMentions.nullable(),
  flags: z.int().nullable(),
  tts: z.boolean(),
  nonce: z.union([text(25), z.int()]),
  enforce_nonce: z.boolean(),
  message_reference: only({
    message_id: id,
    type: z.literal(0).optional(),
    channel_id: id.optional(),
    guild_id: id.optional(),
    fail_if_not_exists: z.boolean().optional(),
  }),
}).partial();

export type MessageBody = z.infer<typeof messageSchema>;

const input = part(ComponentType.TextInput, {
  custom_id: customId,
  style: z.literal([1, 2]),
  value: text(4000, 0).optional(),
  placeholder: text(100, 0).optional(),
  min_length: z.int().min(0).max(4000).optional(),
  max_length: z.int().min(1).max(4000).optional(),
  required: z.boolean().optional(),
});

const label = part(ComponentType.Label, {
  label: text(45),
  description: text(100).optional(),
  component: z.discriminatedUnion('type', [input, menu]),
});

const display = part(ComponentType.TextDisplay, { content: text(4000) });

const modalSchema = only({
  custom_id: customId,
  title: text(45),
  components: z
    .array(z.discriminatedUnion('type', [label, display]))
    .min(1)
    .max(5),
});

export interface Modal {
  custom_id: string;
  title: string;
  components: Component[];
}

export const threadSchema = only({
  name: text(100).refine((name) => name.trim(), 'A name cannot be blank'),
  auto_archive_duration: z.literal([60, 1440, 4320, 10080]).optional(),
  rate_limit_per_user: z.int().optional(),
});

export function parsed<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  demand(result.success, result.error && z.prettifyError(result.error));
  return result.data;
}

export function messageBody(value: unknown): MessageBody {
  const body = parsed(messageSchema, value ?? {});
  const embedded = ((body.embeds ?? []) as APIEmbed[]).flatMap(wordsOf).join('');
  demand(embedded.length <= 6000, 'embeds hold more than 6000 characters');
  demandOwnIds((body.components ?? []).flatMap(({ components }) => components));
  return body;
}

export function modalBody(value: unknown): Modal {
  const modal = parsed(modalSchema, value) as Modal;
  demandOwnIds(modal.components.flatMap(({ component }) => component ?? []));
  return modal;
}

export function demandEmoji(spelling: string): void {
  if (!isEmoji(spelling)) {
    throw new Malformed(`Unknown Emoji: ${spelling}`, Code.UnknownEmoji);
  }
}

function isEmoji(spelling: string): boolean {
  return new RegExp('^\\p{RGI_Emoji}$', 'v').test(spelling);
}

function demandOwnIds(controls: { custom_id?: string }[]): void {
  demand(isDistinct(controls.flatMap((each) => each.custom_id ?? [])), 'a custom_id is repeated');
}

function isDistinct(values: string[]): boolean {
  return new Set(values).size === values.length;
}
