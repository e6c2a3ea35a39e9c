// The inside of a WritableStream and of its controller, and that of a writer.

const { Queue } = require('internal/queue');
const { Deferred, SizedQueue, invalidState } = require('internal/web/streams/support');

/** What stands in the queue for a request to close. */
const CLOSE = Symbol('close');

class Sink {
  /** `writable`, then `closed`, or `erroring` while the underlying sink is busy and then `errored`. */
  state = 'writable';
  storedError = undefined;
  writer = undefined;
  isFull = false;
  closed = new Deferred();
  /** The resolvers of `close()`, until that has settled. */
  closing = undefined;
  #queue = new SizedQueue();
  /** The resolvers of each write, of which the first may be under way. */
  #writes = new Queue();
  #aborting = undefined;
  #abortController = undefined;
  /** The underlying sink is starting, writing or closing. */
  #isBusy = true;
  #algorithms;
  #strategy;
  #controller;

  start(controller, algorithms, strategy) {
    [this.#controller, this.#algorithms, this.#strategy] = [controller, algorithms, strategy];
    this.#reviewRoom();
    const started = algorithms.start(controller);
    this.#await(new Promise((resolve) => resolve(started)), () => {}, () => {});
  }

  get #signalController() {
    return (this.#abortController ??= new (require('internal/web/abort').AbortController)());
  }

  get signal() { return this.#signalController.signal; }

  get desiredSize() {
    return this.state === 'writable' ? this.#strategy.highWaterMark - this.#queue.size : this.state === 'closed' ? 0 : null;
  }

  #reviewRoom() {
    if (this.state !== 'writable' || this.closing !== undefined) return;
    const isFull = this.desiredSize <= 0;
    if (this.writer !== undefined && isFull !== this.isFull) this.writer.ready = isFull ? new Deferred() : this.writer.ready.resolve();
    this.isFull = isFull;
  }

  #await(promise, onSuccess, onFailure) {
    this.#isBusy = true;
    promise.then(() => {
      this.#isBusy = false;
      onSuccess();
      this.#advance();
    }, (error) => {
      this.#isBusy = false;
      onFailure(error);
      if (this.state === 'writable') this.fail(error);
      else this.#advance();
    });
  }

  #advance() {
    if (this.#isBusy) return;
    if (this.state === 'erroring') return void this.#finishErroring();
    if (this.state !== 'writable' || this.#queue.isEmpty) return;
    this.#isBusy = true;
    if (this.#queue.first() === CLOSE) return void this.#runClose();
    this.#await(this.#algorithms.write(this.#queue.first(), this.#controller), () => {
      this.#writes.shift().resolve();
      this.#queue.shift();
      this.#reviewRoom();
    }, (error) => this.#writes.shift().reject(error));
  }

  /** A close that is under way wins against an abort. */
  #runClose() {
    this.#queue.shift();
    const settle = (how, value) => {
      this.closing[how](value);
      this.#aborting?.[how](value);
      this.closing = this.#aborting = undefined;
    };
    this.#await(this.#algorithms.close(), () => {
      settle('resolve');
      [this.state, this.storedError, this.#algorithms] = ['closed', undefined, undefined];
      this.writer?.closed.resolve();
      this.closed.resolve();
    }, (error) => settle('reject', error));
  }

  fail(error) {
    if (this.state !== 'writable') return;
    [this.state, this.storedError] = ['erroring', error];
    if (this.writer !== undefined) this.writer.ready = this.writer.ready.reject(error);
    this.#advance();
  }

  #finishErroring() {
    const [error, aborting, { abort }] = [this.storedError, this.#aborting, this.#algorithms];
    [this.state, this.#aborting, this.#algorithms] = ['errored', undefined, undefined];
    this.#queue.clear();
    while (this.#writes.length > 0) this.#writes.shift().reject(error);
    const conclude = () => {
      this.closing?.reject(error);
      this.closing = undefined;
      this.writer?.closed.reject(error);
      this.closed.reject(error);
    };
    if (aborting?.isCause) return void abort(error).then(aborting.resolve, aborting.reject).then(conclude);
    aborting?.reject(error);
    return void conclude();
  }

  abort(reason) {
    const isOver = () => this.state === 'closed' || this.state === 'errored';
    if (!isOver()) this.#signalController.abort(reason);
    if (isOver()) return Promise.resolve();
    const { promise } = (this.#aborting ??= { ...Promise.withResolvers(), isCause: this.state === 'writable' });
    this.fail(reason);
    return promise;
  }

  close() {
    if (this.closing !== undefined || this.state === 'closed' || this.state === 'errored') {
      return Promise.reject(invalidState(this.closing === undefined ? 'WritableStream is closed' : 'Failure to close WritableStream'));
    }
    const { promise } = (this.closing = Promise.withResolvers());
    if (this.isFull && this.state === 'writable') this.writer?.ready.resolve();
    this.#queue.push(CLOSE, 0);
    this.#advance();
    return promise;
  }

  write(chunk) {
    if (this.state === 'writable' && this.closing === undefined) {
      const { size } = this.#strategy;
      try {
        this.#queue.push(chunk, size(chunk));
      } catch (error) {
        this.fail(error);
      }
    }
    if (this.state === 'closed' || (this.closing !== undefined && this.state !== 'errored')) return Promise.reject(invalidState('WritableStream is closed'));
    if (this.state !== 'writable') return Promise.reject(this.storedError);
    const write = Promise.withResolvers();
    this.#writes.push(write);
    this.#reviewRoom();
    this.#advance();
    return write.promise;
  }
}

class Writer {
  ready = new Deferred();
  closed = new Deferred();

  constructor(sink) {
    if (sink.writer !== undefined) throw invalidState('WritableStream is locked');
    this.sink = sink;
    sink.writer = this;
    if (sink.state.startsWith('error')) this.ready.reject(sink.storedError);
    else if (sink.state === 'closed' || !sink.isFull || sink.closing !== undefined) this.ready.resolve();
    if (sink.state === 'errored') this.closed.reject(sink.storedError);
    else if (sink.state === 'closed') this.closed.resolve();
  }

  release() {
    if (this.sink === undefined) return;
    const error = invalidState('Writer has been released');
    this.ready = this.ready.reject(error);
    this.closed = this.closed.reject(error);
    this.sink = this.sink.writer = undefined;
  }
}

module.exports = { Sink, Writer };
