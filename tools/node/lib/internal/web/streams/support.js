// What the three kinds of web stream share.
//
// The Streams standard's internal slots and abstract operations are the fields and methods of
// classes that scripts never see. Each public object has one of those under `kImpl`.

const { Queue } = require('internal/queue');
const { kInternal, toDictionary } = require('internal/web/idl');
const { validateFunction } = require('internal/validate');

const kImpl = Symbol('impl');

function errors() {
  return require('internal/errors');
}

function ignore() {}

function invalidState(detail) {
  return errors().invalidState(detail, TypeError);
}

/** A promise whose rejection need not be handled. */
class Deferred {
  isPending = true;
  #resolve;
  #reject;

  constructor() {
    this.promise = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
  }

  resolve() {
    this.isPending = false;
    this.#resolve();
    return this;
  }

  /** Gives the deferred that is rejected: this one, unless it had settled. */
  reject(reason) {
    if (!this.isPending) return new Deferred().reject(reason);
    this.isPending = false;
    this.promise.catch(ignore);
    this.#reject(reason);
    return this;
  }
}

/** A queue that knows the total size of its chunks. */
class SizedQueue {
  #entries = new Queue();
  size = 0;

  get isEmpty() { return this.#entries.length === 0; }

  push(chunk, size) {
    if (!(Number(size) >= 0 && Number(size) < Infinity)) throw errors().invalidArgValue('size', Number(size), 'is invalid', RangeError);
    this.#entries.push({ chunk, size: Number(size) });
    this.size += Number(size);
  }

  first() {
    return this.#entries.first().chunk;
  }

  shift() {
    const { chunk, size } = this.#entries.shift();
    this.size = Math.max(this.size - size, 0);
    return chunk;
  }

  clear() {
    this.#entries.clear();
    this.size = 0;
  }
}

function strategyOf(strategy, defaultHighWaterMark) {
  const { highWaterMark = defaultHighWaterMark, size = () => 1 } = toDictionary(strategy, 'strategy');
  validateFunction(size, 'strategy.size');
  if (!(+highWaterMark >= 0)) throw errors().invalidArgValue('strategy.highWaterMark', highWaterMark, 'is invalid', RangeError);
  return { highWaterMark: +highWaterMark, size };
}

/** The methods of an underlying source, sink or transformer, bound to it. But for `start`, they give promises. */
function algorithmsOf(object, name, keys) {
  const algorithms = {};
  for (const key of keys) {
    const method = object[key] ?? ignore;
    validateFunction(method, `${name}.${key}`);
    algorithms[key] = key === 'start' ? method.bind(object) : (...args) => Promise.try(() => method.apply(object, args));
  }
  return algorithms;
}

function attach(object, impl) {
  return Object.defineProperty(object, kImpl, { value: impl });
}

/** A public object of a class whose constructor scripts may not call. */
function publish(Class, impl) {
  return attach(new Class(kInternal), impl);
}

function implOf(value, Class, name) {
  if (!(value instanceof Class)) throw errors().invalidArgType(name, Class.name, value);
  return value[kImpl];
}

module.exports = { Deferred, SizedQueue, algorithmsOf, attach, errors, ignore, implOf, invalidState, kImpl, publish, strategyOf };
