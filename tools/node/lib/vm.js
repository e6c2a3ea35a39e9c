// `node:vm`

const native = binding('vm');
const { validateArray, validateInt32, validateInteger, validateObject, validateString, validateView } = require('internal/validate');

const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
  DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
});

function toOptions(options = {}) {
  if (typeof options === 'string') return { filename: options };
  validateObject(options, 'options');
  return options;
}

/** Where a text comes from, as the binding takes it. */
function toOrigin({ filename, lineOffset = 0, columnOffset = 0, cachedData }, defaultName) {
  filename ??= defaultName;
  validateString(filename, 'options.filename');
  validateInt32(lineOffset, 'options.lineOffset');
  validateInt32(columnOffset, 'options.columnOffset');
  if (cachedData !== undefined) validateView(cachedData, 'options.cachedData');
  return { filename, lineOffset, columnOffset };
}

/** Compiles, from `cachedData` if there is any, and tells `result(body)` what became of that. */
function compile(source, origin, { cachedData, produceCachedData }, result) {
  const request = { ...origin, cachedData };
  const body = native.compile(source, request);
  const target = result(body);
  if (cachedData !== undefined) target.cachedDataRejected = !request.isAccepted;
  else if (produceCachedData) Object.assign(target, { cachedData: cachedDataOf(body, origin), cachedDataProduced: true });
  return target;
}

function cachedDataOf(body, origin) {
  return require('buffer').Buffer.from(native.createCachedData(body, origin));
}

function run(body, options) {
  const { breakOnSigint, timeout } = toOptions(options);
  if (breakOnSigint) return require('internal/process/signals').callUntilSigint(() => run(body, { timeout }));
  if (timeout === undefined) return body();
  validateInteger(timeout, 'options.timeout', 1, 2 ** 32 - 1);
  return native.callWithin(body, timeout);
}

function isContext(object) {
  if (typeof object !== 'function' && !Array.isArray(object)) validateObject(object, 'object');
  return native.isContext(object);
}

function checkContext(object, name = 'contextifiedObject') {
  if (native.isContext(object)) return object;
  throw require('internal/errors').invalidArgType(name, 'vm.Context', object);
}

function createContext(sandbox = {}, options = {}) {
  validateObject(options, 'options');
  if (sandbox === constants.DONT_CONTEXTIFY) return native.createRealm();
  if (isContext(sandbox)) return sandbox;
  return native.createRealm(sandbox, (global) => require('internal/context').interpose(global, sandbox));
}

/** Code belongs to a realm, so a script is compiled anew for each context in which it runs. */
class Script {
  #source;
  #origin;
  #body;
  #bodiesByContext;

  constructor(code, options) {
    options = toOptions(options);
    this.#source = `${code}`;
    this.#origin = toOrigin(options, 'evalmachine.<anonymous>');
    compile(this.#source, this.#origin, options, (body) => ((this.#body = body), this));
  }

  get sourceMapURL() {
    return /\/\/[#@] sourceMappingURL=(\S+)\s*$/.exec(this.#source)?.[1];
  }

  createCachedData() {
    return cachedDataOf(this.#body, this.#origin);
  }

  runInThisContext(options) {
    return run(this.#body, options);
  }

  runInContext(context, options) {
    const bodies = (this.#bodiesByContext ??= new WeakMap());
    if (!bodies.has(checkContext(context))) bodies.set(context, native.compile(this.#source, { ...this.#origin, context }));
    return run(bodies.get(context), options);
  }

  runInNewContext(sandbox, options) {
    return this.runInContext(createContext(sandbox), options);
  }
}

function runOnce(code, context, options) {
  const origin = toOrigin(toOptions(options), 'evalmachine.<anonymous>');
  return run(native.compile(`${code}`, { ...origin, context }), options);
}

function compileFunction(code, params = [], options = {}) {
  validateString(code, 'code');
  validateArray(params, 'params');
  params.forEach((param, index) => validateString(param, `params[${index}]`));
  const { parsingContext: context, contextExtensions = [] } = toOptions(options);
  if (context !== undefined) checkContext(context, 'options.parsingContext');
  validateArray(contextExtensions, 'options.contextExtensions');

  const head = `function anonymous(${params.join(', ')}`;
  const source = `${head}) {\n${code.startsWith('#!') ? `//${code.slice(2)}` : code}\n}`;
  const origin = { ...toOrigin(options, ''), context, columnOffset: 0, parametersEnd: head.length };
  origin.lineOffset--;
  return compile(source, origin, options, (body) => {
    const unnamed = (made) => Object.defineProperty(made, 'name', { value: '' });
    if (contextExtensions.length === 0) return unnamed(body());
    const scopes = contextExtensions.map((_, index) => `with (this[${index}]) `).join('');
    const enclosing = native.compile(`(function () { ${scopes}return ${source} })`, { ...origin, parametersEnd: undefined });
    return unnamed(Reflect.apply(enclosing(), contextExtensions, []));
  });
}

module.exports = {
  Script,
  compileFunction,
  constants,
  createContext,
  createScript: (code, options) => new Script(code, options),
  isContext,
  runInContext: (code, context, options) => runOnce(code, checkContext(context), options),
  runInNewContext: (code, sandbox, options) => runOnce(code, createContext(sandbox), options),
  runInThisContext: (code, options) => runOnce(code, undefined, options),
};
