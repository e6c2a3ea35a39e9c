// Media types, by the MIME Sniffing standard.

const TOKEN = /^[!#$%&'*+\-.^`|~\w]+$/;
const QUOTABLE = /^[\t -~\x80-\xff]*$/;
/** A name, and a value that is quoted, with anything up to the next semicolon ignored, or bare. */
const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\[^]?)*)[^;]*|([^;]*)))?/gy;

function trimEnd(text) {
  let end = text.length;
  while (end > 0 && '\t\n\r '.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

function checked(text, pattern, part, source = text) {
  if (pattern.test(text)) return text;
  const at = [...text].findIndex((character) => !pattern.test(character));
  const message = `The MIME syntax for a ${part} in "${source}" is invalid${at < 0 ? '' : ` at ${at}`}`;
  throw require('internal/errors').codedError(TypeError, 'ERR_INVALID_MIME_SYNTAX', message);
}

class MIMEParams {
  #values = new Map();

  delete(name) {
    this.#values.delete(name);
  }

  get(name) {
    return this.#values.get(name) ?? null;
  }

  has(name) {
    return this.#values.has(name);
  }

  set(name, value) {
    this.#values.set(checked(`${name}`, TOKEN, 'parameter name'), checked(`${value}`, QUOTABLE, 'parameter value'));
  }

  entries() {
    return this.#values.entries();
  }

  keys() {
    return this.#values.keys();
  }

  values() {
    return this.#values.values();
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  toString() {
    const quoted = (value) => (TOKEN.test(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`);
    return Array.from(this.#values, ([name, value]) => `${name}=${quoted(value)}`).join(';');
  }

  toJSON() {
    return this.toString();
  }
}

class MIMEType {
  #type;
  #subtype;
  #params = new MIMEParams();

  constructor(input) {
    const source = `${input}`;
    const [, type = '', subtype = '', rest = ''] = /^[\t\n\r ]*([^/]*)\/([^;]*)([^]*)/.exec(trimEnd(source)) ?? [];
    this.#type = checked(type, TOKEN, 'type', source).toLowerCase();
    this.#subtype = checked(trimEnd(subtype), TOKEN, 'subtype', source).toLowerCase();
    for (const [, written, quoted, bare] of rest.matchAll(PARAMETER)) {
      const name = written.toLowerCase();
      const value = quoted?.replace(/\\([^])/g, '$1') ?? (trimEnd(bare ?? '') || undefined);
      if (value !== undefined && TOKEN.test(name) && QUOTABLE.test(value) && !this.#params.has(name)) this.#params.set(name, value);
    }
  }

  get type() {
    return this.#type;
  }

  set type(type) {
    this.#type = checked(`${type}`, TOKEN, 'type').toLowerCase();
  }

  get subtype() {
    return this.#subtype;
  }

  set subtype(subtype) {
    this.#subtype = checked(`${subtype}`, TOKEN, 'subtype').toLowerCase();
  }

  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }

  get params() {
    return this.#params;
  }

  toString() {
    const parameters = this.#params.toString();
    return parameters === '' ? this.essence : `${this.essence};${parameters}`;
  }

  toJSON() {
    return this.toString();
  }
}

module.exports = { MIMEParams, MIMEType };
