const { INSPECT, defineInterface, definePairIteration, requireArguments } = require('internal/web/idl');

const TOKEN = /^[!#$%&'*+\-.^`|~\w]+$/;
const BLANKS = '\t\n\r ';

/** `makeImmutable(headers)` is for those of a response from the network. `listOf` gives pairs, with the names as they were written. */
let copyHeaders, listOf, makeImmutable;

function toByteString(value) {
  const text = `${value}`;
  const at = text.search(/[^\0-\xff]/);
  if (at < 0) return text;
  throw new TypeError(
    `Cannot convert argument to a ByteString because the character at index ${at} has a value of ${text.charCodeAt(at)} which is greater than 255.`,
  );
}

function checkedName(name, method) {
  const text = toByteString(name);
  if (!TOKEN.test(text)) throw new TypeError(`Headers.${method}: "${text}" is an invalid header name.`);
  return text;
}

function checkedValue(value, method) {
  const text = toByteString(value);
  let [start, end] = [0, text.length];
  while (start < end && BLANKS.includes(text[start])) start++;
  while (start < end && BLANKS.includes(text[end - 1])) end--;
  const trimmed = text.slice(start, end);
  if (/[\0\n\r]/.test(trimmed)) throw new TypeError(`Headers.${method}: "${trimmed}" is an invalid header value.`);
  return trimmed;
}

/** Cookies are the one field whose values may not be joined. */
function linesOf(key, { values }) {
  return key === 'set-cookie' ? values : [values.join(key === 'cookie' ? '; ' : ', ')];
}

class Headers {
  /** `{ name, values }` by the name in lower case. */
  #fields = new Map();
  /** What iteration gives, until the next change. */
  #sorted = undefined;
  #isImmutable = false;

  static {
    definePairIteration(this, (headers) => (
      headers.#sorted ??= [...headers.#fields.keys()].sort().flatMap((key) => linesOf(key, headers.#fields.get(key)).map((line) => [key, line]))
    ));
    listOf = (headers) => [...headers.#fields].flatMap(([key, field]) => linesOf(key, field).map((line) => [field.name, line]));
    makeImmutable = (headers) => ((headers.#isImmutable = true), headers);
    copyHeaders = (headers) => (headers.#isImmutable ? makeImmutable(new Headers(headers)) : new Headers(headers));
  }

  constructor(init = undefined) {
    if (init === undefined) return;
    if (Object(init) !== init) throw new TypeError('Headers constructor: the argument must be an object.');
    for (const entry of #fields in init ? listOf(init) : init[Symbol.iterator] === undefined ? Object.entries(init) : init) {
      const pair = Object(entry) === entry ? [...entry] : [];
      if (pair.length !== 2) throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`);
      Headers.prototype.append.apply(this, pair);
    }
  }

  /** The fields, for a change. */
  get #changing() {
    if (this.#isImmutable) throw new TypeError('immutable');
    this.#sorted = undefined;
    return this.#fields;
  }

  append(name, value) {
    requireArguments(arguments.length, 'name', 'value');
    const [written, text] = [checkedName(name, 'append'), checkedValue(value, 'append')];
    this.#changing.getOrInsert(written.toLowerCase(), { name: written, values: [] }).values.push(text);
  }

  set(name, value) {
    requireArguments(arguments.length, 'name', 'value');
    const [written, text] = [checkedName(name, 'set'), checkedValue(value, 'set')];
    this.#changing.set(written.toLowerCase(), { name: written, values: [text] });
  }

  delete(name) {
    requireArguments(arguments.length, 'name');
    this.#changing.delete(checkedName(name, 'delete').toLowerCase());
  }

  get(name) {
    requireArguments(arguments.length, 'name');
    const key = checkedName(name, 'get').toLowerCase();
    return this.#fields.has(key) ? linesOf(key, this.#fields.get(key)).join(', ') : null;
  }

  has(name) {
    requireArguments(arguments.length, 'name');
    return this.#fields.has(checkedName(name, 'has').toLowerCase());
  }

  getSetCookie() {
    return [...(this.#fields.get('set-cookie')?.values ?? [])];
  }

  [INSPECT](depth, options, inspect) {
    const fields = Array.from(this.#fields.values(), ({ name }) => [name, this.get(name)]);
    return `Headers ${inspect(Object.fromEntries(fields), options)}`;
  }
}
defineInterface(Headers);

module.exports = { Headers, TOKEN, copyHeaders, listOf, makeImmutable };
