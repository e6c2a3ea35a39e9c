// `process.stdout` and `stderr`.
//
// Most programs only write, or ask `isTTY`, and need not load `stream` for that. So a stream that is
// no terminal starts as an emitter with those few members, and becomes a `Writable` when anything
// else is asked of it.

const EventEmitter = require('events');
const stdio = binding('stdio');

const STREAMS = { stdout: 1, stderr: 2 };

/** The methods of a `Writable` that writes to a standard stream, and that is never closed. */
const writing = {
  _write(chunk, encoding, callback) {
    try {
      stdio.write(this.fd, isUtf8(encoding) || typeof chunk !== 'string' ? chunk : require('buffer').Buffer.from(chunk, encoding));
    } catch (error) {
      return callback(error);
    }
    callback();
  },
  _destroy(error, callback) {
    callback(error);
    this._undestroy?.();
  },
};

const WRITABLE_OPTIONS = { decodeStrings: false, emitClose: false };

function isUtf8(encoding) {
  return encoding === undefined || encoding === 'utf8' || encoding === 'utf-8';
}

function deferredStream(fd) {
  let Writable;
  function becomeWritable() {
    if (Writable !== undefined) return Writable.prototype;
    ({ Writable } = require('stream'));
    Object.setPrototypeOf(members, Writable.prototype);
    const { _events, _eventsCount } = stream;
    Writable.call(stream, WRITABLE_OPTIONS);
    Object.assign(stream, { _events, _eventsCount });
    return Writable.prototype;
  }

  const members = {
    __proto__: EventEmitter.prototype,
    ...writing,
    // Asking for these must not count as asking for something else.
    isTTY: undefined,
    columns: undefined,
    rows: undefined,
    then: undefined,
    write(chunk, encoding, callback) {
      const isPlain = Writable === undefined && isUtf8(encoding) && callback === undefined;
      if (!isPlain || (typeof chunk !== 'string' && !(chunk instanceof Uint8Array))) {
        return becomeWritable().write.call(this, chunk, encoding, callback);
      }
      stream._write(chunk, encoding, reportFailure);
      return true;
    },
  };
  const stream = Object.assign(Object.create(members), { fd, _isStdio: true });
  EventEmitter.call(stream);
  function reportFailure(error) {
    if (error !== undefined) require('process').nextTick(() => stream.emit('error', error));
  }

  const isEarly = (key) => key in EventEmitter.prototype && key !== 'constructor';
  const completed = () => becomeWritable() && stream;
  const standIn = new Proxy(Object.create(EventEmitter.prototype), {
    get: (emitter, key, receiver) => Reflect.get(isEarly(key) ? emitter : completed(), key, receiver),
    has: (emitter, key) => isEarly(key) || key in completed(),
    getPrototypeOf: becomeWritable,
  });
  Object.setPrototypeOf(members, standIn);
  return stream;
}

function open(fd) {
  if (!binding('tty').isTerminal(fd)) return deferredStream(fd);
  const terminal = Object.assign(new (require('tty').WriteStream)(fd), { _isStdio: true });
  require('process').on('SIGWINCH', () => terminal._refreshSize());
  return terminal;
}

module.exports = { WRITABLE_OPTIONS, writing };
for (const [name, fd] of Object.entries(STREAMS)) Object.defineProperty(module.exports, name, { get: () => open(fd) });
