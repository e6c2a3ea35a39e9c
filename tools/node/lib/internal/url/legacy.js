// `url.parse` and `url.format`, which predate the URL standard.

const { percentEncode } = require('internal/url/form');
const { URL, invalidUrl } = require('internal/url/url');
const { validateObject, validateString } = require('internal/validate');

/** The protocols that always have a host after two slashes. */
const SLASHED = /^(?:https?|ftp|gopher|file|wss?):?$/;
/** A path with perhaps a query, and nothing to escape. */
const PLAIN_PATH = /^(\/\/?(?!\/)[^?\s#@]*)(\?[^\s#]*)?$/;
const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;
const FORBIDDEN_IN_HOST = /[\0\t\n\r #%/:<>?@[\\\]^|]/;
const MAX_HOST_LENGTH = 255;

function Url() {
  this.protocol = null;
  this.slashes = null;
  this.auth = null;
  this.host = null;
  this.port = null;
  this.hostname = null;
  this.hash = null;
  this.search = null;
  this.query = null;
  this.pathname = null;
  this.path = null;
  this.href = null;
}

/** Takes the user, host and port from the start of `text`, and gives the rest. */
function parseAuthority(url, text, input) {
  const end = text.search(/[/?#]|$/);
  const authority = text.slice(0, end).replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const [, host, stray] = /^([^ "%';<>\\^`{|}]*)([^]*)/.exec(authority.slice(at + 1));
  const [, name, port] = /^([^]*?)(?::(\d*))?$/.exec(host);
  if (port) url.port = port;
  const isIpv6 = name.startsWith('[') && name.endsWith(']');
  if (!isIpv6 && name.includes(':')) throw require('internal/errors').invalidArgValue('url', input, 'Invalid port in url');
  let hostname = name.length > MAX_HOST_LENGTH ? '' : name.toLowerCase();
  if (/[^\0-\x7f]/.test(hostname)) hostname = binding('url').domainToASCII(hostname) || '\0';
  if (isIpv6 ? /[^\w:.]/.test(hostname.slice(1, -1)) : FORBIDDEN_IN_HOST.test(hostname)) throw invalidUrl(input);
  url.host = port ? `${hostname}:${port}` : hostname;
  url.hostname = isIpv6 ? hostname.slice(1, -1) : hostname;
  const rest = stray + text.slice(end);
  return isIpv6 && rest[0] !== '/' ? `/${rest}` : rest;
}

function setPath(url, pathname, search, parsesQuery) {
  url.pathname = pathname;
  url.search = search;
  const query = search?.slice(1) ?? null;
  url.query = parsesQuery ? require('querystring').parse(query) : query;
  url.path = (pathname ?? '') + (search ?? '') || null;
}

Url.prototype.parse = function parse(input, parsesQuery, slashesDenoteHost) {
  validateString(input, 'url');
  let rest = input.replace(/^[\0- \xa0\ufeff]+/, '');
  while (/[\0- \xa0\ufeff]/.test(rest.at(-1) ?? '')) rest = rest.slice(0, -1);
  if (rest.includes('\\')) rest = rest.replace(/^[^?#]*/, (head) => head.replaceAll('\\', '/'));

  const plain = slashesDenoteHost ? null : PLAIN_PATH.exec(rest);
  if (plain !== null) {
    setPath(this, plain[1], plain[2] ?? null, parsesQuery);
    this.href = rest;
    return this;
  }

  this.protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  rest = rest.slice(this.protocol?.length ?? 0);
  const isScript = this.protocol === 'javascript:';
  if (!isScript && rest.startsWith('//') && (slashesDenoteHost || this.protocol || /^\/\/[^@/]+@[^@/]/.test(rest))) {
    this.slashes = true;
    rest = rest.slice(2);
  }
  if (!isScript && (this.slashes || (this.protocol && !SLASHED.test(this.protocol)))) rest = parseAuthority(this, rest, input);
  if (!isScript) rest = rest.replace(UNSAFE, percentEncode);

  const [, pathname, search = null, hash = null] = /^([^?#]*)(\?[^#]*)?(#[^]*)?/.exec(rest);
  this.hash = hash;
  setPath(this, pathname || (this.hostname && SLASHED.test(this.protocol) ? '/' : null), search, parsesQuery);
  this.href = this.format();
  return this;
};

Url.prototype.format = function format() {
  const prefixed = (mark, text) => (!text ? '' : text[0] === mark ? text : mark + text);
  const protocol = this.protocol ? this.protocol.replace(/:?$/, ':') : '';
  const name = this.hostname?.includes(':') && this.hostname[0] !== '[' ? `[${this.hostname}]` : this.hostname;
  let host = this.host || (name ? `${name}${this.port ? `:${this.port}` : ''}` : '');
  if (host && this.auth) host = `${encodeURIComponent(this.auth).replaceAll('%3A', ':')}@${host}`;
  let pathname = (this.pathname || '').replace(/[#?]/g, percentEncode);
  if (this.slashes || (host && SLASHED.test(protocol))) [host, pathname] = [`//${host}`, prefixed('/', pathname)];
  else if (protocol === 'file:') host = '//';
  const query = typeof this.query === 'object' && this.query !== null ? require('querystring').stringify(this.query) : '';
  return protocol + host + pathname + prefixed('?', this.search || query).replaceAll('#', '%23') + prefixed('#', this.hash);
};

Url.prototype.resolveObject = function resolveObject(reference) {
  return require('internal/url/resolve').resolveObject(this, parse(reference, false, true));
};

Url.prototype.resolve = function resolve(reference) {
  return this.resolveObject(reference).format();
};

function parse(input, parsesQuery, slashesDenoteHost) {
  return input instanceof Url ? input : new Url().parse(input, parsesQuery, slashesDenoteHost);
}

function formatStandard(original, options = {}) {
  validateObject(options, 'options');
  const url = new URL(original);
  if (!(options.auth ?? true)) url.username = url.password = '';
  if (!(options.search ?? true)) url.search = '';
  if (!(options.fragment ?? true)) url.hash = '';
  if (!options.unicode || url.hostname === '') return url.href;
  const hostAt = url.href.indexOf(url.username || url.password ? '@' : '//');
  return url.href.slice(0, hostAt) + url.href.slice(hostAt).replace(url.hostname, binding('url').domainToUnicode);
}

function format(url, options) {
  if (typeof url === 'string') return parse(url).format();
  if (typeof url !== 'object' || url === null) throw require('internal/errors').invalidArgType('urlObject', ['Object', 'string'], url);
  return url instanceof URL ? formatStandard(url, options || undefined) : Url.prototype.format.call(url);
}

function resolve(base, reference) {
  return parse(base, false, true).resolve(reference);
}

function resolveObject(base, reference) {
  return base ? parse(base, false, true).resolveObject(reference) : reference;
}

module.exports = { SLASHED, Url, format, parse, resolve, resolveObject };
