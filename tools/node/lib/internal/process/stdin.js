// `process.stdin`. It is read only while something consumes it, so a paused one lets the program end.

const { Readable } = require('stream');
const { Buffer } = require('buffer');
const { nextTick } = require('internal/next_tick');
const stdio = binding('stdio');
const files = binding('fs');

const READ_SIZE = 64 << 10;

class StandardInput extends Readable {
  #keepsAlive = true;
  /** Whether the stream has asked for a chunk that it has not been given. */
  #isOwed = false;
  #isWaiting = false;
  #room = Buffer.allocUnsafeSlow(READ_SIZE);
  fd = 0;

  constructor() {
    super({ highWaterMark: 0 });
    this.on('pause', () => nextTick(() => this.isPaused() && this.#stop()));
    this.on('resume', () => this.#isOwed && this.#wait());
  }

  _read() {
    this.#isOwed = true;
    this.#wait();
  }

  _destroy(error, callback) {
    this.#stop();
    callback(error);
  }

  ref() {
    return this.#setKeepsAlive(true);
  }

  unref() {
    return this.#setKeepsAlive(false);
  }

  #setKeepsAlive(keepsAlive) {
    this.#keepsAlive = keepsAlive;
    if (this.#isWaiting) this.#wait();
    return this;
  }

  #wait() {
    this.#isWaiting = true;
    if (!stdio.awaitInput(() => this.#take(), this.#keepsAlive)) require('timers').setImmediate(() => this.#take());
  }

  #stop() {
    this.#isWaiting = false;
    stdio.ignoreInput();
  }

  #take() {
    if (!this.#isWaiting) return;
    this.#isWaiting = false;
    let count;
    try {
      count = files.read(0, this.#room, 0, READ_SIZE);
    } catch (error) {
      return error.code === 'EAGAIN' ? this.#wait() : this.destroy(error);
    }
    this.#isOwed = false;
    this.push(count === 0 ? null : Buffer.from(this.#room.subarray(0, count)));
  }
}

module.exports = {
  StandardInput,
  get stdin() {
    return binding('tty').isTerminal(0) ? new (require('tty').ReadStream)(0) : new StandardInput();
  },
};
