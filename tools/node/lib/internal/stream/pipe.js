// The methods of `Readable` that connect it to another stream.

const { nextTick } = require('internal/next_tick');
const { errorOrDestroy } = require('internal/stream/lifecycle');

function pipe(destination, options) {
  const source = this;
  const state = source._readableState;
  // The standard streams stay open.
  const shouldEnd = options?.end !== false && !destination._isStdio;
  let isPiped = true;
  let listensForDrain = false;
  state.pipes = [...state.pipes, destination];

  function onData(chunk) {
    let hasRoom;
    try {
      hasRoom = destination.write(chunk);
    } catch (error) {
      if (typeof destination.destroy !== 'function') throw error;
      destination.destroy(error);
    }
    if (hasRoom === false && isPiped) awaitDrain();
  }

  function awaitDrain() {
    (state.awaitDrainWriters ??= new Set()).add(destination);
    source.pause();
    if (!listensForDrain) destination.on('drain', onDrain);
    listensForDrain = true;
  }

  function onDrain() {
    state.awaitDrainWriters?.delete(destination);
    if (!state.awaitDrainWriters?.size && source.listenerCount('data') > 0) source.resume();
  }

  function onEnd() {
    if (shouldEnd) destination.end();
    else disconnect();
  }

  function disconnect() {
    source.unpipe(destination);
  }

  /** Listening must not hide an error that nothing else listens for. */
  function onError(error) {
    disconnect();
    destination.removeListener('error', onError);
    if (destination.listenerCount('error') > 0) return;
    if ((destination._writableState ?? destination._readableState)?.errorEmitted === false) errorOrDestroy(destination, error);
    else destination.emit('error', error);
  }

  /** `claim` keeps one `unpipe` from undoing two pipes between the same streams. */
  function onUnpipe(unpiped, claim) {
    if (unpiped !== source || claim?.hasUnpiped !== false) return;
    claim.hasUnpiped = true;
    isPiped = false;
    for (const [event, listener] of [['close', disconnect], ['finish', disconnect], ['drain', onDrain], ['error', onError], ['unpipe', onUnpipe]]) {
      destination.removeListener(event, listener);
    }
    source.removeListener('end', onEnd);
    source.removeListener('data', onData);
    if (state.awaitDrainWriters?.delete(destination) && state.pipes.length > 0) onDrain();
  }

  if (state.endEmitted) nextTick(onEnd);
  else source.once('end', onEnd);
  source.on('data', onData);
  destination.on('unpipe', onUnpipe);
  destination[typeof destination.prependListener === 'function' ? 'prependListener' : 'on']('error', onError);
  destination.on('close', disconnect);
  destination.on('finish', disconnect);
  destination.emit('pipe', source);
  if (destination.writableNeedDrain === true) awaitDrain();
  else if (!state.flowing) source.resume();
  return destination;
}

function unpipe(destination) {
  const state = this._readableState;
  const index = state.pipes.indexOf(destination);
  const removed = !destination ? state.pipes : index < 0 ? [] : [destination];
  if (removed.length === 0) return this;
  state.pipes = destination ? state.pipes.toSpliced(index, 1) : [];
  if (state.pipes.length === 0) this.pause();
  for (const stream of removed) stream.emit('unpipe', this, { hasUnpiped: false });
  return this;
}

/** Takes its data from a stream that only emits events. */
function wrap(old) {
  let isPaused = false;
  old.on('data', (chunk) => {
    if (this.push(chunk) || !old.pause) return;
    isPaused = true;
    old.pause();
  });
  old.on('end', () => this.push(null));
  old.on('error', (error) => errorOrDestroy(this, error));
  for (const event of ['close', 'destroy']) old.on(event, () => this.destroy());
  this._read = () => {
    const wasPaused = isPaused;
    isPaused = false;
    if (wasPaused) old.resume?.();
  };
  for (const [key, value] of Object.entries(old)) {
    if (this[key] === undefined && typeof value === 'function') this[key] = value.bind(old);
  }
  return this;
}

module.exports = { pipe, unpipe, wrap };
