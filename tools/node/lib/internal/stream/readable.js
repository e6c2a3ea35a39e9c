const { forwardLazily } = require('internal/lazy');
const { nextTick } = require('internal/next_tick');
const { Queue } = require('internal/queue');
const Stream = require('internal/stream/base');
const { errors } = require('internal/stream/errors');
const lifecycle = require('internal/stream/lifecycle');
const { add, announce, flow, read, readAhead } = require('internal/stream/read_flow');
const { StreamState, defineGetters } = require('internal/stream/state');

const NO_PIPES = Object.freeze([]);

class ReadableState extends StreamState {
  constructor(options, _stream, isDuplex) {
    super(options, isDuplex && options?.readableObjectMode, isDuplex ? options?.readableHighWaterMark : undefined);
    this.buffer = new Queue();
    /** The array is replaced, never changed. */
    this.pipes = NO_PIPES;
    /** The set of the destinations that are full, or null. */
    this.awaitDrainWriters = null;
    /** Null until something consumes the stream or pauses it. */
    this.flowing = null;
    this.paused = false;
    /** False for a side that is switched off. */
    this.readable = undefined;
    /** `_read` has been called, and has not yet pushed. */
    this.reading = false;
    this.readingMore = false;
    this.resumeScheduled = false;
    this.readableListening = false;
    this.needReadable = false;
    this.emittedReadable = false;
    this.dataEmitted = false;
    this.endEmitted = false;
    this.decoder = options?.encoding ? newDecoder(options.encoding) : null;
    this.encoding = this.decoder?.encoding ?? null;
  }
}

function newDecoder(encoding) {
  const { StringDecoder } = require('string_decoder');
  return new StringDecoder(encoding);
}

function addReadableSide(stream, options, isDuplex) {
  stream._readableState = new ReadableState(options, stream, isDuplex);
  if (typeof options?.read === 'function') stream._read = options.read;
}

function startReading(stream) {
  if (stream._readableState.needReadable) readAhead(stream, stream._readableState);
}

function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  Stream.call(this, options);
  addReadableSide(this, options, false);
  lifecycle.initialize(this, options, startReading);
}
Object.setPrototypeOf(Readable.prototype, Stream.prototype);
Object.setPrototypeOf(Readable, Stream);

function startFlowing(stream, state) {
  if (!state.reading) stream.read(0);
  state.resumeScheduled = false;
  stream.emit('resume');
  flow(stream, state);
  if (state.flowing && !state.reading) stream.read(0);
}

function watchReadable(stream, state) {
  state.readableListening = state.needReadable = true;
  state.flowing = state.emittedReadable = false;
  if (state.length > 0) announce(stream, state);
  else if (!state.reading) nextTick(() => stream.read(0));
}

/** Runs a tick after a listener for `readable` has gone, so that `once` in a loop does not start a flow. */
function reviewListeners(stream, state) {
  state.readableListening = stream.listenerCount('readable') > 0;
  if (state.resumeScheduled && !state.paused) state.flowing = true;
  else if (stream.listenerCount('data') > 0) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

const { prototype } = Readable;

Object.assign(prototype, lifecycle.methods, {
  read,

  _read() {
    throw errors().notImplemented('_read()');
  },

  push(chunk, encoding) {
    return add(this, chunk, encoding, false);
  },

  unshift(chunk, encoding) {
    return add(this, chunk, encoding, true);
  },

  setEncoding(encoding) {
    const state = this._readableState;
    state.decoder = newDecoder(encoding);
    state.encoding = state.decoder.encoding;
    let text = '';
    while (state.buffer.length > 0) text += state.decoder.write(state.buffer.shift());
    if (text !== '') state.buffer.push(text);
    state.length = state.objectMode ? state.buffer.length : text.length;
    return this;
  },

  resume() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (!state.flowing) {
      state.flowing = !state.readableListening;
      if (!state.resumeScheduled) nextTick(startFlowing, this, state);
      state.resumeScheduled = true;
    }
    state.paused = false;
    return this;
  },

  pause() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit('pause');
    }
    state.paused = true;
    return this;
  },

  isPaused() {
    return this._readableState.paused || this._readableState.flowing === false;
  },

  on(event, listener) {
    Stream.prototype.on.call(this, event, listener);
    if (event !== 'data' && event !== 'readable') return this;
    const state = this._readableState;
    if (event === 'data') {
      state.readableListening = this._events.readable !== undefined;
      if (state.flowing !== false) this.resume();
    } else if (!state.endEmitted && !state.readableListening) {
      watchReadable(this, state);
    }
    return this;
  },

  removeListener(event, listener) {
    Stream.prototype.removeListener.call(this, event, listener);
    if (event === 'readable') nextTick(reviewListeners, this, this._readableState);
    return this;
  },

  removeAllListeners(...args) {
    Stream.prototype.removeAllListeners.apply(this, args);
    if (args[0] === 'readable' || args[0] === undefined) nextTick(reviewListeners, this, this._readableState);
    return this;
  },

  [Symbol.asyncIterator]() {
    return require('internal/stream/iterate').iterate(this, true);
  },
});
prototype.addListener = prototype.on;
prototype.off = prototype.removeListener;
forwardLazily(prototype, 'internal/stream/pipe', ['pipe', 'unpipe', 'wrap']);
forwardLazily(prototype, 'internal/stream/operators', [
  'compose', 'drop', 'every', 'filter', 'find', 'flatMap', 'forEach', 'iterator', 'map', 'reduce', 'some', 'take', 'toArray',
]);

defineGetters(prototype, lifecycle.getters);
defineGetters(prototype, {
  get readable() {
    const state = this._readableState;
    return Boolean(state) && state.readable !== false && !state.destroyed && !state.errorEmitted && !state.endEmitted;
  },
  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  },
  get readableAborted() {
    const state = this._readableState;
    return state.readable !== false && (state.destroyed || state.errored !== null) && !state.endEmitted;
  },
  get readableFlowing() { return this._readableState.flowing; },
  set readableFlowing(value) { this._readableState.flowing = value; },
  get readableBuffer() { return this._readableState && [...this._readableState.buffer]; },
  get readableDidRead() { return this._readableState.dataEmitted; },
  get readableEncoding() { return this._readableState?.encoding ?? null; },
  get readableEnded() { return this._readableState?.endEmitted ?? false; },
  get readableHighWaterMark() { return this._readableState.highWaterMark; },
  get readableLength() { return this._readableState.length; },
  get readableObjectMode() { return this._readableState?.objectMode ?? false; },
});

Object.assign(Readable, {
  ReadableState,
  from: (iterable, options) => require('internal/stream/iterate').from(iterable, options),
  fromWeb: (stream, options) => require('internal/stream/web').readableFromWeb(stream, options),
  toWeb: (stream, options) => require('internal/stream/web').readableToWeb(stream, options),
  wrap: (old, options) => new Readable({ objectMode: old.readableObjectMode ?? old.objectMode ?? true, ...options }).wrap(old),
});

module.exports = { Readable, addReadableSide, startReading };
