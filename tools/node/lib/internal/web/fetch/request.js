const { URL } = require('internal/url/url');
const { kBody, mixInBody, setBody } = require('internal/web/fetch/body');
const { Headers, TOKEN } = require('internal/web/fetch/headers');
const { defineInterface, requireArguments, toDictionary } = require('internal/web/idl');
const { validateAbortSignal } = require('internal/validate');

/** The settings that are one of some words, of which the first is the default. */
const CHOICES = {
  mode: ['cors', 'same-origin', 'no-cors'],
  credentials: ['same-origin', 'omit', 'include'],
  cache: ['default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'],
  redirect: ['follow', 'manual', 'error'],
};
const DEFAULTS = {
  ...Object.fromEntries(Object.entries(CHOICES).map(([name, [first]]) => [name, first])),
  destination: '',
  referrer: 'about:client',
  referrerPolicy: '',
  integrity: '',
  keepalive: false,
  isReloadNavigation: false,
  isHistoryNavigation: false,
  duplex: 'half',
};
const SETTABLE = [...Object.keys(CHOICES), 'referrer', 'referrerPolicy', 'integrity', 'keepalive'];

function checkedUrl(input) {
  let url;
  try {
    url = new URL(input);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${input}`, { cause });
  }
  if (url.username || url.password) throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${input}`);
  return url.href;
}

function checkedMethod(method) {
  if (!TOKEN.test(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(?:CONNECT|TRACE|TRACK)$/i.test(method)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return /^(?:DELETE|GET|HEAD|OPTIONS|POST|PUT)$/i.test(method) ? method.toUpperCase() : method;
}

/** The inherited settings are shared unless `init` changes one. */
function settingsOf(init, inherited) {
  let settings = inherited;
  for (const name of SETTABLE) {
    if (init[name] === undefined) continue;
    const value = name === 'keepalive' ? Boolean(init[name]) : `${init[name]}`;
    if (CHOICES[name]?.includes(value) === false) {
      throw new TypeError(`Request constructor: ${value} is not an accepted type. Expected one of ${CHOICES[name].join(', ')}.`);
    }
    settings = { ...settings, [name]: value };
  }
  return settings;
}

class Request {
  #url;
  #method;
  #headers;
  #settings;
  /** The signal that this request follows, or null, and its own, which is made when it is first read. */
  #followed;
  #signal = undefined;

  constructor(input, options = undefined) {
    requireArguments(arguments.length, 'input');
    const init = toDictionary(options, 'init');
    const base = Object(input) === input && #url in input ? input : undefined;
    this.#url = base?.#url ?? checkedUrl(`${input}`);
    this.#method = init.method === undefined ? base?.#method ?? 'GET' : checkedMethod(`${init.method}`);
    this.#settings = settingsOf(init, base?.#settings ?? DEFAULTS);
    validateAbortSignal(init.signal ?? undefined, 'init.signal');
    this.#followed = init.signal === undefined ? base?.#followed ?? null : init.signal;
    this.#headers = new Headers(init.headers === undefined ? base?.#headers : init.headers);

    setBody(this, init.body);
    if ((this[kBody] ?? base?.[kBody]) && (this.#method === 'GET' || this.#method === 'HEAD')) {
      throw new TypeError('Request with GET/HEAD method cannot have body.');
    }
    if (this[kBody]?.source === null && init.duplex !== 'half') throw new TypeError('RequestInit: duplex option is required when sending a body.');
    if (this[kBody] === null && base?.[kBody]) {
      if (base[kBody].isUnusable) throw new TypeError('Cannot construct a Request with a Request object that has already been used.');
      this[kBody] = base[kBody].transfer();
    }
  }

  get url() { return this.#url; }
  get method() { return this.#method; }
  get headers() { return this.#headers; }

  get signal() {
    return (this.#signal ??= require('internal/web/abort').follow(this.#followed));
  }

  clone() {
    if (this[kBody]?.isUnusable) throw new TypeError('unusable');
    const copy = new Request(this.#url, { method: this.#method, headers: this.#headers, signal: this.#followed });
    copy.#settings = this.#settings;
    copy[kBody] = this[kBody]?.clone() ?? null;
    return copy;
  }

  static {
    for (const name of Object.keys(DEFAULTS)) {
      Object.defineProperty(this.prototype, name, { configurable: true, get() { return this.#settings[name]; } });
    }
  }
}
mixInBody(Request);
defineInterface(Request, [
  'method', 'url', 'headers', 'destination', 'referrer', 'referrerPolicy', 'mode', 'credentials', 'cache', 'redirect',
  'integrity', 'keepalive', 'isReloadNavigation', 'isHistoryNavigation', 'signal',
]);

module.exports = { Request };
