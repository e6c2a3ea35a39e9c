// Questions about any stream: one of these classes, one of a package's own, or a web stream.

/** The method by which a web stream gives `{ state, isDisturbed, closed, fail }`. */
const kWebStatus = Symbol('webStatus');

function hasMethods(value, first, second) {
  return typeof value?.[first] === 'function' && typeof value[second] === 'function';
}

function isNodeStream(value) {
  return Boolean(value?._readableState || value?._writableState) || hasMethods(value, 'write', 'on') || hasMethods(value, 'pipe', 'on');
}

function hasReadableSide(value) {
  if (!hasMethods(value, 'pipe', 'on')) return false;
  return !value._writableState || (Boolean(value._readableState) && value._readableState.readable !== false);
}

function hasWritableSide(value) {
  return hasMethods(value, 'write', 'on') && (!value._readableState || value._writableState?.writable !== false);
}

function isWebReadable(value) {
  return hasMethods(value, 'getReader', 'cancel');
}

function isWebWritable(value) {
  return hasMethods(value, 'getWriter', 'abort');
}

/** A transform stream, or any other readable and writable. */
function isWebPair(value) {
  return isWebReadable(value?.readable) && isWebWritable(value.writable);
}

function isIterable(value) {
  return typeof value?.[Symbol.asyncIterator] === 'function' || typeof value?.[Symbol.iterator] === 'function';
}

/** An `http.ClientRequest` */
function isRequest(value) {
  return hasMethods(value, 'setHeader', 'abort');
}

function isDestroyed(stream) {
  if (!isNodeStream(stream)) return null;
  return Boolean(stream.destroyed || (stream._writableState ?? stream._readableState)?.destroyed);
}

function errorOf(stream) {
  return stream._writableState?.errored ?? stream._readableState?.errored ?? null;
}

/** Whether `end` has been emitted or, unless `isStrict`, is all that is left to happen. */
function hasReadAll(stream, isStrict) {
  const state = stream._readableState;
  if (!state || state.errored) return false;
  return Boolean(state.endEmitted || (!isStrict && state.ended && state.length === 0));
}

/** As `hasReadAll`, for `finish`. */
function hasWrittenAll(stream, isStrict) {
  const state = stream._writableState;
  if (stream.writableFinished === true) return true;
  if (!state || state.errored) return false;
  return Boolean(state.finished || (!isStrict && state.ended && state.length === 0));
}

function isReadable(stream) {
  if (isWebReadable(stream)) return stream[kWebStatus]().state === 'readable';
  if (typeof stream?.readable !== 'boolean') return null;
  return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !hasReadAll(stream, true);
}

function isWritable(stream) {
  if (isWebWritable(stream)) return stream[kWebStatus]().state === 'writable';
  if (typeof stream?.writable !== 'boolean') return null;
  return !isDestroyed(stream) && hasWritableSide(stream) && stream.writable && !stream.writableEnded;
}

function isDisturbed(stream) {
  return Boolean(stream?.[kWebStatus]?.().isDisturbed || stream?.readableDidRead || stream?.readableAborted);
}

function isErrored(stream) {
  return Boolean(stream) && (stream[kWebStatus]?.().state === 'errored' || Boolean(errorOf(stream)));
}

/** Destroys any Node stream. One that has not finished gets an `AbortError` if there is no other. */
function destroy(stream, reason) {
  if (!stream || isDestroyed(stream)) return;
  const isActive = isReadable(stream) || isWritable(stream);
  const error = reason || (isActive ? new (require('internal/errors').AbortError)() : undefined);
  // A server's request leaves its connection to the response.
  if (typeof stream._dumped === 'boolean' && typeof stream.method === 'string') stream.socket = null;
  if (typeof stream.destroy === 'function') stream.destroy(error);
  else if (typeof stream.close === 'function') stream.close();
  else require('process').nextTick(() => (error ? stream.emit('error', error) : stream.emit('close')));
}

module.exports = {
  destroy, errorOf, hasReadAll, hasReadableSide, hasWritableSide, hasWrittenAll, isDestroyed, isDisturbed, isErrored,
  isIterable, isNodeStream, isReadable, isRequest, isWebPair, isWebReadable, isWebWritable, isWritable, kWebStatus,
};
