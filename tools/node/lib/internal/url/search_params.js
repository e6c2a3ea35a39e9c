const { parseForm, serializeForm } = require('internal/url/form');
const { INSPECT, defineInterface, definePairIteration, requireArguments, toUsvString } = require('internal/web/idl');

/** Gives the parameters a query, and a function to call whenever they change it. */
let bindToQuery;

function toPair(entry) {
  const pair = Object(entry) === entry && typeof entry[Symbol.iterator] === 'function' ? [...entry] : [];
  if (pair.length === 2) return pair.map(toUsvString);
  throw require('internal/errors').codedError(TypeError, 'ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
}

function parseQuery(query) {
  return parseForm(query[0] === '?' ? query.slice(1) : query);
}

function matcher(name, value) {
  const [wantedName, wantedValue] = [toUsvString(name), value === undefined ? undefined : toUsvString(value)];
  return (pair) => pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue);
}

class URLSearchParams {
  #pairs;
  #onChange = undefined;

  static {
    definePairIteration(this, (params) => params.#pairs);
    bindToQuery = (params, query, onChange = params.#onChange) => {
      params.#pairs = parseQuery(query);
      params.#onChange = onChange;
    };
  }

  constructor(init = undefined) {
    if (init === undefined) this.#pairs = [];
    else if (Object(init) !== init) this.#pairs = parseQuery(toUsvString(init));
    else this.#pairs = Array.from(init[Symbol.iterator] === undefined ? Object.entries(init) : init, toPair);
  }

  #change(pairs) {
    this.#pairs = pairs;
    this.#onChange?.();
  }

  get size() { return this.#pairs.length; }

  append(name, value) {
    requireArguments(arguments.length, 'name', 'value');
    this.#pairs.push([toUsvString(name), toUsvString(value)]);
    this.#onChange?.();
  }

  delete(name, value = undefined) {
    requireArguments(arguments.length, 'name');
    const matches = matcher(name, value);
    this.#change(this.#pairs.filter((pair) => !matches(pair)));
  }

  get(name) {
    requireArguments(arguments.length, 'name');
    return this.#pairs.find(matcher(name))?.[1] ?? null;
  }

  getAll(name) {
    requireArguments(arguments.length, 'name');
    return this.#pairs.filter(matcher(name)).map((pair) => pair[1]);
  }

  has(name, value = undefined) {
    requireArguments(arguments.length, 'name');
    return this.#pairs.some(matcher(name, value));
  }

  set(name, value) {
    requireArguments(arguments.length, 'name', 'value');
    const pair = [toUsvString(name), toUsvString(value)];
    const first = this.#pairs.findIndex((other) => other[0] === pair[0]);
    this.#change(this.#pairs.filter((other) => other[0] !== pair[0]).toSpliced(first < 0 ? Infinity : first, 0, pair));
  }

  sort() {
    this.#change(this.#pairs.sort(([left], [right]) => (left < right ? -1 : Number(left > right))));
  }

  toString() {
    return serializeForm(this.#pairs);
  }

  [INSPECT](depth, options, inspect) {
    if (depth < 0) return options.stylize('[Object]', 'special');
    const entries = this.#pairs.map((pair) => pair.map((text) => inspect(text, options)).join(' => '));
    const isLong = entries.join(', ').length > options.breakLength;
    const body = isLong ? `\n  ${entries.join(',\n  ')} ` : entries.length > 0 ? ` ${entries.join(', ')} ` : '';
    return `${this.constructor.name} {${body}}`;
  }
}
defineInterface(URLSearchParams);

module.exports = { URLSearchParams, bindToQuery };
