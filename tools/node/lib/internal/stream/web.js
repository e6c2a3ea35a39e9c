// Node's streams to and from web streams.

const { Buffer, isAnyArrayBuffer } = require('internal/buffer/class');
const { nextTick } = require('internal/next_tick');
const { errors } = require('internal/stream/errors');
const { finished } = require('internal/stream/finished');
const status = require('internal/stream/status');
const { kImpl } = require('internal/web/streams/support');
const web = require('stream/web');

function same(error) {
  return error;
}

/** To a web stream, a stream that closes early has been aborted. */
function asWebError(error) {
  return error.code === 'ERR_STREAM_PREMATURE_CLOSE' ? new (errors().AbortError)(undefined, { cause: error }) : error;
}

function strategyFor(highWaterMark, isObjectMode) {
  return isObjectMode ? { highWaterMark } : { highWaterMark, size: (chunk) => chunk.byteLength ?? chunk.length };
}

function readableToWeb(stream, options, translate = same) {
  if (typeof stream?._readableState !== 'object') throw errors().invalidArgType('streamReadable', 'stream.Readable', stream);
  const isBytes = options?.type === 'bytes';
  const strategy = strategyFor(stream.readableHighWaterMark, isBytes || stream.readableObjectMode);
  return new web.ReadableStream({
    type: options?.type,
    start({ [kImpl]: controller }) {
      finished(stream, { writable: false }, (error) => {
        if (error) return void controller.fail(translate(asWebError(error)));
        controller.close();
        return void controller.request?.respond(0);
      });
      stream.pause().on('data', (chunk) => {
        controller.enqueue(chunk instanceof Buffer && !stream.readableObjectMode ? new Uint8Array(chunk) : chunk);
        if (controller.desiredSize <= 0) stream.pause();
      });
    },
    pull: () => void stream.resume(),
    cancel: (reason) => status.destroy(stream, reason),
  }, options?.strategy ?? strategy);
}

function writableToWeb(stream, translate = same) {
  if (!status.hasWritableSide(stream)) throw errors().invalidArgType('streamWritable', 'stream.Writable', stream);
  /** The resolvers of the write or the close that is under way. */
  let waiting;
  let isOver = false;
  const wait = () => (isOver ? undefined : (waiting = Promise.withResolvers()).promise);
  return new web.WritableStream({
    start(controller) {
      stream.on('drain', () => waiting?.resolve());
      finished(stream, { readable: false }, (failure) => {
        const error = failure && translate(asWebError(failure));
        isOver = true;
        waiting?.[error ? 'reject' : 'resolve'](error);
        controller.error(error ?? new (errors().AbortError)());
      });
    },
    write: (chunk) => stream.write(isAnyArrayBuffer(chunk) && !stream.writableObjectMode ? Buffer.from(chunk) : chunk) || wait(),
    close() {
      stream.end();
      return wait();
    },
    abort: (reason) => status.destroy(stream, reason),
  }, strategyFor(stream.writableHighWaterMark, stream.writableObjectMode));
}

/** Calls back in a tick of its own, so that what the callback throws is no rejection. */
function callBack(promise, callback) {
  promise.then(() => nextTick(callback), (error) => nextTick(callback, error));
}

/** A Node stream of the given class over a web readable, a web writable, or both. */
function fromWeb(Class, { readable, writable }, options) {
  const [reader, writer] = [readable?.getReader(), writable?.getWriter()];
  const stream = new Class({
    ...options,
    read() {
      reader.read().then(({ done, value }) => this.push(done ? null : value)).catch((error) => this.destroy(error));
    },
    write: (chunk, _encoding, callback) => callBack(writer.write(chunk), callback),
    final: (callback) => callBack(writer.close(), callback),
    destroy(error, callback) {
      const endings = [reader?.cancel(error ?? undefined), error ? writer?.abort(error) : writer?.close()];
      callBack(Promise.allSettled(endings), () => callback(error));
    },
  });
  for (const side of [reader, writer]) side?.closed.catch((error) => stream.destroy(error));
  return stream;
}

function checked(value, Class, name) {
  if (!(value instanceof Class)) throw errors().invalidArgType(name, Class.name, value);
  return value;
}

module.exports = {
  readableToWeb,
  writableToWeb,
  duplexToWeb: (stream) => ({ readable: readableToWeb(stream), writable: writableToWeb(stream) }),
  readableFromWeb: (stream, options) => fromWeb(require('stream').Readable, { readable: checked(stream, web.ReadableStream, 'readableStream') }, options),
  writableFromWeb: (stream, options) => fromWeb(require('stream').Writable, { writable: checked(stream, web.WritableStream, 'writableStream') }, options),
  duplexFromWeb: (pair, options) => fromWeb(require('stream').Duplex, {
    readable: checked(pair?.readable, web.ReadableStream, 'pair.readable'),
    writable: checked(pair?.writable, web.WritableStream, 'pair.writable'),
  }, { allowHalfOpen: false, ...options }),
};
