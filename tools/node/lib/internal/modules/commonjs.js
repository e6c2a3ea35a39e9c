// CommonJS modules. Packages replace the members that start with an underscore, so every step goes
// through them. This file runs before any script, and therefore requires nothing at first.

const native = binding('modules');

/** What a directory's requests have resolved to, by `directory\0request`. */
const resolved = new Map();
/** The `type` of the package of each directory. */
const packageTypes = new Map();
/** Modules that `import` had to compile to learn their format, until they run. */
const precompiled = new Map();
let mainModule;

function directoryOf(path) {
  const end = path.lastIndexOf('/');
  return end < 0 ? '.' : path.slice(0, end || 1);
}

function isPath(request) {
  const rest = request.startsWith('..') ? request[2] : request[0] === '.' ? request[1] : request[0];
  return request !== '' && (rest === '/' || rest === undefined);
}

function Module(id = '', parent = undefined) {
  this.id = id;
  this.path = directoryOf(id);
  this.exports = {};
  this.filename = null;
  this.loaded = false;
  this.children = [];
  Object.defineProperty(this, 'parent', { value: parent, writable: true, configurable: true });
  parent?.children?.push(this);
}

Module._cache = Object.create(null);
Module._extensions = Object.create(null);

Module._nodeModulePaths = function _nodeModulePaths(from) {
  const paths = [];
  let directory = from[0] === '/' && !from.endsWith('/') ? from : require('path').resolve(from);
  for (; directory !== '/'; directory = directoryOf(directory)) {
    if (!directory.endsWith('/node_modules')) paths.push(`${directory}/node_modules`);
  }
  paths.push('/node_modules');
  return paths;
};

/** The file that `require(request)` means in an absolute directory, if any. */
function findFrom(directory, request) {
  const extensions = Object.keys(Module._extensions);
  if (!isPath(request)) return native.resolve(directory, request, extensions);
  const path = native.joinPath(directory, request);
  const mayBeFile = !['', '.', '..'].includes(request.slice(request.lastIndexOf('/') + 1));
  return (mayBeFile && native.findFile(path, extensions)) || native.resolve(path, './', extensions);
}

Module._resolveFilename = function _resolveFilename(request, parent, isMain, options) {
  if (native.isBuiltin(request)) return request;
  const isPlain = options?.paths === undefined && parent?.filename?.[0] === '/';
  const found = isPlain && findFrom(directoryOf(parent.filename), request);
  if (found && !found.startsWith('node:')) return found;
  return require('internal/modules/search').search(request, parent, options?.paths);
};

Module._load = function _load(request, parent, isMain) {
  const key = `${parent?.path}\0${request}`;
  let filename = resolved.get(key);
  if (filename === undefined || Module._cache[filename] === undefined) {
    filename = isMain ? request : Module._resolveFilename(request, parent, isMain);
    if (filename.startsWith('node:')) return require(filename);
    if (parent?.filename) resolved.set(key, filename);
  }
  const cached = Module._cache[filename];
  if (cached === undefined) return filename[0] !== '/' && native.isBuiltin(filename) ? require(filename) : run(filename, parent, isMain);
  if (parent?.children?.includes(cached) === false) parent.children.push(cached);
  return cached.exports;
};

/** A module is cached while it runs, so that a cycle finds it, and is forgotten if it throws. */
function run(filename, parent, isMain) {
  const module = (Module._cache[filename] = new Module(filename, parent));
  if (isMain) (mainModule = module).id = '.';
  let hasThrown = true;
  try {
    module.load(filename);
    hasThrown = false;
  } finally {
    if (hasThrown) {
      delete Module._cache[filename];
      const place = parent?.children?.indexOf(module);
      if (place >= 0) parent.children.splice(place, 1);
    }
  }
  return module.exports;
}

/** The longest extension of a file that has a handler. */
function extensionOf(filename) {
  for (let dot = filename.lastIndexOf('/') + 1; (dot = filename.indexOf('.', dot + 1)) >= 0; ) {
    if (Module._extensions[filename.slice(dot)] !== undefined) return filename.slice(dot);
  }
  return '.js';
}

Module.prototype.load = function load(filename) {
  this.filename = filename;
  this.paths = Module._nodeModulePaths(directoryOf(filename));
  Module._extensions[extensionOf(filename)](this, filename);
  this.loaded = true;
};

Module.prototype.require = function (id) {
  if (typeof id !== 'string' || id === '') require('internal/modules/search').refuseRequest(id, 'id');
  return Module._load(id, this, false);
};

Module.prototype._compile = function _compile(content, filename, format) {
  const early = precompiled.get(filename);
  precompiled.delete(filename);
  const body = early?.content === content ? early.body : compile(content, filename, format);
  if (body === undefined) return require('internal/modules/es').runAs(this, filename, content, this === mainModule);
  const { exports } = this;
  const parameters = [exports, makeRequire(this), this, filename, directoryOf(filename)];
  if (this !== mainModule || !native.isHeapRecordedAtEnd()) return Reflect.apply(body, exports, parameters);
  keptVariables.push(Reflect.apply(native.compile(content + KEEP_VARIABLES, filename), exports, parameters));
};

/**
 * A script's variables would die with its last line, and leave an empty heap for the recordings at its
 * end. A function with a direct `eval` captures them all.
 */
const KEEP_VARIABLES = "\n;return () => eval('');";
const keptVariables = [];

/** The function that a text is, or undefined if it is an ES module, by `format` or by its syntax. */
function compile(content, filename, format) {
  if (format === 'module') return undefined;
  try {
    return native.compile(content, filename);
  } catch (error) {
    if (format === undefined && require('internal/modules/es').suggestsModule(error, content)) return undefined;
    throw error;
  }
}

function makeRequire(module) {
  function require(id) {
    return module.require(id);
  }
  require.resolve = function resolve(request, options) {
    if (typeof request !== 'string') search().refuseRequest(request, 'request');
    return Module._resolveFilename(request, module, false, options);
  };
  require.resolve.paths = (request) => Module._resolveLookupPaths(request, module);
  require.main = mainModule;
  require.extensions = Module._extensions;
  require.cache = Module._cache;
  return require;
}

function search() {
  return require('internal/modules/search');
}

Module._resolveLookupPaths = (request, parent) => search().lookupPaths(request, parent);

function parseJson(filename) {
  const text = native.readSource(filename);
  try {
    return JSON.parse(text);
  } catch (error) {
    error.message = `${filename}: ${error.message}`;
    throw error;
  }
}

/** 'module' or 'commonjs' if a file's name or its package says so. */
function declaredFormat(filename) {
  if (filename.endsWith('.mjs')) return 'module';
  if (filename.endsWith('.cjs')) return 'commonjs';
  const directory = directoryOf(filename);
  if (!filename.endsWith('.js') && filename.includes('.', directory.length + 2)) return undefined;
  if (!packageTypes.has(directory)) {
    const file = native.findPackageFile(directory);
    if (file !== undefined && !packageTypes.has(file)) packageTypes.set(file, parseJson(file)?.type);
    packageTypes.set(directory, packageTypes.get(file));
  }
  const type = packageTypes.get(directory);
  return type === 'module' || type === 'commonjs' ? type : undefined;
}

Module._extensions['.js'] = function (module, filename) {
  module._compile(native.readSource(filename), filename, declaredFormat(filename));
};

Module._extensions['.json'] = function (module, filename) {
  module.exports = parseJson(filename);
};

Module._extensions['.node'] = function (module, filename) {
  throw require('internal/errors').unsupported(`native addons: ${filename}`);
};

/** Runs the main script, from an absolute path. */
function runMain(path) {
  Module._load(findFrom('/', path) ?? native.refuseMain(path), null, true);
}

module.exports = {
  Module,
  compile,
  declaredFormat,
  directoryOf,
  findFrom,
  isPath,
  makeRequire,
  precompiled,
  runMain,
  get mainModule() {
    return mainModule;
  },
  forgetMainModule() {
    mainModule = undefined;
  },
};
