// `node:readline`

const { forwardLazily } = require('internal/lazy');
const { CODES } = require('internal/readline/cursor');
const { LineReader, kAsk } = require('internal/readline/reader');
const { nextTick } = require('internal/next_tick');
const { validateFunction } = require('internal/validate');

/** Packages call it without `new`, and inherit from it with `call`. */
function Interface(...args) {
  if (!(this instanceof Interface)) return new Interface(...args);
  LineReader.apply(this, args);
}
Object.setPrototypeOf(Interface.prototype, LineReader.prototype);
Object.setPrototypeOf(Interface, LineReader);

Interface.prototype.question = function question(query, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  if (typeof callback === 'function') this[kAsk](query, options?.signal, callback, () => {});
};

Interface.prototype.question[Symbol.for('nodejs.util.promisify.custom')] = function question(query, options) {
  return new Promise((resolve, reject) => this[kAsk](query, options?.signal, resolve, reject));
};

function send(stream, code, callback) {
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (stream !== null && stream !== undefined && code !== '') return stream.write(code, callback);
  if (callback !== undefined) nextTick(callback, null);
  return true;
}

module.exports = {
  Interface,
  clearLine: (stream, direction, callback) => send(stream, CODES.clearLine(direction), callback),
  clearScreenDown: (stream, callback) => send(stream, CODES.clearScreenDown(), callback),
  createInterface: (...args) => new Interface(...args),
  cursorTo: (stream, x, y, callback) => (typeof y === 'function' ? send(stream, CODES.cursorTo(x), y) : send(stream, CODES.cursorTo(x, y), callback)),
  moveCursor: (stream, dx, dy, callback) => send(stream, CODES.moveCursor(dx, dy), callback),
  get promises() {
    return require('readline/promises');
  },
};
forwardLazily(module.exports, 'internal/readline/keys', ['emitKeypressEvents']);
