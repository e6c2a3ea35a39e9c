const { format, formatWithOptions } = require('internal/format');
const { defineComputed, defineLazy, forwardLazily } = require('internal/lazy');
const { callbackify, debuglog, deprecate, inherits, promisify } = require('internal/util/functions');

function toUSVString(input) {
  return `${input}`.toWellFormed();
}

module.exports = {
  _extend: deprecate(
    (target, source) => (typeof source === 'object' ? Object.assign(target, source) : target),
    'The `util._extend` API is deprecated. Please use Object.assign() instead.',
    'DEP0060',
  ),
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  format,
  formatWithOptions,
  inherits,
  isArray: deprecate(Array.isArray, 'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.', 'DEP0044'),
  promisify,
  toUSVString,
};
const util = module.exports;
defineLazy(util, 'internal/inspect', ['inspect']);
defineLazy(util, 'internal/util/mime', ['MIMEParams', 'MIMEType']);
defineLazy(util, 'internal/web/encoding', ['TextDecoder', 'TextEncoder']);
defineComputed(util, 'types', () => require('util/types'));
forwardLazily(util, 'internal/assert/equal', ['isDeepStrictEqual']);
forwardLazily(util, 'internal/assert/diff', ['diff']);
forwardLazily(util, 'internal/util/parse_args', ['parseArgs']);
forwardLazily(util, 'internal/util/parse_env', ['parseEnv']);
forwardLazily(util, 'internal/util/style_text', ['stripVTControlCharacters', 'styleText']);
forwardLazily(util, 'internal/util/system', ['getCallSites', 'getSystemErrorMap', 'getSystemErrorMessage', 'getSystemErrorName']);
forwardLazily(util, 'internal/web/abort', ['aborted']);
