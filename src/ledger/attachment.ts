import * as z from 'zod';

const line = z.number().int().positive();

/** Paths are absolute, and lines count from 1. */
const WITHOUT_IMAGES = [
  z.object({ kind: z.literal('file'), path: z.string() }),
  z.object({ kind: z.literal('folder'), path: z.string() }),
  z.object({
    kind: z.literal('selection'),
    path: z.string(),
    startLine: line,
    endLine: line,
    text: z.string(),
  }),
  /** The editor's diagnostics, one a line. `path` and `line` are set when there is one place. */
  z.object({
    kind: z.literal('problems'),
    name: z.string(),
    text: z.string(),
    path: z.string().optional(),
    line: line.optional(),
  }),
  /** A file that came without a path, as by paste. */
  z.object({ kind: z.literal('text'), name: z.string(), text: z.string() }),
] as const;

export const imageSchema = z.object({
  mimeType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  /** In base64. */
  data: z.string(),
});

/** What goes with a message. An image is an artifact of its own, which keeps its turn small. */
export const attachmentSchema = z.discriminatedUnion('kind', [
  ...WITHOUT_IMAGES,
  z.object({ kind: z.literal('image'), name: z.string(), image: z.string() }),
]);

/** The same before it is sent, when an image still carries its bytes. */
export const draftAttachmentSchema = z.discriminatedUnion('kind', [
  ...WITHOUT_IMAGES,
  imageSchema.extend({ kind: z.literal('image'), name: z.string() }),
]);

export type Image = z.infer<typeof imageSchema>;
export type Attachment = z.infer<typeof attachmentSchema>;
export type DraftAttachment = z.infer<typeof draftAttachmentSchema>;
