// The functions of `util` that wrap or link other functions.

const { validateFunction, validateString } = require('internal/validate');

const CUSTOM_PROMISIFY = Symbol.for('nodejs.util.promisify.custom');
/** The codes of the deprecations that have been reported. */
const reported = new Set();

function inherits(constructor, parent) {
  const refuse = (name, expected, value) => require('internal/errors').invalidArgType(name, expected, value);
  if (constructor === undefined || constructor === null) throw refuse('ctor', 'Function', constructor);
  if (parent === undefined || parent === null) throw refuse('superCtor', 'Function', parent);
  if (parent.prototype === undefined) throw refuse('superCtor.prototype', 'Object', parent.prototype);
  Object.defineProperty(constructor, 'super_', { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(constructor.prototype, parent.prototype);
}

function markPromisified(promisified) {
  return Object.defineProperty(promisified, CUSTOM_PROMISIFY, { value: promisified, configurable: true });
}

function promisify(original) {
  validateFunction(original, 'original');
  const custom = original[CUSTOM_PROMISIFY];
  if (custom) {
    validateFunction(custom, 'util.promisify.custom');
    return markPromisified(custom);
  }
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (error, value) => (error ? reject(error) : resolve(value)));
    });
  }
  Object.setPrototypeOf(markPromisified(promisified), Object.getPrototypeOf(original));
  return Object.defineProperties(promisified, Object.getOwnPropertyDescriptors(original));
}
promisify.custom = CUSTOM_PROMISIFY;

/** A callback tells failure by a truthy error. */
function truthy(reason) {
  if (reason) return reason;
  const error = require('internal/errors').codedError(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value');
  return Object.assign(error, { reason });
}

function callbackify(original) {
  validateFunction(original, 'original');
  function callbackified(...args) {
    const callback = args.pop();
    validateFunction(callback, 'last argument');
    const reply = (...results) => require('process').nextTick(() => callback.apply(this, results));
    original.apply(this, args).then((value) => reply(null, value), (reason) => reply(truthy(reason)));
  }
  const descriptors = Object.getOwnPropertyDescriptors(original);
  if (typeof descriptors.length?.value === 'number') descriptors.length.value++;
  if (typeof descriptors.name?.value === 'string') descriptors.name.value += 'Callbackified';
  return Object.defineProperties(callbackified, descriptors);
}

function deprecate(original, message, code) {
  if (code !== undefined) validateString(code, 'code');
  let hasWarned = false;
  function deprecated(...args) {
    if (!hasWarned && !reported.has(code)) {
      if (code !== undefined) reported.add(code);
      require('process').emitWarning(message, { type: 'DeprecationWarning', code, ctor: deprecated });
    }
    hasWarned = true;
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  Object.defineProperty(deprecated, 'length', { value: original.length });
  return Object.setPrototypeOf(deprecated, original);
}

/** Whether `NODE_DEBUG`, a list of names with wildcards, has the section. */
function isDebugged(section) {
  const patterns = (require('process').env.NODE_DEBUG ?? '').split(/[\s,]+/).filter(Boolean);
  const toRegExp = (pattern) => new RegExp(`^${pattern.split('*').map(RegExp.escape).join('.*')}$`, 'i');
  return patterns.some((pattern) => toRegExp(pattern).test(section));
}

function debuglog(section, onFirstUse) {
  let isEnabled;
  const enabled = () => (isEnabled ??= isDebugged(section));
  const withEnabled = (logger) => Object.defineProperty(logger, 'enabled', { get: enabled, enumerable: true, configurable: true });
  const log = withEnabled((...values) => {
    if (!enabled()) return;
    const { pid, stderr } = require('process');
    stderr.write(`${section.toUpperCase()} ${pid}: ${require('internal/format').formatAll(values)}\n`);
  });
  let pending = onFirstUse;
  return withEnabled((...values) => {
    const callback = pending;
    pending = undefined;
    if (typeof callback === 'function') callback(log);
    log(...values);
  });
}

module.exports = { callbackify, debuglog, deprecate, inherits, promisify };
