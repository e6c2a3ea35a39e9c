// Compiles a schema to code, and validates with it.
const Ajv = require('ajv');

const validate = new Ajv({ allErrors: true, useDefaults: true }).compile({
  $defs: { tag: { type: 'string', pattern: '^\\p{Ll}+$' } },
  type: 'object',
  required: ['id'],
  additionalProperties: false,
  properties: { id: { type: 'integer', minimum: 1 }, tags: { type: 'array', uniqueItems: true, items: { $ref: '#/$defs/tag' }, default: [] } },
});
for (const value of [{ id: 1 }, { id: 0.5, tags: ['é', 'é', 'B'], more: 1 }]) console.log(validate(value), value, validate.errors);
