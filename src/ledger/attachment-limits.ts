// Apart from the schemas, so that the panel's page does not load zod for two numbers.

/** In characters. More than this would crowd the conversation out of most models. */
export const MOST_ATTACHED_TEXT = 200_000;
/** The smallest of the vendors' limits, which counts the image as base64. */
export const MOST_IMAGE_LENGTH = 5 * 1024 * 1024;
