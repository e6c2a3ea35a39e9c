// `fs.Dir`. It has the entries that there were when it was opened, and holds no descriptor.

/** Gives a promise of what `action` gives, or passes that to `callback`. */
function later(action, callback) {
  const promise = Promise.try(action);
  if (callback === undefined) return promise;
  require('internal/validate').validateFunction(callback, 'callback');
  const { nextTick } = require('internal/next_tick');
  promise.then((value) => nextTick(callback, null, value), (error) => nextTick(callback, error));
}

class Dir {
  #path;
  /** Undefined once it is closed. */
  #entries;

  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries.values();
  }

  get path() {
    return this.#path;
  }

  #open() {
    if (this.#entries !== undefined) return this.#entries;
    throw require('internal/errors').codedError(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
  }

  readSync() {
    return this.#open().next().value ?? null;
  }

  closeSync() {
    this.#open();
    this.#entries = undefined;
  }

  read(callback) {
    return later(() => this.readSync(), callback);
  }

  close(callback) {
    return later(() => this.closeSync(), callback);
  }

  async *[Symbol.asyncIterator]() {
    using dir = this;
    for (let entry; (entry = dir.readSync()) !== null; ) yield entry;
  }

  [Symbol.dispose]() {
    this.#entries = undefined;
  }

  async [Symbol.asyncDispose]() {
    this.#entries = undefined;
  }
}

module.exports = { Dir };
