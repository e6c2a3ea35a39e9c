// The streams of `node:fs`. They are functions, not classes, and call the public `fs`, because
// packages inherit from them with `apply`, and replace their `open` and the functions of `fs`.

const fs = require('fs');
const { Buffer } = require('buffer');
const { Readable, Writable, finished } = require('stream');
const { toDescriptor, toOptions, toPath } = require('internal/fs/arguments');
const { validateInteger } = require('internal/validate');

const kState = Symbol('state');

/** Sets the fields that both streams have, and gives the options for the base class. */
function initialize(stream, path, given, defaultFlags) {
  const { fd = null, flags = defaultFlags, mode = 0o666, start, fs: system = fs, flush, ...options } = toOptions(given);
  const handle = typeof fd === 'object' ? fd : null;
  stream.fd = fd === null ? null : toDescriptor(handle?.fd ?? fd);
  if (fd === null) Object.assign(stream, { path: toPath(path), flags, mode });
  if (start !== undefined) validateInteger(start, 'start', 0);
  stream.start = stream.pos = start;
  stream[kState] = { system, handle, flush, isBusy: false, afterCall: undefined };
  return { ...options, autoDestroy: options.autoClose ?? true };
}

/** Calls a function of `fs` on the stream's file, which stays open until the call is over. */
function callOnFile(stream, name, args, callback) {
  const state = stream[kState];
  state.isBusy = true;
  state.system[name](stream.fd, ...args, (error, count) => {
    state.isBusy = false;
    const { afterCall } = state;
    if (!error && stream.pos !== undefined) stream.pos += count;
    callback(error, count);
    afterCall?.();
  });
}

const common = {
  open() {
    this[kState].system.open(this.path, this.flags, this.mode, (error, fd) => {
      if (error) return this[kState].onOpen(error);
      this.fd = fd;
      this.emit('open', fd);
    });
  },

  _construct(callback) {
    if (this.fd !== null) return callback();
    // A replaced `open` tells of its outcome only by an event, or by destroying the stream.
    const { destroy } = this;
    const onOpen = () => {
      settle();
      this.emit('ready');
    };
    const settle = (this[kState].onOpen = (error) => {
      delete this.destroy;
      this.off('open', onOpen);
      callback(error);
    });
    this.once('open', onOpen);
    if (this.open !== common.open) {
      this.destroy = (...args) => {
        Reflect.apply(destroy, this, args);
        if (this.fd === null && args[0]) settle();
        return this;
      };
    }
    this.open();
  },

  _destroy(error, callback) {
    const state = this[kState];
    if (state.isBusy) return void (state.afterCall = () => this._destroy(error, callback));
    const { fd } = this;
    if (fd === null) return callback(error);
    this.fd = null;
    const close = (syncError) => {
      const done = (closeError) => callback(error ?? syncError ?? closeError);
      if (state.handle === null) state.system.close(fd, done);
      else state.handle.close().then(() => done(), done);
    };
    if (state.flush) state.system.fsync(fd, close);
    else close();
  },

  get pending() {
    return this.fd === null;
  },
};

function inherit(Stream, Base, methods) {
  Object.setPrototypeOf(Stream, Base);
  Object.setPrototypeOf(Stream.prototype, Base.prototype);
  Object.defineProperties(Stream.prototype, Object.getOwnPropertyDescriptors(common));
  Object.assign(Stream.prototype, methods);
}

function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return new ReadStream(path, given);
  const { end = Infinity, ...options } = initialize(this, path, given, 'r');
  if (end !== Infinity) validateInteger(end, 'end', 0);
  if (this.start > end) throw require('internal/errors').outOfRange('start', `<= "end" (here: ${end})`, this.start);
  this.end = end;
  this.bytesRead = 0;
  Readable.call(this, { ...options, highWaterMark: options.highWaterMark ?? 64 << 10 });
}

inherit(ReadStream, Readable, {
  _read(size) {
    size = Math.min(size, this.end + 1 - (this.pos ?? this.bytesRead));
    if (size <= 0) return this.push(null);
    const room = Buffer.allocUnsafeSlow(size);
    callOnFile(this, 'read', [room, 0, size, this.pos], (error, count) => {
      if (error) return this.destroy(error);
      this.bytesRead += count;
      // A short chunk is copied, so that it does not retain the rest.
      if (!this.destroyed) this.push(count === 0 ? null : count === size ? room : Buffer.from(room.subarray(0, count)));
    });
  },

  close(callback) {
    if (typeof callback === 'function') finished(this, callback);
    this.destroy();
  },
});

function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return new WriteStream(path, given);
  const options = initialize(this, path, given, 'w');
  this.bytesWritten = 0;
  Writable.call(this, { ...options, decodeStrings: true, defaultEncoding: options.encoding ?? undefined });
}

inherit(WriteStream, Writable, {
  _write(chunk, encoding, callback) {
    callOnFile(this, 'write', [chunk, 0, chunk.length, this.pos], (error, count) => {
      if (error) return callback(error);
      this.bytesWritten += count;
      if (count < chunk.length && !this.destroyed) this._write(chunk.subarray(count), encoding, callback);
      else callback();
    });
  },

  _writev(entries, callback) {
    this._write(Buffer.concat(entries.map((entry) => entry.chunk)), 'buffer', callback);
  },

  close(callback) {
    if (callback && this.closed) require('internal/next_tick').nextTick(callback);
    else if (callback) this.once('close', callback);
    this.once('finish', () => this.destroy()).end();
  },

  destroySoon: Writable.prototype.end,
});

module.exports = {
  ReadStream,
  WriteStream,
  createReadStream: (path, options) => new ReadStream(path, options),
  createWriteStream: (path, options) => new WriteStream(path, options),
};
