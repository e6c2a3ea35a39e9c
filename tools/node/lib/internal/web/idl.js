// What Web IDL asks of every interface.

const INSPECT = Symbol.for('nodejs.util.inspect.custom');
/** The argument with which the library makes an object whose constructor scripts may not call. */
const kInternal = Symbol('internal');

/**
 * Makes a class's members enumerable, and names its instances. `inspect` shows these getters, or
 * the fields that this function gives.
 */
function defineInterface(Class, shown = undefined) {
  const { prototype } = Class;
  for (const [holder, skipped] of [[prototype, ['constructor']], [Class, ['length', 'name', 'prototype']]]) {
    for (const key of Object.getOwnPropertyNames(holder)) {
      if (!skipped.includes(key)) Object.defineProperty(holder, key, { enumerable: true });
    }
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
  if (shown === undefined) return;
  function inspect(depth, options) {
    const fields = Array.isArray(shown) ? Object.fromEntries(shown.map((key) => [key, this[key]])) : shown(this);
    return require('internal/inspect').inspectAs(this, fields, depth, options);
  }
  Object.defineProperty(prototype, INSPECT, { value: inspect, writable: true, configurable: true });
}

/** Gives a class and its instances numbers that cannot be changed. */
function defineConstants(Class, constants) {
  for (const [name, value] of Object.entries(constants)) {
    for (const holder of [Class, Class.prototype]) Object.defineProperty(holder, name, { value, enumerable: true });
  }
}

/**
 * Gives a class the methods of `iterable<K, V>`. `pairsOf` gives an instance's present pairs, and is
 * asked at each step, so that an iterator sees changes.
 */
function definePairIteration(Class, pairsOf) {
  function* walk(object, pick) {
    for (let index = 0, pair; (pair = pairsOf(object)[index]) !== undefined; index++) yield pick(pair);
  }
  Object.defineProperty(walk.prototype, Symbol.toStringTag, { value: `${Class.name} Iterator`, configurable: true });
  Object.assign(Class.prototype, {
    entries() {
      return walk(this, (pair) => [pair[0], pair[1]]);
    },
    keys() {
      return walk(this, (pair) => pair[0]);
    },
    values() {
      return walk(this, (pair) => pair[1]);
    },
    forEach(callback, receiver = undefined) {
      require('internal/validate').validateFunction(callback, 'callback');
      for (const [name, value] of walk(this, (pair) => pair)) callback.call(receiver, value, name, this);
    },
  });
  Object.defineProperty(Class.prototype, Symbol.iterator, { value: Class.prototype.entries, writable: true, configurable: true });
}

function requireArguments(count, ...names) {
  if (count < names.length) throw require('internal/errors').missingArgs(...names);
}

function requireInternal(key) {
  if (key !== kInternal) throw require('internal/errors').illegalConstructor();
}

function toUsvString(value) {
  return `${value}`.toWellFormed();
}

/** A dictionary, for which null and undefined stand too. */
function toDictionary(value, name) {
  if (value === undefined || value === null) return {};
  if (typeof value !== 'object' && typeof value !== 'function') throw require('internal/errors').invalidArgType(name, 'object', value);
  return value;
}

function domException(message, name) {
  const { DOMException } = require('internal/web/dom_exception');
  const exception = new DOMException(message, name);
  Error.captureStackTrace(exception, domException);
  return exception;
}

module.exports = {
  INSPECT, defineConstants, defineInterface, definePairIteration, domException, kInternal, requireArguments,
  requireInternal, toDictionary, toUsvString,
};
