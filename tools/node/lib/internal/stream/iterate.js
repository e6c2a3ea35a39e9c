// Readable streams to and from iterators.

const { Buffer } = require('internal/buffer/class');
const { nextTick } = require('internal/next_tick');
const { errors, streamError } = require('internal/stream/errors');
const { Readable } = require('internal/stream/readable');
const { destroy, isIterable } = require('internal/stream/status');

/** The chunks of a stream. If the loop is left early, the stream is destroyed if `destroysOnReturn`. */
async function* iterate(source, destroysOnReturn) {
  const stream = typeof source.read === 'function' ? source : Readable.wrap(source, { objectMode: true });
  let wake;
  /** Undefined while the stream lasts, and then null or its error. */
  let outcome;
  const onReadable = () => wake?.();
  stream.on('readable', onReadable);
  const stopWatching = require('internal/stream/finished').finished(stream, { writable: false }, (error) => {
    outcome = error ?? null;
    wake?.();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (outcome) throw outcome;
      else if (outcome === null) return;
      else await new Promise((resolve) => (wake = resolve));
    }
  } finally {
    // A duplex stream that has been read to its end may still be written to.
    const isHalfOpen = outcome === null && stream.allowHalfOpen === true && stream.writable;
    if ((outcome || destroysOnReturn) && !isHalfOpen && (outcome === undefined || stream._readableState?.autoDestroy)) {
      destroy(stream, null);
    } else {
      stream.removeListener('readable', onReadable);
      stopWatching();
    }
  }
}

/** Ends an iterator early. A generator sees the stream's error where it has yielded. */
async function close(iterator, error) {
  if (error && typeof iterator.throw === 'function' && (await iterator.throw(error)).done) return;
  await iterator.return?.();
}

/** `Readable.from` */
function from(source, options) {
  const isOneChunk = typeof source === 'string' || source instanceof Buffer;
  if (!isIterable(source)) throw errors().invalidArgType('iterable', 'Iterable', source);
  const isAsync = typeof source[Symbol.asyncIterator] === 'function';
  const iterator = isAsync ? source[Symbol.asyncIterator]() : (isOneChunk ? [source] : source)[Symbol.iterator]();
  let isPulling = false;

  async function pull(stream) {
    isPulling = true;
    try {
      for (let hasRoom = true; hasRoom;) {
        const { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        const chunk = typeof value?.then === 'function' ? await value : value;
        if (chunk === null) throw streamError('ERR_STREAM_NULL_VALUES');
        hasRoom = stream.push(chunk);
      }
      isPulling = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  return new Readable({
    objectMode: true,
    highWaterMark: 1,
    ...options,
    read() {
      if (!isPulling) pull(this);
    },
    destroy(error, callback) {
      close(iterator, error).then(() => nextTick(callback, error), (failure) => nextTick(callback, failure || error));
    },
  });
}

module.exports = { from, iterate };
