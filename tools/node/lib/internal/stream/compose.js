// Duplex streams that are made of other things.

const { nextTick } = require('internal/next_tick');
const { Duplex } = require('internal/stream/duplex');
const { errors } = require('internal/stream/errors');
const { finished } = require('internal/stream/finished');
const { from } = require('internal/stream/iterate');
const { runPipeline } = require('internal/stream/pipeline');
const status = require('internal/stream/status');
const { PassThrough } = require('internal/stream/transform');

/** A Duplex that writes to `input` and reads from `output`. It finishes once `completion` has too. */
function join(input, output, completion) {
  const duplex = new Duplex({
    writable: input !== undefined,
    readable: output !== undefined,
    writableObjectMode: input?.writableObjectMode,
    readableObjectMode: output?.readableObjectMode,
    write(chunk, encoding, callback) {
      if (input.write(chunk, encoding)) callback();
      else input.once('drain', callback);
    },
    final(callback) {
      if (completion) completion.then(() => nextTick(callback), (error) => nextTick(callback, error));
      else finished(input, { readable: false }, callback);
      input.end();
    },
    read() {
      output.resume();
    },
    destroy(error, callback) {
      const reason = error ?? (this.writableFinished && this.readableEnded ? null : new (errors().AbortError)());
      for (const part of [input, output]) status.destroy(part, reason);
      callback(reason);
    },
  });
  const fail = (error) => error && duplex.destroy(error);
  completion?.catch(fail);
  if (input) finished(input, { readable: false }, fail);
  if (output) {
    finished(output.pause(), { writable: false }, fail);
    output.on('data', (chunk) => duplex.push(chunk) || output.pause()).on('end', () => duplex.push(null));
  }
  return duplex;
}

/** The function takes what is written as an async iterable, and gives an iterable or a promise. */
function fromFunction(body, name) {
  const input = new PassThrough({ objectMode: true, highWaterMark: 1 });
  const controller = new (require('internal/web/abort').AbortController)();
  const result = body(input.iterator({ destroyOnReturn: false }), { signal: controller.signal });
  let duplex;
  if (status.isIterable(result)) {
    duplex = join(input, from(result));
  } else if (typeof result?.then === 'function') {
    duplex = join(input, undefined, Promise.resolve(result).then((value) => {
      if (value !== undefined && value !== null) throw errors().invalidReturnValue('nully', 'body', value);
      input.resume();
    }));
  } else {
    throw errors().invalidReturnValue('Iterable, AsyncIterable or AsyncFunction', name, result);
  }
  return duplex.once('close', () => controller.abort());
}

/** `Duplex.from` */
function toDuplex(body, name) {
  const [isReadable, isWritable] = [status.hasReadableSide(body), status.hasWritableSide(body)];
  if (isReadable && isWritable) return body;
  if (isReadable || isWritable) return isReadable ? join(undefined, body) : join(body, undefined);
  if (status.isWebReadable(body)) return join(undefined, require('internal/stream/web').readableFromWeb(body, { objectMode: true }));
  if (status.isWebWritable(body)) return join(require('internal/stream/web').writableFromWeb(body, { objectMode: true }), undefined);
  if (typeof body === 'function') return fromFunction(body, name);
  if (status.isIterable(body)) return join(undefined, from(body));
  if (typeof body?.stream === 'function') return toDuplex(body.stream(), name);
  if (typeof body?.then === 'function') {
    return toDuplex((async function* result() {
      const value = await body;
      if (value !== undefined && value !== null) yield value;
    })(), name);
  }
  if (typeof body?.readable === 'object' || typeof body?.writable === 'object') {
    const side = (part) => (!part ? undefined : status.isNodeStream(part) ? part : toDuplex(part, name));
    return join(side(body.writable), side(body.readable));
  }
  const expected = ['Blob', 'ReadableStream', 'WritableStream', 'Stream', 'Iterable', 'AsyncIterable', 'Function', '{ readable, writable } pair', 'Promise'];
  throw errors().invalidArgType(name, expected, body);
}

function compose(...parts) {
  if (parts.length === 0) throw errors().missingArgs('streams');
  if (parts.length === 1) return toDuplex(parts[0], 'streams[0]');
  const streams = parts.map((part, index) => {
    const name = `streams[${index}]`;
    const stream = status.isNodeStream(part) ? part : toDuplex(part, name);
    if (index < parts.length - 1 && !status.isReadable(stream)) throw errors().invalidArgValue(name, part, 'must be readable');
    if (index > 0 && !status.isWritable(stream)) throw errors().invalidArgValue(name, part, 'must be writable');
    return stream;
  });
  const [input, output] = [status.isWritable(streams[0]) ? streams[0] : undefined, status.isReadable(streams.at(-1)) ? streams.at(-1) : undefined];
  const completion = new Promise((resolve, reject) => runPipeline(streams, (error) => (error ? reject(error) : resolve())));
  const duplex = join(input, output, completion);
  if (!input && !output) completion.then(() => duplex.destroy(), () => {});
  return duplex;
}

/** Two streams, each of which reads what the other writes. */
function duplexPair(options) {
  /** The callback of each side's write, until the other side wants more. */
  const held = [];
  const sides = [0, 1].map((own) => new Duplex({
    ...options,
    read() {
      const callback = held[1 - own];
      held[1 - own] = undefined;
      callback?.();
    },
    write(chunk, _encoding, callback) {
      if (chunk.length === 0 && !this.writableObjectMode) return void nextTick(callback);
      held[own] = callback;
      sides[1 - own].push(chunk);
    },
    final(callback) {
      sides[1 - own].once('end', callback).push(null);
    },
  }));
  return sides;
}

module.exports = { compose, duplexPair, toDuplex };
