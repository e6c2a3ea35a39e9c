// How data moves through a readable stream: in by `push`, and out by `read` or by flowing.

const { Buffer, asBuffer } = require('internal/buffer/class');
const { nextTick } = require('internal/next_tick');
const { errors, invalidChunk, streamError } = require('internal/stream/errors');
const { errorOrDestroy } = require('internal/stream/lifecycle');
const { available, take } = require('internal/stream/read_buffer');

const MAX_HIGH_WATER_MARK = 2 ** 30;

/** A chunk of a stream of bytes as a Buffer, or as text that needs no decoding. Undefined if it is neither. */
function toChunk(stream, state, chunk, encoding, isFront) {
  if (typeof chunk === 'string') {
    const given = encoding || state.defaultEncoding;
    if (given === state.encoding) return chunk;
    return isFront && state.encoding ? Buffer.from(chunk, given).toString(state.encoding) : Buffer.from(chunk, given);
  }
  if (ArrayBuffer.isView(chunk)) return asBuffer(chunk);
  if (chunk !== undefined) errorOrDestroy(stream, invalidChunk(chunk));
  return undefined;
}

/** `push` or `unshift`. Tells whether there is room for more. */
function add(stream, value, encoding, isFront) {
  const state = stream._readableState;
  if (value === null) {
    state.reading = false;
    endInput(stream, state);
    return false;
  }
  let chunk = state.objectMode ? value : toChunk(stream, state, value, encoding, isFront);
  if (chunk === undefined && value !== undefined) return false;
  if (state.objectMode || chunk?.length > 0) {
    if (isFront ? state.endEmitted : state.ended) {
      errorOrDestroy(stream, streamError(isFront ? 'ERR_STREAM_UNSHIFT_AFTER_END_EVENT' : 'ERR_STREAM_PUSH_AFTER_EOF'));
      return false;
    }
    if (state.destroyed || state.errored) return false;
    if (state.decoder !== null && !isFront && !(state.objectMode && encoding)) chunk = state.decoder.write(chunk);
  }
  if (!isFront) state.reading = false;
  if (state.objectMode || chunk?.length > 0) deliver(stream, state, chunk, isFront);
  readAhead(stream, state);
  return !state.ended && (state.length < state.highWaterMark || state.length === 0);
}

function deliver(stream, state, chunk, isFront) {
  if (state.flowing && state.length === 0 && !state.sync && stream._events.data !== undefined) {
    state.awaitDrainWriters = null;
    state.dataEmitted = true;
    stream.emit('data', chunk);
    return;
  }
  state.length += state.objectMode ? 1 : chunk.length;
  if (isFront) state.buffer.unshift(chunk);
  else state.buffer.push(chunk);
  if (state.needReadable) announce(stream, state);
}

function endInput(stream, state) {
  if (state.ended) return;
  const rest = state.decoder?.end();
  if (rest) {
    state.buffer.push(rest);
    state.length += state.objectMode ? 1 : rest.length;
  }
  state.ended = true;
  if (state.sync) return void announce(stream, state);
  state.needReadable = false;
  state.emittedReadable = true;
  emitReadable(stream, state);
}

/** Has `readable` emitted in the next tick. */
function announce(stream, state) {
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  nextTick(emitReadable, stream, state);
}

function emitReadable(stream, state) {
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) {
    stream.emit('readable');
    state.emittedReadable = false;
  }
  state.needReadable ||= !state.flowing && !state.ended && state.length <= state.highWaterMark;
  flow(stream, state);
}

/** Has the buffer filled in the next tick. */
function readAhead(stream, state) {
  if (state.readingMore || state.reading || !state.constructed) return;
  state.readingMore = true;
  nextTick(fill, stream, state);
}

function fill(stream, state) {
  while (!state.ended && !state.reading && (state.length < state.highWaterMark || (state.flowing && state.length === 0))) {
    const before = state.length;
    stream.read(0);
    if (state.length === before) break;
  }
  state.readingMore = false;
}

function flow(stream, state) {
  while (state.flowing && stream.read() !== null);
}

function callRead(stream, state) {
  state.reading = state.sync = true;
  state.needReadable ||= state.length === 0;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    errorOrDestroy(stream, error);
  }
  state.sync = false;
}

function read(size) {
  const state = this._readableState;
  const wanted = size === undefined ? NaN : Number.isInteger(size) ? size : Number.parseInt(size, 10);
  if (wanted > state.highWaterMark) {
    if (wanted > MAX_HIGH_WATER_MARK) throw errors().outOfRange('size', '<= 1GiB', wanted);
    state.highWaterMark = 1 << (32 - Math.clz32(wanted - 1));
  }
  if (wanted !== 0) {
    state.emittedReadable = false;
  } else if (state.needReadable && (state.ended || state.length >= Math.max(state.highWaterMark, 1))) {
    if (state.ended && state.length === 0) endOutput(this, state);
    else announce(this, state);
    return null;
  }

  let count = available(state, wanted);
  const isLow = state.needReadable || state.length === 0 || state.length - count < state.highWaterMark;
  if (isLow && !state.ended && !state.reading && !state.destroyed && !state.errored && state.constructed) {
    callRead(this, state);
    if (!state.reading) count = available(state, wanted);
  }

  const chunk = count > 0 ? take(state, count) : null;
  if (count > 0) state.awaitDrainWriters = null;
  else if (!state.ended) state.needReadable ||= state.length <= state.highWaterMark;
  if (state.length === 0) {
    if (!state.ended) state.needReadable = true;
    else if (count === 0 || count !== wanted) endOutput(this, state);
  }
  if (count > 0 && !state.errorEmitted && !state.closeEmitted) {
    state.dataEmitted = true;
    this.emit('data', chunk);
  }
  return chunk;
}

function endOutput(stream, state) {
  if (!state.endEmitted) nextTick(emitEnd, stream, state);
}

function emitEnd(stream, state) {
  // A listener may have put data back.
  if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit('end');
  const other = stream._writableState;
  if (stream.allowHalfOpen === false && stream.writable) nextTick(endWriting, stream);
  else if (state.autoDestroy && (!other || (other.autoDestroy && other.finished))) stream.destroy();
}

function endWriting(stream) {
  if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end();
}

module.exports = { add, announce, flow, read, readAhead };
