const native = binding('url');
const { defineLazy } = require('internal/lazy');
const { requireArguments } = require('internal/web/idl');

function domainToASCII(domain) {
  requireArguments(arguments.length, 'domain');
  return native.domainToASCII(domain);
}

function domainToUnicode(domain) {
  requireArguments(arguments.length, 'domain');
  return native.domainToUnicode(domain);
}

module.exports = { URL: require('internal/url/url').URL, domainToASCII, domainToUnicode };
defineLazy(module.exports, 'internal/url/search_params', ['URLSearchParams']);
defineLazy(module.exports, 'internal/url/convert', ['fileURLToPath', 'pathToFileURL', 'urlToHttpOptions']);
defineLazy(module.exports, 'internal/url/legacy', ['Url', 'format', 'parse', 'resolve', 'resolveObject']);
