// `node:readline/promises`

const { CODES } = require('internal/readline/cursor');
const { LineReader, kAsk } = require('internal/readline/reader');

class Interface extends LineReader {
  question(query, options = undefined) {
    return new Promise((resolve, reject) => this[kAsk](query, options?.signal, resolve, reject));
  }
}

/** Gathers movements of the cursor, and sends them together. */
class Readline {
  #stream;
  #commitsAtOnce;
  #pending = '';

  constructor(stream, options = undefined) {
    if (typeof stream?.write !== 'function') throw require('internal/errors').invalidArgType('stream', 'Writable', stream);
    this.#stream = stream;
    this.#commitsAtOnce = Boolean(options?.autoCommit);
  }

  static {
    for (const [name, codeFor] of Object.entries(CODES)) {
      this.prototype[name] = function (...args) {
        this.#pending += codeFor(...args);
        if (this.#commitsAtOnce) this.commit();
        return this;
      };
    }
  }

  commit() {
    const codes = this.#pending;
    this.rollback();
    return new Promise((resolve) => this.#stream.write(codes, resolve));
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

module.exports = { Interface, Readline, createInterface: (...args) => new Interface(...args) };
