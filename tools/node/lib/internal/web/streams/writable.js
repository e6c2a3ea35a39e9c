const { kWebStatus } = require('internal/stream/status');
const { defineInterface, requireInternal, toDictionary } = require('internal/web/idl');
const { Sink, Writer } = require('internal/web/streams/sink');
const { algorithmsOf, attach, errors, implOf, invalidState, kImpl, publish, strategyOf } = require('internal/web/streams/support');

class WritableStream {
  constructor(underlyingSink = undefined, strategy = undefined) {
    const underlying = toDictionary(underlyingSink, 'sink');
    if (underlying.type !== undefined) throw errors().invalidArgValue('type', underlying.type, 'is invalid', RangeError);
    const algorithms = algorithmsOf(underlying, 'sink', ['start', 'write', 'close', 'abort']);
    attach(this, new Sink());
    this[kImpl].start(publish(WritableStreamDefaultController, this[kImpl]), algorithms, strategyOf(strategy, 1));
  }

  get locked() { return this[kImpl].writer !== undefined; }

  abort(reason = undefined) {
    return this.locked ? Promise.reject(invalidState('WritableStream is locked')) : this[kImpl].abort(reason);
  }

  close() {
    return this.locked ? Promise.reject(invalidState('WritableStream is locked')) : this[kImpl].close();
  }

  getWriter() {
    return new WritableStreamDefaultWriter(this);
  }

  [kWebStatus]() {
    const sink = this[kImpl];
    return { state: sink.state, closed: () => sink.closed.promise, fail: (error) => sink.fail(error) };
  }
}
defineInterface(WritableStream, (stream) => ({ locked: stream.locked, state: stream[kImpl].state }));

function unbound() {
  return invalidState('Writer is not bound to a WritableStream');
}

class WritableStreamDefaultWriter {
  constructor(stream) {
    attach(this, new Writer(implOf(stream, WritableStream, 'stream')));
  }

  get closed() { return this[kImpl].closed.promise; }
  get ready() { return this[kImpl].ready.promise; }

  get desiredSize() {
    if (this[kImpl].sink === undefined) throw unbound();
    return this[kImpl].sink.desiredSize;
  }

  abort(reason = undefined) {
    return this[kImpl].sink?.abort(reason) ?? Promise.reject(unbound());
  }

  close() {
    return this[kImpl].sink?.close() ?? Promise.reject(unbound());
  }

  write(chunk = undefined) {
    return this[kImpl].sink?.write(chunk) ?? Promise.reject(unbound());
  }

  releaseLock() {
    this[kImpl].release();
  }
}
defineInterface(WritableStreamDefaultWriter, []);

class WritableStreamDefaultController {
  constructor(key = undefined) {
    requireInternal(key);
  }

  get signal() { return this[kImpl].signal; }

  error(reason = undefined) {
    this[kImpl].fail(reason);
  }
}
defineInterface(WritableStreamDefaultController, []);

module.exports = { WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter };
