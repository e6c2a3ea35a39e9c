const { percentDecode, percentDecodeBytes } = require('internal/url/form');

const DEFAULT_MAX_KEYS = 1000;

function escape(value) {
  const text = String(value);
  if (text.isWellFormed()) return encodeURIComponent(text);
  throw require('internal/errors').codedError(URIError, 'ERR_INVALID_URI', 'URI malformed');
}

function unescape(text) {
  return percentDecode(`${text}`);
}

function unescapeBuffer(text, decodesSpaces) {
  return percentDecodeBytes(decodesSpaces ? text.replaceAll('+', ' ') : text);
}

/** Values of other types are left empty. */
function textOf(value) {
  return ['string', 'bigint', 'boolean'].includes(typeof value) || Number.isFinite(value) ? `${value}` : '';
}

function stringify(object, separator, equals, options) {
  if (typeof object !== 'object' || object === null) return '';
  const encode = typeof options?.encodeURIComponent === 'function' ? options.encodeURIComponent : module.exports.escape;
  const fields = [];
  for (const [key, values] of Object.entries(object)) {
    const head = encode(key) + (equals || '=');
    for (const value of Array.isArray(values) ? values : [values]) fields.push(head + encode(textOf(value)));
  }
  return fields.join(separator || '&');
}

/** A script's own decoder gets plus signs as `%20`, and ours takes over if it throws. */
function decoderOf(custom) {
  if (custom === unescape) return (text) => percentDecode(text.replaceAll('+', ' '));
  return (text) => {
    const escaped = text.replaceAll('+', '%20');
    try {
      return text && custom(escaped);
    } catch {
      return percentDecode(escaped);
    }
  };
}

function parse(query, separator, equals, options) {
  const result = Object.create(null);
  if (typeof query !== 'string' || query === '') return result;
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : DEFAULT_MAX_KEYS;
  const decode = decoderOf(typeof options?.decodeURIComponent === 'function' ? options.decodeURIComponent : module.exports.unescape);
  const sign = `${equals || '='}`;
  for (const field of query.split(`${separator || '&'}`, maxKeys > 0 && maxKeys < 2 ** 32 ? maxKeys : undefined)) {
    if (field === '') continue;
    const at = field.indexOf(sign);
    const key = decode(at < 0 ? field : field.slice(0, at));
    const value = at < 0 ? '' : decode(field.slice(at + sign.length));
    const known = result[key];
    if (Array.isArray(known)) known.push(value);
    else result[key] = known === undefined ? value : [known, value];
  }
  return result;
}

module.exports = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };
