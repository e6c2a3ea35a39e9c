// How data moves through a writable stream: one `_write` at a time, then `_final`, then `finish`.

const { nextTick } = require('internal/next_tick');
const { Queue } = require('internal/queue');
const { streamError } = require('internal/stream/errors');
const { callHook, errorOrDestroy, noteError } = require('internal/stream/lifecycle');

function ignore() {}

function sizeOf(state, chunk) {
  return state.objectMode ? 1 : chunk.length;
}

/** Writes a chunk, or queues it. Tells whether there is room for more. */
function submit(stream, state, chunk, encoding, callback) {
  const size = sizeOf(state, chunk);
  state.length += size;
  state.pendingcb++;
  if (state.writing || state.corked > 0 || state.errored || !state.constructed) {
    (state.queue ??= new Queue()).push({ chunk, encoding, callback });
  } else {
    begin(state, size, callback);
    stream._write(chunk, encoding, state.onwrite);
    state.sync = false;
  }
  const hasRoom = state.length < state.highWaterMark || state.length === 0;
  if (!hasRoom) state.needDrain = true;
  return hasRoom && !state.errored && !state.destroyed;
}

function begin(state, size, callback) {
  state.writelen = size;
  state.writecb = callback;
  state.writing = state.sync = true;
}

/** The callback of `_write`. Its receiver is the stream. */
function onWritten(error) {
  const state = this._writableState;
  const { sync, writecb: callback } = state;
  if (!state.writing) return void errorOrDestroy(this, streamError('ERR_MULTIPLE_CALLBACK'));
  state.writing = false;
  state.writecb = null;
  state.length -= state.writelen;
  if (error) {
    noteError(this, error);
    return void (sync ? nextTick(afterFailure, this, state, error, callback) : afterFailure(this, state, error, callback));
  }
  writeQueued(this, state);
  if (!sync) return void afterWrites(this, state, 1, callback);

  // A loop of writes that complete at once, with the same callback, takes one tick for them all.
  if (state.completed?.callback === callback) {
    state.completed.count++;
  } else if (callback !== ignore || state.destroyed || (state.needDrain && state.length === 0)) {
    nextTick(afterBatch, this, state, (state.completed = { count: 1, callback }));
  } else {
    state.pendingcb--;
    if (state.ending) finishIfDone(this, state, true);
  }
}

function afterBatch(stream, state, batch) {
  if (state.completed === batch) state.completed = null;
  afterWrites(stream, state, batch.count, batch.callback);
}

function afterWrites(stream, state, count, callback) {
  if (state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit('drain');
  }
  for (let left = count; left > 0; left--) {
    state.pendingcb--;
    callback(null);
  }
  if (state.destroyed) failQueued(state);
  if (state.ending) finishIfDone(stream, state, true);
}

function afterFailure(stream, state, error, callback) {
  state.pendingcb--;
  callback(error);
  failQueued(state);
  errorOrDestroy(stream, error);
}

/** Tells the writes that will never happen, and those who wait for the end. */
function failQueued(state) {
  if (state.writing) return;
  while (state.queue?.length > 0) {
    const { chunk, callback } = state.queue.shift();
    state.length -= sizeOf(state, chunk);
    if (callback !== ignore) callback(state.errored ?? streamError('ERR_STREAM_DESTROYED', 'write'));
  }
  if (state.endCallbacks !== null) callEndCallbacks(state, state.errored ?? streamError('ERR_STREAM_DESTROYED', 'end'));
}

function callEndCallbacks(state, error) {
  const callbacks = state.endCallbacks;
  state.endCallbacks = null;
  if (callbacks !== null) for (const callback of callbacks) callback(error);
}

function writeQueued(stream, state) {
  const { queue } = state;
  if (queue === null || state.corked > 0 || state.bufferProcessing || state.destroyed || !state.constructed) return;
  state.bufferProcessing = true;
  while (queue.length > 0 && !state.writing && !state.destroyed && !state.errored) {
    if (queue.length > 1 && stream._writev) {
      const writes = [];
      while (queue.length > 0) writes.push(queue.shift());
      const callbacks = writes.map(({ callback }) => callback).filter((callback) => callback !== ignore);
      writes.allBuffers = writes.every(({ encoding }) => encoding === 'buffer');
      state.pendingcb -= writes.length - 1;
      begin(state, state.length, callbacks.length === 0 ? ignore : (error) => callbacks.forEach((callback) => callback(error)));
      stream._writev(writes, state.onwrite);
    } else {
      const { chunk, encoding, callback } = queue.shift();
      begin(state, sizeOf(state, chunk), callback);
      stream._write(chunk, encoding, state.onwrite);
    }
    state.sync = false;
  }
  state.bufferProcessing = false;
}

function isDone(state) {
  return state.ending && state.length === 0 && !state.writing && !(state.queue?.length > 0) && state.constructed &&
    !state.finished && !state.destroyed && !state.errored && !state.errorEmitted && !state.closeEmitted;
}

function finishIfDone(stream, state, isDeferred) {
  if (!isDone(state)) return;
  if (!state.finalCalled) {
    state.finalCalled = true;
    if (typeof stream._final === 'function') callFinal(stream, state);
    else prefinish(stream, state);
  }
  if (state.pendingcb > 0) return;
  state.pendingcb++;
  if (isDeferred) nextTick(finish, stream, state);
  else finish(stream, state);
}

function prefinish(stream, state) {
  state.prefinished = true;
  stream.emit('prefinish');
}

function callFinal(stream, state) {
  state.sync = true;
  state.pendingcb++;
  callHook(stream, stream._final, [], (error) => {
    state.pendingcb--;
    if (error) {
      callEndCallbacks(state, error);
      errorOrDestroy(stream, error, state.sync);
    } else if (isDone(state)) {
      prefinish(stream, state);
      state.pendingcb++;
      nextTick(finish, stream, state, true);
    }
  }, errorOrDestroy);
  state.sync = false;
}

/** Once `_final` has succeeded, the stream finishes even if it is destroyed meanwhile. */
function finish(stream, state, isCertain) {
  state.pendingcb--;
  if (!isCertain && !isDone(state)) return;
  state.finished = true;
  callEndCallbacks(state, null);
  stream.emit('finish');
  const other = stream._readableState;
  if (state.autoDestroy && (!other || (other.autoDestroy && (other.endEmitted || other.readable === false)))) stream.destroy();
}

module.exports = { failQueued, finishIfDone, ignore, onWritten, submit, writeQueued };
