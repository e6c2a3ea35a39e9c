// The assertions about exceptions and rejections.

const { isDeepStrictEqual } = require('internal/assert/equal');
const { failure } = require('internal/assert/error');
const { invalidArgType, invalidArgValue, invalidReturnValue } = require('internal/errors');
const { validateFunction } = require('internal/validate');

function inspect(value) {
  return require('internal/inspect').inspect(value);
}

/** `[exception]`, or nothing if there is none. */
function outcomeOf(action) {
  validateFunction(action, 'fn');
  try {
    action();
    return [];
  } catch (exception) {
    return [exception];
  }
}

function asyncOutcomeOf(action) {
  const promise = typeof action === 'function' ? action() : action;
  if (typeof promise?.then === 'function' && typeof promise.catch === 'function') return promise.then(() => [], (reason) => [reason]);
  if (typeof action === 'function') throw invalidReturnValue('instance of Promise', 'promiseFn', promise);
  throw invalidArgType('promiseFn', ['Function', 'Promise'], action);
}

function isErrorClass(value) {
  return value === Error || Error.isPrototypeOf(value);
}

function functionMismatch(actual, expected) {
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  if (isErrorClass(expected)) {
    const isError = actual instanceof Error;
    const detail = isError && actual.message ? `\n\nError message:\n\n${actual.message}` : '';
    return `The error is expected to be an instance of "${expected.name}". Received "${isError ? actual.constructor.name : inspect(actual)}"${detail}`;
  }
  const verdict = expected.call({}, actual);
  if (verdict === true) return undefined;
  const detail = actual instanceof Error ? `\n\nCaught error:\n\n${actual}` : '';
  return `The ${expected.name && `"${expected.name}" `}validation function is expected to return "true". Received ${inspect(verdict)}${detail}`;
}

/** The properties of an exception that an expectation names. */
class Comparison {}

function propertyMismatch(actual, expected) {
  const { messageFor } = require('internal/assert/message');
  if (typeof actual !== 'object' || actual === null) return messageFor(actual, expected, 'deepStrictEqual');
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])];
  if (keys.length === 0) throw invalidArgValue('error', expected, 'may not be an empty object');
  const [found, wanted] = [new Comparison(), new Comparison()];
  for (const key of keys) {
    if (key in actual) found[key] = actual[key];
    const isMatch = expected[key] instanceof RegExp && typeof actual[key] === 'string' && actual[key].search(expected[key]) >= 0;
    wanted[key] = isMatch ? actual[key] : expected[key];
  }
  return isDeepStrictEqual(found, wanted) ? undefined : messageFor(found, wanted, 'deepStrictEqual');
}

/** Says how an exception differs from a class, a test, a pattern or an object, if it does. */
function mismatch(actual, expected) {
  if (typeof expected === 'function') return functionMismatch(actual, expected);
  if (!(expected instanceof RegExp)) return propertyMismatch(actual, expected);
  if (String(actual).search(expected) >= 0) return undefined;
  return `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(String(actual))}\n`;
}

function expectFailure(stackStartFn, outcome, ...rest) {
  const [expected, message] = typeof rest[0] === 'string' ? [undefined, rest[0]] : rest;
  if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw invalidArgType('error', ['Object', 'Error', 'Function', 'RegExp'], expected);
  }
  const details = { actual: outcome[0], expected, operator: stackStartFn.name, stackStartFn };
  if (outcome.length === 0) {
    const kind = stackStartFn === rejects ? 'rejection' : 'exception';
    throw failure(details, [`Missing expected ${kind}${expected?.name ? ` (${expected.name})` : ''}${message ? `: ${message}` : '.'}`]);
  }
  const difference = expected ? mismatch(outcome[0], expected) : undefined;
  if (difference !== undefined) throw failure(details, [message], difference);
}

function expectSuccess(stackStartFn, outcome, ...rest) {
  if (outcome.length === 0) return;
  const [[actual], [expected, message]] = [outcome, typeof rest[0] === 'string' ? [undefined, rest[0]] : rest];
  if (expected && mismatch(actual, expected) !== undefined) throw actual;
  const kind = stackStartFn === doesNotReject ? 'rejection' : 'exception';
  const text = `Got unwanted ${kind}${message ? `: ${message}` : '.'}\nActual message: "${actual?.message}"`;
  throw failure({ actual, expected, operator: stackStartFn.name, stackStartFn }, [text]);
}

function throws(action, ...rest) {
  expectFailure(throws, outcomeOf(action), ...rest);
}

function doesNotThrow(action, ...rest) {
  expectSuccess(doesNotThrow, outcomeOf(action), ...rest);
}

async function rejects(action, ...rest) {
  expectFailure(rejects, await asyncOutcomeOf(action), ...rest);
}

async function doesNotReject(action, ...rest) {
  expectSuccess(doesNotReject, await asyncOutcomeOf(action), ...rest);
}

module.exports = { doesNotReject, doesNotThrow, rejects, throws };
