// ES modules: the hooks of `src/bindings/modules/es.rs`, and running one from `require`.
// A module's name is its URL.

const native = binding('modules');
const commonjs = require('internal/modules/commonjs');
const { Module, directoryOf } = commonjs;

/** The text of modules that are not to be read from a file, while they are being loaded. */
const given = new Map();
/** For each built-in module that has been imported, what copies its exports anew. */
const builtinRefreshers = new Set();

function fail(Base, code, message) {
  return require('internal/errors').codedError(Base, code, message, fail);
}

/** The URL against which a module, or a script with any name, imports. */
function baseOf(referrer) {
  if (referrer.startsWith('file:') || referrer.startsWith('data:')) return referrer;
  return native.urlOf(referrer[0] === '/' ? referrer : native.joinPath(require('process').cwd(), '[eval]'));
}

function pathOf(url) {
  const path = /^[^?#]*%(?:2f|5c)/i.test(url) ? undefined : native.pathOf(url);
  if (path !== undefined) return path;
  throw fail(TypeError, 'ERR_INVALID_MODULE_SPECIFIER', `Invalid module "${url}": it is not the URL of a local file`);
}

function resolve(specifier, referrer) {
  if (given.has(specifier)) return specifier;
  if (native.isBuiltin(specifier)) return specifier.startsWith('node:') ? specifier : `node:${specifier}`;
  const base = baseOf(referrer);
  const url = native.parseUrl(specifier, commonjs.isPath(specifier) ? base : undefined);
  if (url !== undefined) return url.startsWith('file:') ? resolveFile(url, base) : url;
  if (base.startsWith('data:')) {
    throw fail(TypeError, 'ERR_UNSUPPORTED_RESOLVE_REQUEST', `Cannot resolve '${specifier}' from a data: URL`);
  }
  const found = native.resolve(directoryOf(pathOf(base)), specifier);
  if (found !== undefined) return found.startsWith('node:') ? found : native.urlOf(found);
  const what = /^(?:@[^/]*\/)?[^/]*$/.test(specifier) ? 'package' : 'module';
  throw fail(Error, 'ERR_MODULE_NOT_FOUND', `Cannot find ${what} '${specifier}' imported from ${pathOf(base)}`);
}

/** The URL of the real path, with the query and the fragment of `url`. */
function resolveFile(url, base) {
  const path = pathOf(url);
  const file = native.findFile(path, []);
  if (file !== undefined) return native.urlOf(file) + (/[?#].*/s.exec(url)?.[0] ?? '');
  const origin = `imported from ${native.pathOf(base) ?? base}`;
  const error = require('fs').existsSync(path)
    ? fail(Error, 'ERR_UNSUPPORTED_DIR_IMPORT', `Directory import '${path}' is not supported resolving ES modules ${origin}`)
    : fail(Error, 'ERR_MODULE_NOT_FOUND', `Cannot find module '${path}' ${origin}`);
  throw Object.assign(error, { url });
}

function checkType(url, type, isJson) {
  if (type === (isJson ? 'json' : undefined)) return;
  if (type === undefined) throw fail(TypeError, 'ERR_IMPORT_ATTRIBUTE_MISSING', `Module "${url}" needs an import attribute of "type: json"`);
  if (type === 'json') throw fail(TypeError, 'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE', `Module "${url}" is not of type "json"`);
  throw fail(TypeError, 'ERR_IMPORT_ATTRIBUTE_UNSUPPORTED', `Import attribute "type" with value "${type}" is not supported`);
}

function load(url, type) {
  if (given.has(url)) return given.get(url);
  if (url.startsWith('data:')) return loadData(url, type);
  if (url.startsWith('node:')) {
    checkType(url, type, false);
    return loadBuiltin(url);
  }
  if (!url.startsWith('file:')) {
    throw fail(Error, 'ERR_UNSUPPORTED_ESM_URL_SCHEME', `Only file:, data: and node: URLs can be imported. Received '${url}'`);
  }
  const filename = pathOf(url);
  const extension = /[^/](\.[^./]*)$/.exec(filename)?.[1] ?? '';
  checkType(url, type, extension === '.json');
  if (type === 'json') return withDefault(() => Module._load(filename));
  if (['', '.js', '.mjs', '.cjs'].includes(extension)) return loadScript(filename);
  throw fail(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', `Unknown file extension "${extension}" for ${filename}`);
}

function withDefault(make) {
  return { names: ['default'], evaluate: (setExport) => setExport('default', make()) };
}

function loadData(url, type) {
  const [, mime, base64, body = ''] = /^data:([^;,]*)[^,]*?(;base64)?,([^#]*)/s.exec(url) ?? [];
  const isJson = mime === 'application/json';
  if (!isJson && !/^(?:text|application)\/javascript$/i.test(mime)) {
    throw fail(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', `Unknown module format: ${mime} for URL ${url}`);
  }
  checkType(url, type, isJson);
  const text = base64 ? require('buffer').Buffer.from(decodeURIComponent(body), 'base64').toString() : decodeURIComponent(body);
  return isJson ? withDefault(() => JSON.parse(text)) : text;
}

function loadBuiltin(url) {
  if (!native.isBuiltin(url)) throw require('internal/modules/search').unknownBuiltin(url);
  const exports = require(url);
  const names = Object.keys(exports).filter((name) => name !== 'default');
  function evaluate(setExport) {
    const refresh = () => names.forEach((name) => setExport(name, exports[name]));
    builtinRefreshers.add(refresh);
    setExport('default', exports);
    refresh();
  }
  return { names: [...names, 'default'], evaluate };
}

function loadScript(filename) {
  const content = native.readSource(filename);
  const format = commonjs.declaredFormat(filename);
  if (format === 'module') return content;
  if (format === undefined) {
    const body = commonjs.compile(content, filename);
    if (body === undefined) return content;
    if (Module._cache[filename] === undefined) commonjs.precompiled.set(filename, { content, body });
  }
  // It runs in its turn, which is after linking, so its exports must be guessed from its text.
  const names = require('internal/modules/exports').findExports(filename, content);
  function evaluate(setExport) {
    const exports = Module._load(filename);
    setExport('default', exports);
    setExport('module.exports', exports);
    for (const name of names) {
      try {
        if (Object.hasOwn(exports, name)) setExport(name, exports[name]);
      } catch {
        // As in Node, an export whose getter throws is undefined.
      }
    }
  }
  return { names: [...names, 'default', 'module.exports'], evaluate };
}

let mainUrl;

function initializeMeta(meta, url) {
  const filename = native.pathOf(url);
  if (filename !== undefined) Object.assign(meta, { dirname: directoryOf(filename), filename });
  meta.main = url === mainUrl;
  meta.resolve = (specifier) => {
    try {
      return resolve(`${specifier}`, url);
    } catch (error) {
      if (error.url === undefined) throw error;
      return error.url;
    }
  };
  meta.url = url;
}

/** Whether a text that threw `error` when it was compiled as a script is meant as a module. */
function suggestsModule(error, content) {
  if (!(error instanceof SyntaxError)) return false;
  return /outside a module|^Unexpected token 'export'/.test(error.message) || native.parsesAsModule(content);
}

function requireText(url, content, filename) {
  given.set(url, content);
  try {
    return native.requireModule(url, filename);
  } finally {
    given.delete(url);
  }
}

async function importText(url, content) {
  given.set(url, content);
  try {
    await import(url);
  } finally {
    given.delete(url);
  }
}

/** Starts the main module. */
function runMain(url, content) {
  mainUrl = url;
  native.awaitMain(importText(url, content));
}

/** Gives a CommonJS module, whose text has turned out to be an ES module, its exports. */
function runAs(module, filename, content, isMain) {
  const url = baseOf(filename);
  if (isMain) {
    commonjs.forgetMainModule();
    delete Module._cache[filename];
    return runMain(url, content);
  }
  const namespace = requireText(url, content, filename);
  if ('module.exports' in namespace) module.exports = namespace['module.exports'];
  else if (!('default' in namespace) || '__esModule' in namespace) module.exports = namespace;
  else module.exports = markedAsModule(url, content, filename);
}

/** Transpiled code takes `default` for the default export only if there is an `__esModule`. */
function markedAsModule(url, content, filename) {
  const source = JSON.stringify(url);
  const facade = `export * from ${source}; export { default } from ${source}; export const __esModule = true;`;
  given.set(url, content);
  try {
    return requireText(`required:${url}`, facade, filename);
  } finally {
    given.delete(url);
  }
}

function syncBuiltinExports() {
  builtinRefreshers.forEach((refresh) => refresh());
}

module.exports = { baseOf, initializeMeta, load, resolve, runAs, runMain, suggestsModule, syncBuiltinExports };
