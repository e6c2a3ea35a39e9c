// The parent of the streams of `zlib`. It works on the script's thread, and lets the event loop
// turn between slices of work.

const { Buffer } = require('internal/buffer/class');
const { Transform } = require('internal/stream/transform');
const { Engine } = require('internal/zlib/engine');
const { numberOption } = require('internal/zlib/formats');
const { setImmediate } = require('timers');

const STEPS_PER_TURN = 8;
const NOTHING = Buffer.alloc(0);
/** For each kind of flush, an empty chunk that asks for it when its turn comes. */
const FLUSH_MARKS = Array.from({ length: 6 }, () => Buffer.alloc(0));

const kEngine = Symbol('engine');
/** What goes on with a chunk once the readable side has room again. */
const kResume = Symbol('resume');

function ZlibBase(format, options) {
  this[kEngine] = new Engine(format, options ?? {});
  this[kResume] = null;
  // `flush` means something else to a Transform.
  Transform.call(this, { ...options, flush: undefined, encoding: undefined, objectMode: false, writableObjectMode: false });
}
Object.setPrototypeOf(ZlibBase.prototype, Transform.prototype);
Object.setPrototypeOf(ZlibBase, Transform);

function work(stream, steps, callback) {
  if (stream.destroyed) return void callback();
  const again = () => setImmediate(work, stream, steps, callback);
  for (let count = 0; count < STEPS_PER_TURN; count++) {
    let step;
    try {
      step = steps.next();
    } catch (error) {
      return void stream.destroy(error);
    }
    if (step.done) {
      if (stream[kEngine].hasTrailer) stream.push(null);
      return void callback();
    }
    const hasRoom = step.value.length === 0 || stream.push(step.value);
    if (stream.destroyed) return void callback();
    if (!hasRoom) return void (stream[kResume] = again);
  }
  return void again();
}

Object.assign(ZlibBase.prototype, {
  _transform(chunk, _encoding, callback) {
    const mark = FLUSH_MARKS.indexOf(chunk);
    setImmediate(work, this, this[kEngine].run(chunk, mark < 0 ? this[kEngine].usualFlush : mark), callback);
  },

  _flush(callback) {
    work(this, this[kEngine].run(NOTHING, this[kEngine].lastFlush), callback);
  },

  /** The stream finishes when its input has been taken, whether or not its output is read. */
  _final(callback) {
    callback();
  },

  _read(size) {
    const resume = this[kResume];
    this[kResume] = null;
    if (resume !== null) resume();
    else Transform.prototype._read.call(this, size);
  },

  _destroy(error, callback) {
    this[kEngine].close();
    callback(error);
  },

  /** `flush([kind][, callback])` */
  flush(...args) {
    const callback = args.find((arg) => typeof arg === 'function');
    const kind = numberOption({ kind: args[0] === callback ? undefined : args[0] }, 'kind', 0, FLUSH_MARKS.length - 1, this[kEngine].fullFlush);
    if (!this.writableEnded) this.write(FLUSH_MARKS[kind], callback);
    else if (callback && this.writableFinished) require('process').nextTick(callback);
    else if (callback) this.once('end', callback);
  },

  /** Only the level changes. */
  params(level, _strategy, callback) {
    numberOption({ level }, 'level', -1, 9);
    this.flush(require('internal/zlib/constants').constants.Z_SYNC_FLUSH, () => {
      this[kEngine].setLevel(level);
      callback?.();
    });
  },

  reset() {
    if (this.destroyed) throw new Error('zlib binding closed');
    this[kEngine].reset();
  },

  close(callback) {
    if (callback) require('internal/stream/finished').finished(this, callback);
    this.destroy();
  },
});

Object.defineProperty(ZlibBase.prototype, 'bytesWritten', {
  get() {
    return this[kEngine].consumed;
  },
});

module.exports = { ZlibBase, kEngine };
