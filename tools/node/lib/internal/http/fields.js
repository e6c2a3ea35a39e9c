// Headers and trailers: what may be sent, and how those that were received are combined.

const { coded } = require('internal/net/errors');

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const FORBIDDEN_IN_VALUE = /[^\t\x20-\x7e\x80-\xff]/;

/** Of these, a repeat is dropped. */
const SINGLE = new Set([
  'age', 'authorization', 'content-length', 'content-type', 'etag', 'expires', 'from', 'host', 'if-modified-since',
  'if-unmodified-since', 'last-modified', 'location', 'max-forwards', 'proxy-authorization', 'referer', 'retry-after',
  'server', 'user-agent',
]);

function validateHeaderName(name, label = 'Header name') {
  if (typeof name !== 'string' || !TOKEN.test(name)) {
    throw coded('ERR_INVALID_HTTP_TOKEN', `${label} must be a valid HTTP token ["${String(name)}"]`, TypeError);
  }
}

function validateHeaderValue(name, value) {
  if (value === undefined) {
    throw coded('ERR_HTTP_INVALID_HEADER_VALUE', `Invalid value "undefined" for header "${name}"`, TypeError);
  }
  if (typeof value !== 'number' && FORBIDDEN_IN_VALUE.test(value)) throw invalidCharacter(`header content ["${name}"]`);
}

function validateText(text, name) {
  if (FORBIDDEN_IN_VALUE.test(text)) throw invalidCharacter(name);
}

function invalidCharacter(where) {
  return coded('ERR_INVALID_CHAR', `Invalid character in ${where}`, TypeError);
}

/** Calls `visit(name, value)` for an object, an array of pairs, or an array of names and values. */
function forEachField(fields, visit) {
  if (!Array.isArray(fields)) {
    for (const name of Object.keys(fields)) visit(name, fields[name]);
  } else if (Array.isArray(fields[0])) {
    for (const [name, value] of fields) visit(name, value);
  } else if (fields.length % 2 === 0) {
    for (let index = 0; index < fields.length; index += 2) visit(fields[index], fields[index + 1]);
  } else {
    throw require('internal/errors').invalidArgValue('headers', fields);
  }
}

/** An object of the first `count` fields, by their names in lower case. */
function combineFields(raw, count, joinsAll) {
  const fields = {};
  for (let index = 0, end = Math.min(raw.length, 2 * count); index < end; index += 2) {
    const name = raw[index].toLowerCase();
    const value = raw[index + 1];
    const earlier = fields[name];
    if (name === 'set-cookie') (fields[name] ??= []).push(value);
    else if (typeof earlier !== 'string') fields[name] = value;
    else if (joinsAll || !SINGLE.has(name)) fields[name] = earlier + (name === 'cookie' ? '; ' : ', ') + value;
  }
  return fields;
}

function distinctFields(raw, count) {
  const fields = { __proto__: null };
  for (let index = 0, end = Math.min(raw.length, 2 * count); index < end; index += 2) {
    (fields[raw[index].toLowerCase()] ??= []).push(raw[index + 1]);
  }
  return fields;
}

module.exports = { combineFields, distinctFields, forEachField, validateHeaderName, validateHeaderValue, validateText };
