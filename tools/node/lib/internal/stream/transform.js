// A Transform holds back the callback of a write while its readable side is full.

const { nextTick } = require('internal/next_tick');
const { Duplex } = require('internal/stream/duplex');
const { errors } = require('internal/stream/errors');

const kHeldCallback = Symbol('heldCallback');

function Transform(options) {
  if (!(this instanceof Transform)) return new Transform(options);
  // A transform that is to buffer nothing does so on neither side.
  const isUnbuffered = (options?.highWaterMark ?? options?.readableHighWaterMark) === 0;
  Duplex.call(this, isUnbuffered ? { ...options, highWaterMark: null, readableHighWaterMark: 0, writableHighWaterMark: options.writableHighWaterMark || 0 } : options);
  this._readableState.sync = false;
  this[kHeldCallback] = null;
  if (typeof options?.transform === 'function') this._transform = options.transform;
  if (typeof options?.flush === 'function') this._flush = options.flush;
  this.on('prefinish', flushAfterOwnFinal);
}
Object.setPrototypeOf(Transform.prototype, Duplex.prototype);
Object.setPrototypeOf(Transform, Duplex);

function flush(callback) {
  const done = (error, chunk) => {
    if (error) return void (callback ? callback(error) : this.destroy(error));
    if (chunk !== undefined && chunk !== null) this.push(chunk);
    this.push(null);
    return void callback?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(done);
  else done();
}

function flushAfterOwnFinal() {
  if (this._final !== flush) flush.call(this);
}

Object.assign(Transform.prototype, {
  _final: flush,

  _transform() {
    throw errors().notImplemented('_transform()');
  },

  _write(chunk, encoding, callback) {
    const readable = this._readableState;
    const before = readable.length;
    this._transform(chunk, encoding, (error, result) => {
      if (error) return void callback(error);
      if (result !== undefined && result !== null) this.push(result);
      if (readable.ended) nextTick(callback);
      else if (this._writableState.ended || readable.length === before || readable.length < readable.highWaterMark) callback();
      else this[kHeldCallback] = callback;
    });
  },

  _read() {
    const callback = this[kHeldCallback];
    this[kHeldCallback] = null;
    callback?.();
  },
});

function PassThrough(options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
}
Object.setPrototypeOf(PassThrough.prototype, Transform.prototype);
Object.setPrototypeOf(PassThrough, Transform);

PassThrough.prototype._transform = function _transform(chunk, _encoding, callback) {
  callback(null, chunk);
};

module.exports = { PassThrough, Transform };
