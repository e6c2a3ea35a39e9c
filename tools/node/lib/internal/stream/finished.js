// `finished` calls back once, when a stream has ended, failed or closed too early.

const { getContext, setContext } = binding('event_loop');
const { nextTick } = require('internal/next_tick');
const { errors, streamError } = require('internal/stream/errors');
const status = require('internal/stream/status');
const { validateAbortSignal, validateFunction, validateObject } = require('internal/validate');

function validateStream(stream) {
  if (status.isNodeStream(stream) || stream?.[status.kWebStatus]) return;
  throw errors().invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
}

/** Whether the stream closes by itself after the sides that are awaited, so that this can be waited for. */
function closesItself(stream, readable, writable) {
  const state = stream._writableState ?? stream._readableState;
  const isResponse = typeof stream.writeHead === 'function' && typeof stream._closed === 'boolean';
  const will = state ? state.autoDestroy && state.emitClose && state.closed === false : isResponse;
  return will && readable === status.hasReadableSide(stream) && writable === status.hasWritableSide(stream);
}

function watchNodeStream(stream, options, listen, done) {
  const readable = options.readable ?? status.hasReadableSide(stream);
  const writable = options.writable ?? status.hasWritableSide(stream);
  const state = stream._writableState ?? stream._readableState;
  let hasEnded = status.hasReadAll(stream, false);
  let hasFinished = status.hasWrittenAll(stream, false);
  let willClose = closesItself(stream, readable, writable);

  /** One side is over. The other may be neither awaited nor open. */
  function check(isOtherOpen, isOtherAwaited, isOtherOver) {
    if (stream.destroyed) willClose = false;
    if (willClose && (!isOtherOpen || isOtherAwaited)) return;
    if (!isOtherAwaited || isOtherOver) done();
  }
  function onEnd() {
    hasEnded = true;
    check(stream.writable, writable, hasFinished);
  }
  function onFinish() {
    hasFinished = true;
    check(stream.readable, readable, hasEnded);
  }
  function onClose() {
    const error = status.errorOf(stream);
    const canBeRead = status.hasReadableSide(stream) && typeof stream.pause === 'function';
    const isEarly = (readable && canBeRead && !hasEnded && !status.hasReadAll(stream, true)) ||
      (writable && !hasFinished && !status.hasWrittenAll(stream, true));
    if (error && error !== true) done(error);
    else if (isEarly) done(streamError('ERR_STREAM_PREMATURE_CLOSE'));
    else done();
  }
  /** A stream of the oldest kind has no `finish`. */
  function onOldEnd() {
    if (!stream.writable) onFinish();
  }

  if (writable && !stream._writableState && !status.isRequest(stream)) for (const event of ['end', 'close']) listen(event, onOldEnd);
  if (status.isRequest(stream) && !willClose) listen('abort', onClose);
  if (!willClose && typeof stream.aborted === 'boolean') listen('aborted', onClose);
  listen('end', onEnd);
  listen('finish', onFinish);
  if (options.error !== false) listen('error', done);
  listen('close', onClose);

  if (state ? state.closed : stream._closed) {
    nextTick(onClose);
  } else if (state?.errorEmitted) {
    if (!willClose) nextTick(onClose);
  } else if (!readable && (!willClose || status.isReadable(stream)) && (hasFinished || status.isWritable(stream) === false) && !state?.pendingcb) {
    nextTick(onClose);
  } else if (!writable && (!willClose || status.isWritable(stream)) && (hasEnded || status.isReadable(stream) === false)) {
    nextTick(onClose);
  }
}

/** Gives a function that takes the listeners off. Until then they stay, so that a late error is not uncaught. */
function finished(stream, ...rest) {
  const [options, callback] = rest.length < 2 ? [{}, rest[0]] : [rest[0] ?? {}, rest[1]];
  validateObject(options, 'options');
  validateFunction(callback, 'callback');
  const { signal } = options;
  validateAbortSignal(signal, 'options.signal');
  validateStream(stream);

  const [context, listeners] = [getContext(), []];
  let isOver = false;
  let aborting;
  function done(...error) {
    if (isOver) return;
    isOver = true;
    aborting?.[Symbol.dispose]();
    const present = getContext();
    setContext(context);
    try {
      callback.apply(stream, error);
    } finally {
      setContext(present);
    }
  }
  function listen(event, listener) {
    listeners.push([event, listener]);
    stream.on(event, listener);
  }
  function cleanup() {
    isOver = true;
    aborting?.[Symbol.dispose]();
    for (const [event, listener] of listeners.splice(0)) stream.removeListener(event, listener);
  }

  if (status.isNodeStream(stream)) watchNodeStream(stream, options, listen, done);
  else stream[status.kWebStatus]().closed().then(() => nextTick(done), (error) => nextTick(done, error));
  if (signal) aborting = require('events').addAbortListener(signal, () => done(errors().abortedBy(signal)));
  return cleanup;
}

function addAbortSignal(signal, stream) {
  validateAbortSignal(signal ?? null, 'signal');
  validateStream(stream);
  const abort = () => {
    const error = errors().abortedBy(signal);
    if (status.isNodeStream(stream)) stream.destroy(error);
    else stream[status.kWebStatus]().fail(error);
  };
  if (signal.aborted) abort();
  else finished(stream, require('events').addAbortListener(signal, abort)[Symbol.dispose]);
  return stream;
}

module.exports = { addAbortSignal, finished };
