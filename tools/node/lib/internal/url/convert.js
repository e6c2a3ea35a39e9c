// URLs to and from paths and the options of a request.

const { percentEncode } = require('internal/url/form');
const { URL, isUrl } = require('internal/url/url');
const { validateObject, validateString } = require('internal/validate');

/** What the parser would drop, or take for syntax, and what Node escapes besides. */
const UNSAFE_IN_PATH = /[\0-\x20%?#\\[\]^|~]/g;

function refusal(code, message) {
  return require('internal/errors').codedError(TypeError, code, message, refusal);
}

function pathToFileURL(path, options = undefined) {
  validateString(path, 'path');
  const isWindows = options?.windows === true;
  const paths = isWindows ? require('path').win32 : require('path');
  let resolved = paths.resolve(path);
  if ((path.endsWith('/') || path.endsWith(paths.sep)) && !resolved.endsWith(paths.sep)) resolved += '/';
  if (isWindows) resolved = resolved.replace(/^\\\\\?\\UNC/, '\\').replaceAll('\\', '/').replace(/^(?!\/)/, '/');
  const hasHost = isWindows && resolved.startsWith('//');
  return new URL(`file:${hasHost ? '' : '//'}${resolved.replace(UNSAFE_IN_PATH, percentEncode)}`);
}

function fileURLToPath(input, options = undefined) {
  const url = typeof input === 'string' ? new URL(input) : input;
  if (!isUrl(url)) throw require('internal/errors').invalidArgType('path', ['string', 'URL'], input);
  if (url.protocol !== 'file:') throw refusal('ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  const { hostname, pathname } = url;
  if (options?.windows !== true) {
    const { platform } = require('process');
    if (hostname !== '') throw refusal('ERR_INVALID_FILE_URL_HOST', `File URL host must be "localhost" or empty on ${platform}`);
    if (/%2f/i.test(pathname)) throw refusal('ERR_INVALID_FILE_URL_PATH', 'File URL path must not include encoded / characters');
    return decodeURIComponent(pathname);
  }
  if (/%2f|%5c/i.test(pathname)) throw refusal('ERR_INVALID_FILE_URL_PATH', 'File URL path must not include encoded \\ or / characters');
  const path = decodeURIComponent(pathname.replaceAll('/', '\\'));
  if (hostname !== '') return `\\\\${binding('url').domainToUnicode(hostname)}${path}`;
  if (!/^\\[a-z]:/i.test(path)) throw refusal('ERR_INVALID_FILE_URL_PATH', 'File URL path must be absolute');
  return path.slice(1);
}

function urlToHttpOptions(url) {
  validateObject(url, 'url');
  const { protocol, username, password, hostname, port, pathname, search, hash, href } = url;
  const host = hostname?.[0] === '[' ? hostname.slice(1, -1) : hostname;
  const options = { __proto__: null, ...url, protocol, hostname: host, hash, search, pathname, path: `${pathname || ''}${search || ''}`, href };
  if (port !== '') options.port = Number(port);
  if (username || password) options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return options;
}

module.exports = { fileURLToPath, pathToFileURL, urlToHttpOptions };
