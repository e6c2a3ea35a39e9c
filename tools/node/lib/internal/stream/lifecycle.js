// The beginning and the end of a stream, which concern both its sides: `_construct`, `destroy` and errors.

const { nextTick } = require('internal/next_tick');
const { errors, streamError } = require('internal/stream/errors');

const kConstructed = Symbol('constructed');

/** Sets a field in each side that the stream has. */
function mark(stream, field, value) {
  if (stream._writableState) stream._writableState[field] = value;
  if (stream._readableState) stream._readableState[field] = value;
}

function isMarked(stream, field) {
  return stream._writableState?.[field] || stream._readableState?.[field];
}

/** The first error is the stream's. */
function noteError(stream, error) {
  if (!error) return;
  void error.stack; // Until it is read, the stack holds the objects of its frames.
  if (stream._writableState) stream._writableState.errored ||= error;
  if (stream._readableState) stream._readableState.errored ||= error;
}

function emitError(stream, error) {
  if (isMarked(stream, 'errorEmitted')) return;
  mark(stream, 'errorEmitted', true);
  stream.emit('error', error);
}

function emitClose(stream, error) {
  if (error) emitError(stream, error);
  mark(stream, 'closeEmitted', true);
  if (isMarked(stream, 'emitClose')) stream.emit('close');
}

/** Calls `_construct`, `_final` or `_destroy`, and then `done` with what it throws or calls back with. */
function callHook(stream, hook, args, done, onRepeat) {
  let isDone = false;
  const callback = (error) => {
    if (isDone) return void onRepeat?.(stream, error ?? streamError('ERR_MULTIPLE_CALLBACK'));
    isDone = true;
    return void done(error);
  };
  try {
    hook.call(stream, ...args, callback);
  } catch (error) {
    callback(error);
  }
}

function release(stream, reason, callback) {
  callHook(stream, stream._destroy, [reason || null], (error) => {
    noteError(stream, error);
    mark(stream, 'closed', true);
    if (typeof callback === 'function') callback(error);
    nextTick(emitClose, stream, error);
  });
}

function destroy(error, callback) {
  if (isMarked(this, 'destroyed')) {
    if (typeof callback === 'function') callback();
    return this;
  }
  noteError(this, error);
  mark(this, 'destroyed', true);
  if ((this._writableState ?? this._readableState).constructed) release(this, error, callback);
  else this.once(kConstructed, (failure) => release(this, error ?? failure, callback));
  return this;
}

/** Lets a destroyed stream be used again, as a socket that reconnects is. */
function undestroy() {
  const [readable, writable] = [this._readableState, this._writableState];
  for (const field of ['destroyed', 'closed', 'closeEmitted', 'errorEmitted']) mark(this, field, false);
  mark(this, 'constructed', true);
  mark(this, 'errored', null);
  if (readable) {
    readable.reading = false;
    readable.ended = readable.endEmitted = readable.readable === false;
  }
  if (writable) {
    writable.finalCalled = writable.prefinished = false;
    writable.ended = writable.ending = writable.finished = writable.writable === false;
  }
}

/** Destroys the stream with the error, or only reports that if it is not to be destroyed automatically. */
function errorOrDestroy(stream, error, isDeferred) {
  if (isMarked(stream, 'destroyed')) return;
  if (isMarked(stream, 'autoDestroy')) return void stream.destroy(error);
  noteError(stream, error);
  if (error && isDeferred) nextTick(emitError, stream, error);
  else if (error) emitError(stream, error);
}

function construct(stream, start) {
  callHook(stream, stream._construct, [], (error) => nextTick(() => {
    mark(stream, 'constructed', true);
    if (isMarked(stream, 'destroyed')) stream.emit(kConstructed, error);
    else if (error) errorOrDestroy(stream, error, true);
    else start(stream);
  }), errorOrDestroy);
}

/** Takes the options that any stream has. `start` is called once a `_construct` has finished. */
function initialize(stream, options, start) {
  if (options) {
    if (typeof options.destroy === 'function') stream._destroy = options.destroy;
    if (typeof options.construct === 'function') stream._construct = options.construct;
    if (options.signal) require('internal/stream/finished').addAbortSignal(options.signal, stream);
  }
  if (typeof stream._construct !== 'function') return;
  mark(stream, 'constructed', false);
  nextTick(construct, stream, start);
}

/** The methods of every stream that has a state. */
const methods = {
  destroy,
  _undestroy: undestroy,

  _destroy(error, callback) {
    callback(error);
  },

  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },

  async [Symbol.asyncDispose]() {
    const isOver = this._writableState ? this.writableFinished : this.readableEnded;
    const reason = this.destroyed || isOver ? null : new (errors().AbortError)();
    this.destroy(reason);
    await require('stream/promises').finished(this).catch((error) => error === reason || Promise.reject(error));
  },
};

const getters = {
  get errored() { return isMarked(this, 'errored') ?? null; },
  get closed() { return isMarked(this, 'closed') ?? false; },
  get destroyed() { return (this._readableState?.destroyed ?? true) && (this._writableState ?? this._readableState)?.destroyed === true; },
  set destroyed(value) { mark(this, 'destroyed', value); },
};

module.exports = { callHook, destroy, errorOrDestroy, getters, initialize, methods, noteError };
