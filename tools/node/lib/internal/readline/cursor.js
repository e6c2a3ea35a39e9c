// The control sequences (ECMA-48) that move a terminal's cursor and clear around it.

const CSI = '\x1b[';

function step(count, backward, forward) {
  return count ? `${CSI}${Math.abs(count)}${count < 0 ? backward : forward}` : '';
}

const CODES = {
  /** A negative direction is to the left, a positive one to the right, and 0 both. */
  clearLine: (direction) => `${CSI}${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,
  clearScreenDown: () => `${CSI}0J`,
  cursorTo(x, y) {
    const errors = () => require('internal/errors');
    if (Number.isNaN(x) || Number.isNaN(y)) throw errors().invalidArgValue(Number.isNaN(x) ? 'x' : 'y', NaN);
    if (typeof x === 'number') return typeof y === 'number' ? `${CSI}${y + 1};${x + 1}H` : `${CSI}${x + 1}G`;
    if (typeof y !== 'number') return '';
    throw errors().codedError(TypeError, 'ERR_INVALID_CURSOR_POS', 'Cannot set cursor row without setting its column');
  },
  moveCursor: (dx, dy) => step(dx, 'D', 'C') + step(dy, 'A', 'B'),
};

module.exports = { CODES };
