// `net.Socket`

const native = binding('net');
const { Duplex } = require('stream');
const { normalizeArguments } = require('internal/net/arguments');
const { coded, plainError } = require('internal/net/errors');
const { SocketLink, kLink } = require('internal/net/link');
const { addPart } = require('internal/net/parts');
const { nextTick } = require('internal/next_tick');
const { Immediate, Timeout } = require('internal/timers');
const { validateFunction, validateNumber } = require('internal/validate');

const LONGEST_DELAY = 2 ** 31 - 1;

function Socket(options = {}) {
  if (!(this instanceof Socket)) return new Socket(options);
  if (typeof options === 'number' || options.fd !== undefined) {
    throw require('internal/errors').unsupported('sockets on a given file descriptor');
  }
  const link = (this[kLink] = new SocketLink(this));
  Duplex.call(this, { allowHalfOpen: false, ...options, emitClose: false, autoDestroy: true, decodeStrings: false });
  this.connecting = false;
  this.server = this._server = null;
  link.noDelay = Boolean(options.noDelay);
  link.reader = options.onread ?? null;
  if (options.keepAlive) this.setKeepAlive(true, options.keepAliveInitialDelay);
}
Object.setPrototypeOf(Socket.prototype, Duplex.prototype);
Object.setPrototypeOf(Socket, Duplex);

function onConnected(socket, handle) {
  const link = socket[kLink];
  const { postponed } = link;
  link.connector = link.postponed = null;
  link.attach(handle);
  link.idleTimer?.refresh();
  socket.connecting = false;
  postponed?.();
  socket.emit('connect');
  socket.emit('ready');
  if (!socket.isPaused()) socket.read(0);
}

function peerOf(socket) {
  const link = socket[kLink];
  return (link.peer ??= link.handle?.address(true));
}

Object.assign(Socket.prototype, {
  connect(...args) {
    const [options, callback] = Array.isArray(args[0]) ? args[0] : normalizeArguments(args);
    const link = this[kLink];
    const connector = new (require('internal/net/connect').Connector)(this, options, onConnected);
    if (link.handle !== null || link.connector !== null) {
      const code = this.connecting ? 'EALREADY' : 'EISCONN';
      return this.destroy(plainError(code, `connect ${code}`));
    }
    if (callback !== null) this.once('connect', callback);
    if (this.destroyed) this._undestroy();
    Object.assign(link, { connector, peer: undefined });
    this.connecting = true;
    connector.setReferenced(link.isReferenced);
    connector.start();
    return this;
  },

  _read() {
    this[kLink].setReading(true);
  },

  _write(chunk, encoding, callback) {
    const parts = [];
    this[kLink].write(parts, addPart(parts, chunk, encoding), callback);
  },

  _writev(chunks, callback) {
    const parts = [];
    let size = 0;
    for (let index = 0; index < chunks.length; index++) size += addPart(parts, chunks[index].chunk, chunks[index].encoding);
    this[kLink].write(parts, size, callback);
  },

  _final(callback) {
    this[kLink].shutDown(callback);
  },

  _destroy(error, callback) {
    this.connecting = false;
    this[kLink].close();
    callback(error);
    // As in Node, after the ticks, in which `error` is emitted.
    new Immediate(emitClose, [this, Boolean(error)]);
    this._server?._forgetConnection();
  },

  _onTimeout() {
    this.emit('timeout');
  },

  write(chunk, encoding, callback) {
    if (!this.writableEnded || !this.readableEnded || this.allowHalfOpen) {
      return Duplex.prototype.write.call(this, chunk, encoding, callback);
    }
    const error = plainError('EPIPE', 'This socket has been ended by the other party');
    const report = typeof encoding === 'function' ? encoding : callback;
    if (typeof report === 'function') nextTick(report, error);
    this.destroy(error);
    return false;
  },

  pause() {
    if (this[kLink].reader !== null) this[kLink].setReading(false);
    return Duplex.prototype.pause.call(this);
  },

  resume() {
    if (this[kLink].reader !== null) this[kLink].setReading(true);
    return Duplex.prototype.resume.call(this);
  },

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  },

  resetAndDestroy() {
    const { handle } = this[kLink];
    if (this.connecting) return this.once('connect', this.resetAndDestroy);
    if (handle === null) return this.destroy(coded('ERR_SOCKET_CLOSED', 'Socket is closed'));
    native.resetOnClose(handle.descriptor);
    return this.destroy();
  },

  setTimeout(delay, callback) {
    if (this.destroyed) return this;
    validateNumber(delay, 'msecs', 0);
    if (callback !== undefined) validateFunction(callback, 'callback');
    const link = this[kLink];
    this.timeout = delay;
    link.idleTimer?.close();
    link.idleTimer = delay === 0 ? null : new Timeout(onIdle, Math.min(Math.max(delay, 1), LONGEST_DELAY), [this], false).unref();
    if (callback !== undefined) this[delay === 0 ? 'removeListener' : 'once']('timeout', callback);
    return this;
  },

  setNoDelay(isOn = true) {
    const link = this[kLink];
    if (link.noDelay !== Boolean(isOn) && link.handle !== null) native.setNoDelay(link.handle.descriptor, isOn);
    link.noDelay = Boolean(isOn);
    return this;
  },

  setKeepAlive(isOn = false, initialDelay = 0) {
    const link = this[kLink];
    const seconds = isOn ? Math.max(Math.trunc(initialDelay / 1000) || 0, 0) : -1;
    if (link.keepAlive !== seconds && link.handle !== null) native.setKeepAlive(link.handle.descriptor, isOn, seconds);
    link.keepAlive = seconds;
    return this;
  },

  address() {
    return this[kLink].handle?.address(false) ?? {};
  },

  ref() {
    return setReferenced(this, true);
  },

  unref() {
    return setReferenced(this, false);
  },
});

function emitClose(socket, hadError) {
  socket.emit('close', hadError);
}

function onIdle(socket) {
  socket._onTimeout();
}

function setReferenced(socket, isReferenced) {
  const link = socket[kLink];
  link.isReferenced = isReferenced;
  (link.handle ?? link.connector)?.setReferenced(isReferenced);
  return socket;
}

const getters = {
  _handle: (socket) => socket[kLink]?.handle,
  bytesRead: (socket) => socket[kLink]?.bytesRead,
  bytesWritten: (socket) => socket[kLink]?.bytesWritten,
  bufferSize: (socket) => socket.writableLength,
  pending: (socket) => socket[kLink]?.handle === null,
  remoteAddress: (socket) => peerOf(socket)?.address,
  remoteFamily: (socket) => peerOf(socket)?.family,
  remotePort: (socket) => peerOf(socket)?.port,
  localAddress: (socket) => socket.address().address,
  localFamily: (socket) => socket.address().family,
  localPort: (socket) => socket.address().port,
  readyState({ connecting, readable, writable }) {
    if (connecting) return 'opening';
    if (readable) return writable ? 'open' : 'readOnly';
    return writable ? 'writeOnly' : 'closed';
  },
};
for (const [name, read] of Object.entries(getters)) {
  Object.defineProperty(Socket.prototype, name, {
    configurable: true,
    get() {
      return read(this);
    },
  });
}

function connect(...args) {
  const normalized = normalizeArguments(args);
  const [options] = normalized;
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(normalized);
}

module.exports = { Socket, connect };
