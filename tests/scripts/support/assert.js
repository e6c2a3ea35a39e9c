'use strict';
// The assertions of the test scripts. Each fails by throwing.

function check(condition, message = 'check failed') {
  if (!condition) throw new Error(message);
}

function isPlain(value) {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || prototype === Object.prototype;
}

function show(value) {
  if (typeof value === 'string') return `'${value}'`;
  if (typeof value === 'bigint') return `${value}n`;
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (isPlain(value)) return `an object with the keys ${Object.keys(value)}`;
  return Object.is(value, -0) ? '-0' : String(value);
}

// Compares arrays and plain objects by their contents, and everything else by SameValue.
function same(actual, expected, path = 'value') {
  if (Object.is(actual, expected)) return;
  if (Array.isArray(actual) && Array.isArray(expected) && actual.length === expected.length) {
    for (let i = 0; i < expected.length; i++) same(actual[i], expected[i], `${path}[${i}]`);
    return;
  }
  if (isPlain(actual) && isPlain(expected)) {
    const keys = Object.keys(expected);
    if (Object.keys(actual).length === keys.length && keys.every((key) => key in actual)) {
      for (const key of keys) same(actual[key], expected[key], `${path}.${key}`);
      return;
    }
  }
  throw new Error(`${path} is ${show(actual)}, not ${show(expected)}`);
}

function throws(ErrorClass, action, messagePart = '') {
  try {
    action();
  } catch (error) {
    if (error instanceof ErrorClass && String(error.message).includes(messagePart)) return;
    throw new Error(`expected ${ErrorClass.name} with '${messagePart}', got ${show(error)}`);
  }
  throw new Error(`expected ${ErrorClass.name}, but nothing was thrown`);
}

module.exports = { check, same, throws };
