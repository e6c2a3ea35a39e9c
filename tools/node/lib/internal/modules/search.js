// The rarer places in which `require` looks, and its errors.

const native = binding('modules');
const { Module, directoryOf, findFrom, isPath } = require('internal/modules/commonjs');

function absolute(path) {
  return require('path').resolve(path);
}

function directoryOfModule(module) {
  return absolute(module?.filename ? directoryOf(module.filename) : '.');
}

/** Resolves a request, from `starts` if they are given, or throws. */
function search(request, parent, starts) {
  if (starts !== undefined && !Array.isArray(starts)) {
    throw require('internal/errors').invalidArgValue('options.paths', starts);
  }
  for (const directory of starts?.map(absolute) ?? [directoryOfModule(parent)]) {
    const found = findFrom(directory, request);
    if (found?.startsWith('node:') && !native.isBuiltin(found)) throw unknownBuiltin(found);
    if (found !== undefined) return found;
  }
  // A script may have added to these.
  const found = !isPath(request) && starts === undefined && findIn(request, parent?.paths ?? []);
  if (found) return found;
  throw notFound(request, parent);
}

/** The file that `request` is when it is appended to one of `directories`, or false. */
function findIn(request, directories) {
  for (const directory of directories) {
    const found = findFrom(absolute(directory), isPath(request) ? request : `./${request}`);
    if (found !== undefined) return found;
  }
  return false;
}

function lookupPaths(request, parent) {
  require('internal/validate').validateString(request, 'request');
  if (native.isBuiltin(request)) return null;
  if (isPath(request) && request[0] !== '/') return [directoryOfModule(parent)];
  return [...(parent?.paths ?? Module._nodeModulePaths('.')), ...globalPaths()];
}

function globalPaths() {
  return require('process').env.NODE_PATH?.split(':').filter(Boolean) ?? [];
}

function unknownBuiltin(name) {
  const { codedError } = require('internal/errors');
  return codedError(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${name}`, unknownBuiltin);
}

function notFound(request, parent) {
  const requireStack = [];
  for (const seen = new Set(); parent && !seen.has(parent); parent = parent.parent) {
    seen.add(parent);
    requireStack.push(parent.filename ?? parent.id);
  }
  const chain = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
  const error = new Error(`Cannot find module '${request}'${chain}`);
  Error.captureStackTrace(error, search);
  return Object.assign(error, { code: 'MODULE_NOT_FOUND', requireStack });
}

function refuseRequest(request, name) {
  require('internal/validate').validateString(request, name);
  throw require('internal/errors').invalidArgValue(name, request, 'must be a non-empty string');
}

module.exports = { findIn, globalPaths, lookupPaths, refuseRequest, search, unknownBuiltin };
