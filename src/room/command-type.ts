/** The `type`s of a list of command schemas. */
export type TypeAmong<Schemas extends readonly { shape: { type: { value: string } } }[]> =
  Schemas[number]['shape']['type']['value'];
