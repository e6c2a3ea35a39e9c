// The ways in which a program starts, other than from a script alone.

const native = binding('modules');
const commonjs = require('internal/modules/commonjs');
const { Module } = commonjs;

/** A module that stands for code in the working directory. */
function moduleNamed(name) {
  const module = new Module(name);
  module.filename = native.joinPath(binding('process').cwd(), name);
  module.paths = Module._nodeModulePaths(commonjs.directoryOf(module.filename));
  return module;
}

/** Loads the modules of `--require` and of `--import`, and then calls `start`. */
function preload(requests, specifiers, start) {
  for (const request of requests) moduleNamed('[preload]').require(request);
  if (specifiers.length === 0) return start();
  const importAll = async () => {
    for (const specifier of specifiers) await import(specifier);
    start();
  };
  native.awaitMain(importAll());
}

function defineGlobal(name, descriptor) {
  Reflect.defineProperty(globalThis, name, { configurable: true, ...descriptor });
}

/** Gives code in the global scope what a module has as parameters, and the built-in modules. */
function defineModuleGlobals(name) {
  const module = moduleNamed(name);
  const parameters = { exports: module.exports, require: commonjs.makeRequire(module), module, __filename: name, __dirname: '.' };
  for (const key of Object.keys(parameters)) defineGlobal(key, { value: parameters[key], writable: true });
  for (const builtin of native.builtinNames()) {
    if (builtin in globalThis || builtin.includes('/')) continue;
    const set = (value) => defineGlobal(builtin, { value, writable: true, enumerable: true });
    defineGlobal(builtin, { get: () => require(builtin), set });
  }
}

/** Runs the code of `-e` or of the standard input. `format` may be undefined. */
function runCode(source, name, prints, format) {
  let script;
  try {
    if (format !== 'module') script = binding('vm').compile(source, { filename: name });
  } catch (error) {
    if (format !== undefined || prints || !require('internal/modules/es').suggestsModule(error, source)) throw error;
  }
  defineModuleGlobals(name);
  if (script === undefined) {
    for (const key of ['exports', 'require', 'module', '__filename', '__dirname']) delete globalThis[key];
    return require('internal/modules/es').runMain(native.urlOf(moduleNamed(name).filename), source);
  }
  const value = script();
  if (prints) require('console').log(value);
}

/** The argument is made in `src/entry.rs`. With neither a `path` nor a `source`, it is the REPL. */
function run({ path, source, name, prints, format, requires, imports }) {
  preload(requires, imports, () => {
    if (path !== undefined) return commonjs.runMain(path);
    if (source !== undefined) return runCode(source, name, prints, format);
    defineModuleGlobals(name);
    require('internal/repl/session').start();
  });
}

module.exports = { run };
