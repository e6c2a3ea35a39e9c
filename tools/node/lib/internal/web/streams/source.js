// The inside of a ReadableStream, and what its two kinds of controller have in common.

const { Queue } = require('internal/queue');
const { Deferred, ignore } = require('internal/web/streams/support');

class Source {
  state = 'readable';
  storedError = undefined;
  isDisturbed = false;
  /** The inside of the reader that holds the lock. */
  reader = undefined;
  /** The reads that wait: `{ onChunk, onClose, onError }`. */
  requests = new Queue();
  controller = undefined;
  #closed = undefined;

  /** Settles as the stream does, whoever reads it. */
  get closed() {
    return (this.#closed ??= this.settled(new Deferred())).promise;
  }

  /** Settles a deferred if the stream is over. */
  settled(deferred) {
    if (this.state === 'readable') return deferred;
    return this.state === 'closed' ? deferred.resolve() : deferred.reject(this.storedError);
  }

  #conclude(state) {
    this.state = state;
    for (const deferred of [this.#closed, this.reader?.closed]) if (deferred) this.settled(deferred);
  }

  endRequests(how, argument) {
    const { requests } = this;
    this.requests = new Queue();
    for (const request of requests) request[how](argument);
  }

  /** Reads into a script's own buffer stay until the source has responded. */
  close() {
    this.#conclude('closed');
    if (!this.reader?.bringsBuffers) this.endRequests('onClose');
  }

  fail(error) {
    this.storedError = error;
    this.#conclude('errored');
    this.endRequests('onError', error);
  }

  cancel(reason) {
    this.isDisturbed = true;
    if (this.state === 'closed') return Promise.resolve();
    if (this.state === 'errored') return Promise.reject(this.storedError);
    this.close();
    this.endRequests('onClose');
    return this.controller.cancel(reason).then(ignore);
  }
}

/** A subclass has `queuedSize`, `clear()`, `read(request)` and `enqueue(chunk)`. */
class SourceController {
  isClosing = false;
  /** The object that the underlying source is given. */
  outside = undefined;
  #algorithms;
  #isStarted = false;
  #isPulling = false;
  #pullsAgain = false;

  constructor(source, algorithms, strategy) {
    this.source = source;
    this.strategy = strategy;
    this.#algorithms = algorithms;
    source.controller = this;
  }

  start() {
    const started = this.#algorithms.start(this.outside);
    new Promise((resolve) => resolve(started)).then(() => {
      this.#isStarted = true;
      this.pullIfNeeded();
    }, (error) => this.fail(error));
  }

  get isOpen() {
    return !this.isClosing && this.source.state === 'readable';
  }

  get desiredSize() {
    const { state } = this.source;
    return state === 'readable' ? this.strategy.highWaterMark - this.queuedSize : state === 'closed' ? 0 : null;
  }

  get wantsMore() {
    return this.isOpen && this.#isStarted && (this.source.requests.length > 0 || this.desiredSize > 0);
  }

  pullIfNeeded() {
    if (!this.wantsMore) return;
    this.#pullsAgain = this.#isPulling;
    if (this.#isPulling) return;
    this.#isPulling = true;
    this.#algorithms.pull(this.outside).then(() => {
      this.#isPulling = false;
      if (this.#pullsAgain) this.pullIfNeeded();
    }, (error) => this.fail(error));
  }

  /** Lets go of the underlying source. */
  #forget() {
    const algorithms = this.#algorithms;
    this.#algorithms = undefined;
    return algorithms;
  }

  finish() {
    this.#forget();
    this.source.close();
  }

  fail(error) {
    if (this.source.state !== 'readable') return;
    this.clear();
    this.#forget();
    this.source.fail(error);
  }

  cancel(reason) {
    this.clear();
    return this.#forget().cancel(reason);
  }

  release() {}
}

module.exports = { Source, SourceController };
