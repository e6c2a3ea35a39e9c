// Checks of arguments, which throw Node's errors. The errors load only when a check fails.

function errors() {
  return require('internal/errors');
}

function validateString(value, name) {
  if (typeof value !== 'string') throw errors().invalidArgType(name, 'string', value);
}

function validateBoolean(value, name) {
  if (typeof value !== 'boolean') throw errors().invalidArgType(name, 'boolean', value);
}

function validateFunction(value, name) {
  if (typeof value !== 'function') throw errors().invalidArgType(name, 'function', value);
}

/** Refuses null, arrays and functions too. */
function validateObject(value, name) {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw errors().invalidArgType(name, 'object', value);
  }
}

function validateArray(value, name) {
  if (!Array.isArray(value)) throw errors().invalidArgType(name, 'Array', value);
}

/** NaN passes only if there are no bounds. */
function validateNumber(value, name, min, max) {
  if (typeof value !== 'number') throw errors().invalidArgType(name, 'number', value);
  if ((min !== undefined && !(value >= min)) || (max !== undefined && !(value <= max))) {
    const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
    throw errors().outOfRange(name, bounds.filter(Boolean).join(' && '), value);
  }
}

function validateInteger(value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  if (typeof value !== 'number') throw errors().invalidArgType(name, 'number', value);
  if (!Number.isInteger(value)) throw errors().outOfRange(name, 'an integer', value);
  if (value < min || value > max) throw errors().outOfRange(name, `>= ${min} && <= ${max}`, value);
}

function validateInt32(value, name, min = -(2 ** 31), max = 2 ** 31 - 1) {
  validateInteger(value, name, min, max);
}

function validateUint32(value, name) {
  validateInteger(value, name, 0, 2 ** 32 - 1);
}

function validateOneOf(value, name, choices) {
  if (choices.includes(value)) return;
  const list = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : String(choice)));
  throw errors().invalidArgValue(name, value, `must be one of: ${list.join(', ')}`);
}

/** Accepts any typed array or DataView. */
function validateView(value, name) {
  if (!ArrayBuffer.isView(value)) throw errors().invalidArgType(name, ['Buffer', 'TypedArray', 'DataView'], value);
}

/** Accepts undefined, and signals of other implementations. */
function validateAbortSignal(value, name) {
  if (value !== undefined && (typeof value !== 'object' || value === null || !('aborted' in value))) {
    throw errors().invalidArgType(name, 'AbortSignal', value);
  }
}

module.exports = {
  validateAbortSignal,
  validateArray,
  validateBoolean,
  validateFunction,
  validateInt32,
  validateInteger,
  validateNumber,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
  validateView,
};
