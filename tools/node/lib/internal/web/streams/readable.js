const { kWebStatus } = require('internal/stream/status');
const { defineInterface, toDictionary } = require('internal/web/idl');
const { ValueController } = require('internal/web/streams/default_controller');
const { ReadableStreamBYOBReader, ReadableStreamDefaultReader, Reader } = require('internal/web/streams/readers');
const { Source } = require('internal/web/streams/source');
const { algorithmsOf, attach, errors, ignore, implOf, invalidState, kImpl, strategyOf } = require('internal/web/streams/support');
const { validateAbortSignal, validateInteger } = require('internal/validate');

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype));

function newController(source, underlying, strategy) {
  const algorithms = algorithmsOf(underlying, 'source', ['start', 'pull', 'cancel']);
  const { type, autoAllocateChunkSize } = underlying;
  if (type === undefined) return new ValueController(source, algorithms, strategyOf(strategy, 1));
  if (`${type}` !== 'bytes') throw errors().invalidArgValue('source.type', type);
  if (strategy?.size !== undefined) throw errors().invalidArgValue('strategy.size', strategy.size, 'is invalid', RangeError);
  if (autoAllocateChunkSize !== undefined) validateInteger(autoAllocateChunkSize, 'source.autoAllocateChunkSize', 1);
  const { ByteController } = require('internal/web/streams/byte_controller');
  return new ByteController(source, algorithms, strategyOf(strategy, 0), autoAllocateChunkSize);
}

function pipe(readable, writable, name, options) {
  const sink = implOf(writable, require('internal/web/streams/writable').WritableStream, name);
  const { preventAbort, preventCancel, preventClose, signal } = toDictionary(options, 'options');
  validateAbortSignal(signal, 'options.signal');
  if (readable.locked) throw invalidState('The ReadableStream is locked');
  if (writable.locked) throw invalidState('The WritableStream is locked');
  return require('internal/web/streams/pipe').pipeTo(readable[kImpl], sink, { preventAbort, preventCancel, preventClose, signal });
}

/** Each call waits for those before it. */
function iterate(reader, preventsCancel) {
  let latest = Promise.resolve();
  const inTurn = (action) => (latest = latest.then(action, action));
  return {
    __proto__: AsyncIteratorPrototype,
    next: () => inTurn(async () => {
      let step;
      try {
        return (step = reader.source === undefined ? { done: true, value: undefined } : await reader.read());
      } finally {
        if (step?.done !== false) reader.release();
      }
    }),
    return: (value) => inTurn(async () => {
      const canceled = preventsCancel ? undefined : reader.source?.cancel(value);
      reader.release();
      await canceled;
      return { done: true, value };
    }),
  };
}

class ReadableStream {
  constructor(underlyingSource = undefined, strategy = undefined) {
    attach(this, new Source());
    newController(this[kImpl], toDictionary(underlyingSource, 'source'), strategy).start();
  }

  static from(iterable) {
    const isAsync = typeof iterable?.[Symbol.asyncIterator] === 'function';
    if (!isAsync && typeof iterable?.[Symbol.iterator] !== 'function') {
      throw errors().codedError(TypeError, 'ERR_ARG_NOT_ITERABLE', `${String(iterable)} must be iterable`);
    }
    const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
    return new ReadableStream({
      async pull(controller) {
        const { done, value } = await iterator.next();
        if (done) controller[kImpl].close();
        else controller[kImpl].enqueue(isAsync ? value : await value);
      },
      cancel: (reason) => iterator.return?.(reason),
    }, { highWaterMark: 0 });
  }

  get locked() { return this[kImpl].reader !== undefined; }

  cancel(reason = undefined) {
    return this.locked ? Promise.reject(invalidState('ReadableStream is locked')) : this[kImpl].cancel(reason);
  }

  getReader(options = undefined) {
    const { mode } = toDictionary(options, 'options');
    if (mode !== undefined && `${mode}` !== 'byob') throw errors().invalidArgValue('options.mode', mode);
    return mode === undefined ? new ReadableStreamDefaultReader(this) : new ReadableStreamBYOBReader(this);
  }

  pipeThrough(transform, options = undefined) {
    const readable = transform?.readable;
    implOf(readable, ReadableStream, 'transform.readable');
    pipe(this, transform.writable, 'transform.writable', options).catch(ignore);
    return readable;
  }

  pipeTo(destination, options = undefined) {
    return Promise.try(pipe, this, destination, 'destination', options);
  }

  tee() {
    return require('internal/web/streams/tee').tee(this[kImpl]);
  }

  values(options = undefined) {
    const { preventCancel } = toDictionary(options, 'options');
    return iterate(new Reader(this[kImpl]), preventCancel);
  }

  [Symbol.asyncIterator](options) {
    return this.values(options);
  }

  [kWebStatus]() {
    const source = this[kImpl];
    return { state: source.state, isDisturbed: source.isDisturbed, closed: () => source.closed, fail: (error) => source.controller.fail(error) };
  }
}
defineInterface(ReadableStream, (stream) => ({
  locked: stream.locked,
  state: stream[kImpl].state,
  supportsBYOB: 'readInto' in stream[kImpl].controller,
}));

module.exports = { ReadableStream };
