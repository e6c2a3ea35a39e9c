// The `FileHandle` of `fs/promises`.

const EventEmitter = require('events');
const { promiseOf } = require('internal/fs/operations');

/** Each method, with the operation that it applies to the descriptor. */
const METHODS = {
  chmod: 'fchmod', chown: 'fchown', datasync: 'fdatasync', read: 'read', readFile: 'readFile', readv: 'readv', stat: 'fstat',
  sync: 'fsync', truncate: 'ftruncate', utimes: 'futimes', write: 'write', writev: 'writev',
};

/** A handle that is lost must not keep its file open. */
const abandoned = new FinalizationRegistry((fd) => promiseOf('close', [fd]).catch(() => {}));

class FileHandle extends EventEmitter {
  #fd;
  #pending = new Set();
  #closing;

  constructor(fd) {
    super();
    this.#fd = fd;
    abandoned.register(this, fd, this);
  }

  get fd() {
    return this.#fd;
  }

  /** `close` waits for what has been started by this. */
  async #track(syscall, start) {
    if (this.#fd < 0) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall });
    const promise = start(this.#fd);
    this.#pending.add(promise);
    try {
      return await promise;
    } finally {
      this.#pending.delete(promise);
    }
  }

  static {
    for (const [method, operation] of Object.entries(METHODS)) {
      this.prototype[method] = function (...args) {
        return this.#track(operation, (fd) => promiseOf(operation, [fd, ...args]));
      };
    }
  }

  writeFile(data, options) {
    return this.#track('write', (fd) => require('fs/promises').writeFile({ fd }, data, options));
  }

  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  createReadStream(options) {
    return require('internal/fs/streams').createReadStream(undefined, { ...options, fd: this });
  }

  createWriteStream(options) {
    return require('internal/fs/streams').createWriteStream(undefined, { ...options, fd: this });
  }

  readLines(options) {
    return require('readline').createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  close() {
    if (this.#closing !== undefined) return this.#closing;
    const fd = this.#fd;
    this.#fd = -1;
    abandoned.unregister(this);
    this.#closing = Promise.allSettled(this.#pending).then(() => promiseOf('close', [fd]));
    this.emit('close');
    return this.#closing;
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}

module.exports = { FileHandle };
