// `util.format`. The inspector loads only for what needs it.

const { kindOf, slotsOf } = binding('types');

const SPECIFIERS = 'sdifjoOc';

function inspect(value, options) {
  return require('internal/inspect').inspect(value, options);
}

function showNumeric(value, options) {
  return require('internal/inspect/primitive').showNumeric(value, options?.numericSeparator);
}

/** Whether the way that an object becomes a string was written by a script. */
function hasOwnConversion(object) {
  let link = kindOf(object) === 'Proxy' ? slotsOf(object)[0] : object;
  const converts = (key) => Object.hasOwn(link, key) && typeof link[key] === 'function';
  while (link !== null && !converts('toString') && !converts(Symbol.toPrimitive)) link = Object.getPrototypeOf(link);
  if (link === null) return false;
  const constructor = Object.getOwnPropertyDescriptor(link, 'constructor')?.value;
  return link === object || typeof constructor !== 'function' || !require('internal/inspect/class_name').isBuiltIn(constructor);
}

function toJson(value) {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (error instanceof TypeError && error.message.startsWith('Converting circular structure')) return '[Circular]';
    throw error;
  }
}

function substitute(specifier, value, options) {
  const type = typeof value;
  switch (specifier) {
    case 's':
      if (type === 'number' || type === 'bigint') return showNumeric(value, options);
      if (type !== 'object' || value === null || hasOwnConversion(value)) return String(value);
      return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
    case 'd': case 'i': case 'f': {
      if (type === 'symbol') return 'NaN';
      const convert = specifier === 'd' ? Number : specifier === 'i' ? Number.parseInt : Number.parseFloat;
      return showNumeric(type === 'bigint' && specifier !== 'f' ? value : convert(value), options);
    }
    case 'j': return toJson(value);
    case 'o': return inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 });
    case 'O': return inspect(value, options);
    default: return '';
  }
}

/** Formats an array of values, with `options` for those that are inspected. */
function formatAll(values, options) {
  const [template] = values;
  let text = '';
  let next = 0;
  if (typeof template === 'string') {
    if (values.length === 1) return template;
    next = 1;
    let copied = 0;
    for (let at = template.indexOf('%'); at >= 0 && at + 1 < template.length; at = template.indexOf('%', at + 2)) {
      const specifier = template[at + 1];
      if (specifier !== '%' && !(next < values.length && SPECIFIERS.includes(specifier))) continue;
      text += template.slice(copied, at) + (specifier === '%' ? '%' : substitute(specifier, values[next++], options));
      copied = at + 2;
    }
    text += template.slice(copied);
  }
  for (; next < values.length; next++) {
    const value = values[next];
    text += (next > 0 ? ' ' : '') + (typeof value === 'string' ? value : inspect(value, options));
  }
  return text;
}

function format(...values) {
  return formatAll(values, undefined);
}

function formatWithOptions(options, ...values) {
  require('internal/validate').validateObject(options, 'inspectOptions');
  return formatAll(values, options);
}

module.exports = { format, formatAll, formatWithOptions };
