// Errors with Node's codes and messages. Each function returns its error for the caller to throw.
// An error that only one module raises is made there, with `codedError`.

const PRIMITIVE_TYPES = new Set([
  'string', 'function', 'number', 'object', 'Function', 'Object', 'boolean', 'bigint', 'symbol',
]);

function inspect(value, options) {
  return require('internal/inspect').inspect(value, options);
}

function toString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

function defineHidden(object, key, value) {
  Object.defineProperty(object, key, { value, writable: true, enumerable: false, configurable: true });
}

/** An instance of `Base` whose stack starts `Base [code]: message`, above the call of `maker`. */
function codedError(Base, code, message, maker = codedError) {
  const error = new Base(message);
  defineHidden(error, 'name', `${Base.name} [${code}]`);
  Error.captureStackTrace(error, maker);
  void error.stack; // The first read fixes the text.
  delete error.name;
  defineHidden(error, 'toString', toString);
  error.code = code;
  return error;
}

function joinAlternatives(words, conjunction = 'or') {
  if (words.length < 3) return words.join(` ${conjunction} `);
  return `${words.slice(0, -1).join(', ')}, ${conjunction} ${words.at(-1)}`;
}

/** How a message names a value of the wrong type. */
function describeType(value) {
  if (value === null || value === undefined) return String(value);
  switch (typeof value) {
    case 'function':
      return `function ${value.name}`;
    case 'object':
      return value.constructor?.name === undefined
        ? inspect(value, { depth: -1 })
        : `an instance of ${value.constructor.name}`;
    case 'string': {
      const text = value.length > 28 ? `${value.slice(0, 25)}...` : value;
      return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
    }
    default:
      return `type ${typeof value} (${inspect(value)})`;
  }
}

function describeExpected(expected) {
  const types = expected.filter((word) => PRIMITIVE_TYPES.has(word)).map((word) => word.toLowerCase());
  const classes = expected.filter((word) => !PRIMITIVE_TYPES.has(word) && /^([A-Z][a-z0-9]*)+$/.test(word));
  const others = expected.filter((word) => !PRIMITIVE_TYPES.has(word) && !classes.includes(word));
  if (classes.length > 0 && types.includes('object')) {
    types.splice(types.indexOf('object'), 1);
    classes.push('Object');
  }
  const phrases = [];
  if (types.length > 0) phrases.push(`${types.length > 1 ? 'one ' : ''}of type ${joinAlternatives(types)}`);
  if (classes.length > 0) phrases.push(`an instance of ${joinAlternatives(classes)}`);
  if (others.length > 1) phrases.push(`one of ${joinAlternatives(others)}`);
  else if (others.length > 0) phrases.push(others[0].toLowerCase() === others[0] ? others[0] : `an ${others[0]}`);
  return phrases.join(' or ');
}

function roleOf(name) {
  return name.includes('.') ? 'property' : 'argument';
}

/** `expected` is a type, a class name, or an array of them. */
function invalidArgType(name, expected, actual) {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const message = `The ${subject} must be ${describeExpected([expected].flat())}. Received ${describeType(actual)}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message, invalidArgType);
}

function invalidArgValue(name, value, reason = 'is invalid', Base = TypeError) {
  let shown = inspect(value);
  if (shown.length > 128) shown = `${shown.slice(0, 128)}...`;
  const message = `The ${roleOf(name)} '${name}' ${reason}. Received ${shown}`;
  return codedError(Base, 'ERR_INVALID_ARG_VALUE', message, invalidArgValue);
}

/** `range` completes "It must be …". */
function outOfRange(name, range, value) {
  const isLarge = (typeof value === 'bigint' || Number.isInteger(value)) && (value > 2 ** 32 || value < -(2 ** 32));
  const shown = isLarge
    ? String(value).replace(/\B(?=(\d{3})+$)/g, '_') + (typeof value === 'bigint' ? 'n' : '')
    : inspect(value);
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`;
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', message, outOfRange);
}

function missingArgs(...names) {
  const list = joinAlternatives(names.map((name) => `"${name}"`), 'and');
  const message = `The ${list} argument${names.length > 1 ? 's' : ''} must be specified`;
  return codedError(TypeError, 'ERR_MISSING_ARGS', message, missingArgs);
}

function invalidReturnValue(expected, name, value) {
  const message = `Expected ${expected} to be returned from the "${name}" function but got ${describeType(value)}.`;
  return codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', message, invalidReturnValue);
}

function invalidThis(type) {
  return codedError(TypeError, 'ERR_INVALID_THIS', `Value of "this" must be of type ${type}`, invalidThis);
}

function invalidState(detail, Base = Error) {
  return codedError(Base, 'ERR_INVALID_STATE', `Invalid state: ${detail}`, invalidState);
}

function illegalConstructor() {
  return codedError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor', illegalConstructor);
}

function notImplemented(method) {
  return codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', `The ${method} method is not implemented`, notImplemented);
}

function unknownEncoding(encoding) {
  const shown = typeof encoding === 'object' ? inspect(encoding) : String(encoding);
  return codedError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${shown}`, unknownEncoding);
}

/** For a feature of Node that Caroni lacks. */
function unsupported(feature) {
  return codedError(Error, 'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM', `Caroni does not support ${feature}`, unsupported);
}

class AbortError extends Error {
  constructor(message = 'The operation was aborted', options = undefined) {
    super(message, options);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

/** The error of an operation that `signal` has stopped. */
function abortedBy(signal) {
  return new AbortError(undefined, { cause: signal.reason });
}

module.exports = {
  AbortError,
  abortedBy,
  codedError,
  defineHidden,
  describeType,
  illegalConstructor,
  invalidArgType,
  invalidArgValue,
  invalidReturnValue,
  invalidState,
  invalidThis,
  missingArgs,
  notImplemented,
  outOfRange,
  unknownEncoding,
  unsupported,
};
