// The streams of `node:tty`.

const { Writable } = require('stream');
const { StandardInput } = require('internal/process/stdin');
const { WRITABLE_OPTIONS, writing } = require('internal/process/stdio');
const native = binding('tty');

function checkDescriptor(fd, allowed) {
  if (allowed.includes(fd)) return;
  throw require('internal/errors').unsupported(`a terminal stream for descriptor ${String(fd)}`);
}

class ReadStream extends StandardInput {
  isRaw = false;
  isTTY = true;

  constructor(fd) {
    checkDescriptor(fd, [0]);
    super();
  }

  setRawMode(mode) {
    native.setRawMode(mode);
    this.isRaw = Boolean(mode);
    return this;
  }
}

/** The bits of colour that an environment's terminal shows. */
function getColorDepth(env = require('process').env) {
  const { FORCE_COLOR: forced, TERM: terminal = '', COLORTERM: colors } = env;
  if (forced !== undefined) return { '': 4, 1: 4, true: 4, 2: 8, 3: 24 }[forced] ?? 1;
  if (env.NO_COLOR || env.NODE_DISABLE_COLORS || terminal === 'dumb') return 1;
  if (colors === 'truecolor' || colors === '24bit' || env.TMUX) return 24;
  if (terminal.includes('256')) return 8;
  return colors || /ansi|color|linux|direct|^(?:con\d|rxvt|screen|xterm|vt[12]\d0)/.test(terminal) ? 4 : 1;
}

class WriteStream extends Writable {
  constructor(fd) {
    checkDescriptor(fd, [1, 2]);
    super(WRITABLE_OPTIONS);
    this.fd = fd;
    [this.columns, this.rows] = native.windowSize(fd);
  }

  _refreshSize() {
    const [columns, rows] = native.windowSize(this.fd);
    if (columns === this.columns && rows === this.rows) return;
    Object.assign(this, { columns, rows }).emit('resize');
  }

  getWindowSize() {
    return [this.columns, this.rows];
  }

  hasColors(count, env) {
    if (typeof count !== 'number') [count, env] = [16, count ?? env];
    return count <= 2 ** getColorDepth(env);
  }
}

Object.assign(WriteStream.prototype, writing, { isTTY: true, getColorDepth });
for (const name of ['clearLine', 'clearScreenDown', 'cursorTo', 'moveCursor']) {
  WriteStream.prototype[name] = function (...args) {
    return require('readline')[name](this, ...args);
  };
}

module.exports = { ReadStream, WriteStream };
