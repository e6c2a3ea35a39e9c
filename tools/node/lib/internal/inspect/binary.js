const { namedKeys } = binding('types');
const { inspect } = require('internal/inspect');
const { showBytes } = require('internal/inspect/items');

/** `<Buffer 61 62, name: 1>` */
function showBuffer(buffer, limit, options) {
  const parts = buffer.length > 0 ? [showBytes(buffer, limit)] : [];
  const keys = namedKeys(buffer).filter((key) => options?.showHidden || buffer.propertyIsEnumerable(key));
  if (options && keys.length > 0) {
    const properties = Object.fromEntries(keys.map((key) => [key, buffer[key]]));
    parts.push(inspect(properties, { ...options, breakLength: Infinity, compact: true }).slice(2, -2));
  }
  return `<${buffer.constructor.name} ${parts.join(', ')}>`;
}

module.exports = { showBuffer };
