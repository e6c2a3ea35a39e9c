const native = binding('url');
const { defineInterface, requireArguments } = require('internal/web/idl');

const COMPONENTS = ['protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'];

function searchParams() {
  return require('internal/url/search_params');
}

function parse(input, base) {
  return native.parse(`${input}`, base === undefined ? undefined : `${base}`);
}

function invalidUrl(input, base) {
  const error = require('internal/errors').codedError(TypeError, 'ERR_INVALID_URL', 'Invalid URL', invalidUrl);
  return Object.assign(error, { input: `${input}` }, base !== undefined && { base: `${base}` });
}

class URL {
  #parsed;
  #params = undefined;
  /** The parameters have changed. Many changes in a row cost one serialization. */
  #isStale = false;

  constructor(input, base = undefined) {
    requireArguments(arguments.length, 'url');
    this.#parsed = parse(input, base);
    if (this.#parsed === undefined) throw invalidUrl(input, base);
  }

  static canParse(input, base = undefined) {
    requireArguments(arguments.length, 'url');
    return parse(input, base) !== undefined;
  }

  static parse(input, base = undefined) {
    requireArguments(arguments.length, 'url');
    const parsed = parse(input, base);
    return parsed === undefined ? null : new URL(parsed.href);
  }

  get #components() {
    if (this.#isStale) this.#parsed = native.change(this.#parsed.href, 'search', this.#params.toString());
    this.#isStale = false;
    return this.#parsed;
  }

  #replace(parsed, hasNewQuery) {
    [this.#parsed, this.#isStale] = [parsed, false];
    if (hasNewQuery && this.#params !== undefined) searchParams().bindToQuery(this.#params, parsed.search);
  }

  toString() { return this.#components.href; }
  toJSON() { return this.#components.href; }
  get href() { return this.#components.href; }
  get origin() { return native.origin(this.#parsed.href); }

  set href(input) {
    const parsed = parse(input);
    if (parsed === undefined) throw invalidUrl(input);
    this.#replace(parsed, true);
  }

  get searchParams() {
    if (this.#params === undefined) {
      const { URLSearchParams, bindToQuery } = searchParams();
      bindToQuery((this.#params = new URLSearchParams()), this.#parsed.search, () => (this.#isStale = true));
    }
    return this.#params;
  }

  static {
    for (const name of COMPONENTS) {
      Object.defineProperty(this.prototype, name, {
        configurable: true,
        get() {
          return this.#components[name];
        },
        set(value) {
          const text = `${value}`;
          this.#replace(native.change(this.#components.href, name, text) ?? this.#parsed, name === 'search');
        },
      });
    }
  }
}
defineInterface(URL, ['href', 'origin', ...COMPONENTS.slice(0, -1), 'searchParams', 'hash']);

/** Accepts the URLs of other implementations, and refuses those of the legacy API. */
function isUrl(value) {
  return Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);
}

module.exports = { URL, invalidUrl, isUrl };
