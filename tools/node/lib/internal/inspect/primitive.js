// Numbers, strings and the other primitives, and property keys.

/** A string that is no longer than this is never split into its lines. */
const MIN_SPLIT_LENGTH = 16;
const SHORT_ESCAPES = { '\b': '\\b', '\t': '\\t', '\n': '\\n', '\f': '\\f', '\r': '\\r', '\\': '\\\\' };
/** With the `u` flag, a surrogate matches only if it is alone. */
const UNPRINTABLE = /[\0-\x1f\\\x7f-\x9f\ud800-\udfff]/gu;

function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function escapeCharacter(character) {
  const hex = character.charCodeAt(0).toString(16);
  return SHORT_ESCAPES[character] ?? (hex.length > 2 ? `\\u${hex}` : `\\x${hex.toUpperCase().padStart(2, '0')}`);
}

/** Uses the first kind of quotation mark that the text lacks. */
function quote(text) {
  const escaped = text.replace(UNPRINTABLE, escapeCharacter);
  if (!text.includes("'")) return `'${escaped}'`;
  if (!text.includes('"')) return `"${escaped}"`;
  if (!text.includes('`') && !text.includes('${')) return `\`${escaped}\``;
  return `'${escaped.replaceAll("'", "\\'")}'`;
}

function showNumeric(value, hasSeparators) {
  const text = Object.is(value, -0) ? '-0' : `${value}`;
  const suffix = typeof value === 'bigint' ? 'n' : '';
  if (!hasSeparators || text.includes('e')) return text + suffix;
  const [whole, fraction] = text.split('.');
  const head = whole.length <= 3 ? whole : whole.replace(/\B(?=(?:\d{3})+$)/g, '_');
  return fraction === undefined ? head + suffix : `${head}.${fraction.replace(/\d{3}(?=\d)/g, '$&_')}`;
}

function showString({ options, indentation }, string, stylize) {
  const text = string.slice(0, Math.max(options.maxStringLength ?? Infinity, 0));
  const trailer = text.length < string.length ? `... ${plural(string.length - text.length, 'more character')}` : '';
  const isLong = text.length > Math.max(MIN_SPLIT_LENGTH, options.breakLength - indentation - 4);
  if (options.compact === true || !isLong) return stylize(quote(text), 'string') + trailer;
  const lines = text.match(/[^\n]*\n|[^\n]+/g).map((line) => stylize(quote(line), 'string'));
  return lines.join(` +\n${' '.repeat(indentation + 2)}`) + trailer;
}

function showPrimitive(printer, value, stylize = printer.stylize) {
  const type = value === null ? 'null' : typeof value;
  if (type === 'string') return showString(printer, value, stylize);
  const isNumeric = type === 'number' || type === 'bigint';
  return stylize(isNumeric ? showNumeric(value, printer.options.numericSeparator) : String(value), type);
}

function showKey({ stylize }, key, isEnumerable) {
  let text;
  if (typeof key === 'symbol') text = stylize(String(key).replace(UNPRINTABLE, escapeCharacter), 'symbol');
  else if (key === '__proto__') return "['__proto__']";
  else if (/^[a-zA-Z_]\w*$/.test(key)) text = stylize(key, 'name');
  else text = stylize(quote(key), 'string');
  return isEnumerable ? text : `[${text}]`;
}

module.exports = { plural, showKey, showNumeric, showPrimitive };
