/** A form with a field of each type. */
export const FORM = {
  mode: 'form',
  message: 'How should I set up the project?',
  requestedSchema: {
    type: 'object',
    required: ['name', 'language'],
    properties: {
      name: { type: 'string', title: 'Name', description: 'For the package.', minLength: 2 },
      workers: { type: 'integer', title: 'Workers', minimum: 1, maximum: 8, default: 2 },
      ratio: { type: 'number', title: 'Ratio', minimum: 0, maximum: 1 },
      strict: { type: 'boolean', title: 'Strict', default: true },
      language: {
        type: 'string',
        title: 'Language',
        default: 'ts',
        oneOf: [
          { const: 'ts', title: 'TypeScript', description: 'With types' },
          { const: 'js', title: 'JavaScript' },
        ],
      },
      extras: {
        type: 'array',
        title: 'Extras',
        maxItems: 2,
        items: { type: 'string', enum: ['lint', 'tests', 'docs'] },
      },
    },
  },
};
