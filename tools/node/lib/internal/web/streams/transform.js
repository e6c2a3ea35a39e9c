const { defineInterface, requireInternal, toDictionary } = require('internal/web/idl');
const { requireOpen } = require('internal/web/streams/default_controller');
const { ReadableStream } = require('internal/web/streams/readable');
const { Deferred, algorithmsOf, errors, invalidState, kImpl, publish, strategyOf } = require('internal/web/streams/support');
const { WritableStream } = require('internal/web/streams/writable');

/** What joins the two sides. */
class Coupling {
  controller = publish(TransformStreamDefaultController, this);
  /** Pending while the readable side wants nothing. */
  #demand = new Deferred();
  /** The outcome of `flush` or `cancel`, of which only the first runs. */
  #ending = undefined;
  #algorithms;

  constructor(algorithms, writableStrategy, readableStrategy) {
    const started = Promise.withResolvers();
    const start = () => started.promise;
    this.#algorithms = algorithms;
    this.writable = new WritableStream({
      start,
      write: (chunk) => this.#write(chunk),
      close: () => this.#endWriting(() => algorithms.flush(this.controller), () => this.output.close()),
      abort: (reason) => this.#endWriting(() => algorithms.cancel(reason), () => this.output.fail(reason)),
    }, strategyOf(writableStrategy, 1));
    this.readable = new ReadableStream({
      start,
      pull: () => void this.#demand.resolve(),
      cancel: (reason) => this.#endReading(reason),
    }, strategyOf(readableStrategy, 0));
    started.resolve(algorithms.start(this.controller));
  }

  get output() { return this.readable[kImpl].controller; }

  async #write(chunk) {
    const sink = this.writable[kImpl];
    if (this.#demand.isPending) await this.#demand.promise;
    if (sink.state === 'erroring') throw sink.storedError;
    try {
      await this.#algorithms.transform(chunk, this.controller);
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  #endWriting(action, conclude) {
    return (this.#ending ??= action().then(() => {
      if (this.output.source.state === 'errored') throw this.output.source.storedError;
      conclude();
    }, (error) => {
      this.output.fail(error);
      throw error;
    }));
  }

  #endReading(reason) {
    const sink = this.writable[kImpl];
    return (this.#ending ??= this.#algorithms.cancel(reason).then(() => {
      if (sink.state === 'errored') throw sink.storedError;
      this.failInput(reason);
    }, (error) => {
      this.failInput(error);
      throw error;
    }));
  }

  enqueue(chunk) {
    const output = requireOpen(this.output.outside);
    try {
      output.enqueue(chunk);
    } catch (error) {
      this.failInput(error);
      throw error;
    }
    if (!output.wantsMore && !this.#demand.isPending) this.#demand = new Deferred();
  }

  failInput(error) {
    this.writable[kImpl].fail(error);
    this.#demand.resolve();
  }

  fail(error) {
    this.output.fail(error);
    this.failInput(error);
  }
}

class TransformStreamDefaultController {
  constructor(key = undefined) {
    requireInternal(key);
  }

  get desiredSize() { return this[kImpl].output.desiredSize; }

  enqueue(chunk = undefined) {
    this[kImpl].enqueue(chunk);
  }

  error(reason = undefined) {
    this[kImpl].fail(reason);
  }

  terminate() {
    this[kImpl].output.close();
    this[kImpl].failInput(invalidState('TransformStream has been terminated'));
  }
}
defineInterface(TransformStreamDefaultController, []);

class TransformStream {
  #coupling;

  constructor(transformer = undefined, writableStrategy = undefined, readableStrategy = undefined) {
    const underlying = toDictionary(transformer, 'transformer');
    for (const key of ['readableType', 'writableType']) {
      if (underlying[key] !== undefined) throw errors().invalidArgValue(`transformer.${key}`, underlying[key], 'is invalid', RangeError);
    }
    const algorithms = algorithmsOf(underlying, 'transformer', ['start', 'transform', 'flush', 'cancel']);
    if (underlying.transform === undefined) algorithms.transform = (chunk, controller) => controller.enqueue(chunk);
    this.#coupling = new Coupling(algorithms, writableStrategy, readableStrategy);
  }

  get readable() { return this.#coupling.readable; }
  get writable() { return this.#coupling.writable; }
}
defineInterface(TransformStream, ['readable', 'writable']);

module.exports = { TransformStream, TransformStreamDefaultController };
