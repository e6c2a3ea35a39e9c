const { Buffer, asBuffer } = require('internal/buffer/class');
const { nextTick } = require('internal/next_tick');
const Stream = require('internal/stream/base');
const { errors, invalidChunk, streamError } = require('internal/stream/errors');
const lifecycle = require('internal/stream/lifecycle');
const { StreamState, checkedEncoding, defineGetters } = require('internal/stream/state');
const { failQueued, finishIfDone, ignore, onWritten, submit, writeQueued } = require('internal/stream/write_flow');

class WritableState extends StreamState {
  constructor(options, stream, isDuplex) {
    super(options, isDuplex && options?.writableObjectMode, isDuplex ? options?.writableHighWaterMark : undefined);
    this.decodeStrings = options?.decodeStrings !== false;
    /** False for a side that is switched off. */
    this.writable = undefined;
    /** The writes that wait for their turn, or null if none ever has. */
    this.queue = null;
    this.corked = 0;
    this.bufferProcessing = false;
    this.needDrain = false;
    /** The write that is under way: its size and its callback. */
    this.writing = false;
    this.writelen = 0;
    this.writecb = null;
    this.onwrite = onWritten.bind(stream);
    /** The latest writes that completed at once, and whose callback waits for the next tick. */
    this.completed = null;
    /** The callbacks that must be called before `finish`. */
    this.pendingcb = 0;
    this.endCallbacks = null;
    this.ending = false;
    this.finalCalled = false;
    this.prefinished = false;
    this.finished = false;
  }

  get bufferedRequestCount() {
    return this.queue?.length ?? 0;
  }

  getBuffer() {
    return [...(this.queue ?? [])];
  }
}

function addWritableSide(stream, options, isDuplex) {
  stream._writableState = new WritableState(options, stream, isDuplex);
  if (!options) return;
  if (typeof options.write === 'function') stream._write = options.write;
  if (typeof options.writev === 'function') stream._writev = options.writev;
  if (typeof options.final === 'function') stream._final = options.final;
}

function startWriting(stream) {
  writeQueued(stream, stream._writableState);
  finishIfDone(stream, stream._writableState, false);
}

function Writable(options) {
  if (!(this instanceof Writable)) return new Writable(options);
  Stream.call(this, options);
  addWritableSide(this, options, false);
  lifecycle.initialize(this, options, startWriting);
}
Object.setPrototypeOf(Writable.prototype, Stream.prototype);
Object.setPrototypeOf(Writable, Stream);

// A Duplex inherits from Readable, and is a Writable all the same.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(object) {
    return Function.prototype[Symbol.hasInstance].call(this, object) || (this === Writable && object?._writableState instanceof WritableState);
  },
});

/** Tells whether there is room for more, or gives the error of a stream that takes nothing. */
function write(stream, value, givenEncoding, callback) {
  const state = stream._writableState;
  if (value === null) throw streamError('ERR_STREAM_NULL_VALUES');
  let chunk = value;
  let encoding = givenEncoding;
  if (!state.objectMode) {
    if (encoding && encoding !== 'buffer') checkedEncoding(encoding);
    encoding ||= state.defaultEncoding;
    if (typeof value !== 'string' && !ArrayBuffer.isView(value)) throw invalidChunk(value);
    if (typeof value !== 'string' || state.decodeStrings) {
      chunk = typeof value === 'string' ? Buffer.from(value, encoding) : asBuffer(value);
      encoding = 'buffer';
    }
  }
  if (!state.ending && !state.destroyed) return submit(stream, state, chunk, encoding, callback);
  const error = state.ending ? streamError('ERR_STREAM_WRITE_AFTER_END') : streamError('ERR_STREAM_DESTROYED', 'write');
  nextTick(callback, error);
  lifecycle.errorOrDestroy(stream, error, true);
  return error;
}

function awaitFinish(state, callback) {
  if (state.errored) nextTick(callback, state.errored);
  else if (state.finished) nextTick(callback, streamError('ERR_STREAM_ALREADY_FINISHED', 'end'));
  else if (state.destroyed) nextTick(callback, streamError('ERR_STREAM_DESTROYED', 'end'));
  else (state.endCallbacks ??= []).push(callback);
}

/** What a Duplex has too. */
const methods = {
  _writev: null,

  _write(chunk, encoding, callback) {
    if (!this._writev) throw errors().notImplemented('_write()');
    this._writev([{ chunk, encoding }], callback);
  },

  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') return write(this, chunk, undefined, encoding) === true;
    return write(this, chunk, encoding, typeof callback === 'function' ? callback : ignore) === true;
  },

  /** `end([chunk[, encoding]][, callback])` */
  end(chunk, encoding, last) {
    const state = this._writableState;
    const callback = typeof chunk === 'function' ? chunk : typeof encoding === 'function' ? encoding : last;
    const hasChunk = chunk !== undefined && chunk !== null && typeof chunk !== 'function';
    const result = hasChunk && write(this, chunk, typeof encoding === 'function' ? undefined : encoding, ignore);
    if (state.corked > 0) {
      state.corked = 1;
      this.uncork();
    }
    if (typeof result !== 'boolean') {
      if (typeof callback === 'function') nextTick(callback, result);
      return this;
    }
    if (!state.ending && !state.errored && !state.destroyed) {
      state.ending = true;
      finishIfDone(this, state, true);
      state.ended = true;
    }
    if (typeof callback === 'function') awaitFinish(state, callback);
    return this;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    const state = this._writableState;
    if (state.corked > 0 && --state.corked === 0) writeQueued(this, state);
  },

  setDefaultEncoding(encoding) {
    this._writableState.defaultEncoding = checkedEncoding(typeof encoding === 'string' ? encoding.toLowerCase() : encoding);
    return this;
  },

  destroy(error, callback) {
    const state = this._writableState;
    if (!state.destroyed && (state.queue?.length > 0 || state.endCallbacks !== null)) nextTick(failQueued, state);
    return lifecycle.destroy.call(this, error, callback);
  },
};

const getters = {
  get writable() {
    const state = this._writableState;
    return Boolean(state) && state.writable !== false && !state.destroyed && !state.errored && !state.ending;
  },
  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  },
  get writableAborted() {
    const state = this._writableState;
    return state.writable !== false && (state.destroyed || state.errored !== null) && !state.finished;
  },
  get writableNeedDrain() {
    const state = this._writableState;
    return Boolean(state) && state.needDrain && !state.destroyed && !state.ending;
  },
  get writableBuffer() { return this._writableState?.getBuffer(); },
  get writableCorked() { return this._writableState?.corked ?? 0; },
  get writableEnded() { return this._writableState?.ending ?? false; },
  get writableFinished() { return this._writableState?.finished ?? false; },
  get writableHighWaterMark() { return this._writableState?.highWaterMark; },
  get writableLength() { return this._writableState?.length; },
  get writableObjectMode() { return this._writableState?.objectMode ?? false; },
};

/** Gives a prototype the writable side's methods and properties. */
function mixInWritable(prototype) {
  defineGetters(Object.assign(prototype, methods), getters);
}

Object.assign(Writable.prototype, lifecycle.methods, {
  pipe() {
    lifecycle.errorOrDestroy(this, streamError('ERR_STREAM_CANNOT_PIPE'));
  },
});
defineGetters(Writable.prototype, lifecycle.getters);
mixInWritable(Writable.prototype);

Object.assign(Writable, {
  WritableState,
  fromWeb: (stream, options) => require('internal/stream/web').writableFromWeb(stream, options),
  toWeb: (stream) => require('internal/stream/web').writableToWeb(stream),
});

module.exports = { Writable, addWritableSide, mixInWritable, startWriting };
