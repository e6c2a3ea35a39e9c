// `node:module`. What every program needs of it is in `internal/modules/commonjs`.

const native = binding('modules');
const { Module, directoryOf, makeRequire, runMain } = require('internal/modules/commonjs');

/** The path of an absolute path or of a `file:` URL, if the value is either. */
function toAbsolutePath(location) {
  const text = typeof location === 'string' ? location : location?.href;
  if (typeof text === 'string') return text[0] === '/' ? text : native.pathOf(text);
}

function createRequire(location) {
  const path = toAbsolutePath(location);
  if (path === undefined) {
    const reason = 'must be a file URL object, file URL string, or absolute path string';
    throw require('internal/errors').invalidArgValue('filename', location, reason);
  }
  const module = new Module(path.endsWith('/') ? `${path}noop.js` : path);
  module.filename = module.id;
  module.paths = Module._nodeModulePaths(directoryOf(module.filename));
  return makeRequire(module);
}

function refuseHooks() {
  throw require('internal/errors').unsupported('module customization hooks');
}

const compileCacheStatus = Object.freeze({ FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 });

module.exports = Object.assign(Module, {
  Module,
  builtinModules: Object.freeze(native.builtinNames()),
  constants: Object.freeze({ compileCacheStatus }),
  createRequire,
  globalPaths: require('internal/modules/search').globalPaths(),
  getSourceMapsSupport() {
    const enabled = require('process').sourceMapsEnabled;
    return { enabled, nodeModules: enabled, generatedCode: false };
  },
  setSourceMapsSupport: (enabled) => require('process').setSourceMapsEnabled(enabled),
  isBuiltin: (name) => typeof name === 'string' && native.isBuiltin(name),
  runMain: (path = require('process').argv[1]) => runMain(require('path').resolve(path)),
  register: refuseHooks,
  registerHooks: refuseHooks,
  syncBuiltinESMExports: () => require('internal/modules/es').syncBuiltinExports(),
  wrapper: ['(function (exports, require, module, __filename, __dirname) { ', '\n});'],
  wrap: (script) => Module.wrapper[0] + script + Module.wrapper[1],
  _preloadModules(requests) {
    for (const request of requests ?? []) createRequire(`${require('process').cwd()}/`)(request);
  },
  _findPath: (request, paths) => require('internal/modules/search').findIn(request, paths ?? ['/']),
  // Only the command line chooses where the code cache is.
  enableCompileCache: () => ({ status: compileCacheStatus.DISABLED, message: 'Use --code-cache-dir' }),
  getCompileCacheDir() {},
  flushCompileCache() {},
});
