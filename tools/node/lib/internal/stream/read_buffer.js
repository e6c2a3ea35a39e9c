// Taking data out of a readable stream's queue of chunks.

const { Buffer } = require('internal/buffer/class');

/** How much a `read(size)` can have now. `size` is NaN if it was not given. */
function available(state, size) {
  if (size <= 0 || state.length === 0) return 0;
  if (state.objectMode) return 1;
  if (Number.isNaN(size)) return state.flowing || state.decoder === null ? state.buffer.first().length : state.length;
  if (size <= state.length) return size;
  return state.ended ? state.length : 0;
}

/** Removes `size` bytes or characters, which are there, or one object. */
function take(state, size) {
  const { buffer } = state;
  state.length -= size;
  if (state.objectMode || buffer.first().length === size) return buffer.shift();
  const pieces = [];
  for (let missing = size; missing > 0;) {
    const chunk = buffer.shift();
    if (chunk.length > missing) buffer.unshift(chunk.slice(missing));
    pieces.push(chunk.length > missing ? chunk.slice(0, missing) : chunk);
    missing -= chunk.length;
  }
  if (pieces.length === 1) return pieces[0];
  return state.decoder === null ? Buffer.concat(pieces, size) : pieces.join('');
}

module.exports = { available, take };
