const { defineInterface, toDictionary } = require('internal/web/idl');
const { Source } = require('internal/web/streams/source');
const { Deferred, attach, errors, invalidState, kImpl } = require('internal/web/streams/support');
const { validateInteger, validateView } = require('internal/validate');

/** The inside of a reader: a lock on a source. */
class Reader {
  constructor(source, bringsBuffers = false) {
    if (source.reader !== undefined) throw invalidState('ReadableStream is locked');
    this.source = source;
    this.bringsBuffers = bringsBuffers;
    this.closed = source.settled(new Deferred());
    source.reader = this;
  }

  /** Gives `request` the next chunk, in `view` if there is one. */
  request(request, view, minimum) {
    const { source } = this;
    source.isDisturbed = true;
    if (source.state === 'errored') request.onError(source.storedError);
    else if (view !== undefined) source.controller.readInto(view, minimum, request);
    else if (source.state === 'closed') request.onClose();
    else source.controller.read(request);
  }

  read(view, minimum) {
    if (this.source === undefined) return Promise.reject(invalidState('The reader is not attached to a stream'));
    return new Promise((resolve, onError) => {
      const onChunk = (value) => resolve({ done: false, value });
      this.request({ onChunk, onClose: (value) => resolve({ done: true, value }), onError }, view, minimum);
    });
  }

  cancel(reason) {
    return this.source?.cancel(reason) ?? Promise.reject(invalidState('The reader is not attached to a stream'));
  }

  /** A reader that no script has seen needs no error made for its `closed`. */
  release(isPublic = false) {
    const { source } = this;
    if (source === undefined) return;
    this.source = source.reader = undefined;
    source.controller.release();
    if (isPublic) this.closed = this.closed.reject(invalidState('Reader released'));
    if (source.requests.length > 0) source.endRequests('onError', invalidState('Releasing reader'));
  }
}

function sourceOf(stream) {
  if (!(stream?.[kImpl] instanceof Source)) throw errors().invalidArgType('stream', 'ReadableStream', stream);
  return stream[kImpl];
}

class ReadableStreamDefaultReader {
  constructor(stream) {
    attach(this, new Reader(sourceOf(stream)));
  }

  read() {
    return this[kImpl].read();
  }
}

class ReadableStreamBYOBReader {
  constructor(stream) {
    if (!sourceOf(stream).controller.readInto) throw errors().invalidArgValue('stream', stream, 'must be a byte stream');
    attach(this, new Reader(stream[kImpl], true));
  }

  read(view, options = undefined) {
    return Promise.try(() => {
      validateView(view, 'view');
      if (view.byteLength === 0) throw invalidState('View or Viewed ArrayBuffer is zero-length or detached');
      const { min = 1 } = toDictionary(options, 'options');
      validateInteger(min, 'options.min', 1, view.length ?? view.byteLength);
      return this[kImpl].read(view, min);
    });
  }
}

for (const Class of [ReadableStreamDefaultReader, ReadableStreamBYOBReader]) {
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors({
    get closed() { return this[kImpl].closed.promise; },

    cancel(reason = undefined) {
      return this[kImpl].cancel(reason);
    },

    releaseLock() {
      this[kImpl].release(true);
    },
  }));
  defineInterface(Class, []);
}

module.exports = { ReadableStreamBYOBReader, ReadableStreamDefaultReader, Reader };
