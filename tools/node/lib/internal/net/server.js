// `net.Server`

const native = binding('net');
const EventEmitter = require('events');
const { normalizeArguments } = require('internal/net/arguments');
const { codeOf, coded, socketError, validatePort } = require('internal/net/errors');
const { ListeningHandle } = require('internal/net/handle');
const { isIP } = require('internal/net/ip');
const { kLink } = require('internal/net/link');
const { Socket } = require('internal/net/socket');
const { nextTick } = require('internal/next_tick');
const { validateAbortSignal, validateObject } = require('internal/validate');

const DEFAULT_BACKLOG = 511;
const kListener = Symbol('listener');

/** One spell of listening, from `listen` to `close`. */
class Listener {
  handle = null;
  path = undefined;

  constructor(server) {
    this.server = server;
  }

  /** Without a host, it listens on every address of both families if it can. */
  open(host, port, options) {
    const { server } = this;
    if (server[kListener] !== this) return;
    const attempt = (address) => native.listen(address, port, options.backlog || DEFAULT_BACKLOG, options.ipv6Only, options.reusePort);
    let descriptor = attempt(host ?? '::');
    if (host === undefined && typeof descriptor === 'number' && codeOf(descriptor) !== 'EADDRINUSE') {
      descriptor = attempt((host = '0.0.0.0'));
    }
    const handle = ListeningHandle.open(descriptor);
    if (typeof handle === 'number') {
      server[kListener] = null;
      nextTick(() => server.emit('error', socketError(handle, 'listen', host ?? '::', port)));
      return;
    }
    server._handle = this.handle = Object.assign(handle, { owner: this });
    handle.setReferenced(!server._unref);
    if (port === undefined) this.path = host;
    nextTick(() => server[kListener] === this && server.emit('listening'));
  }

  close() {
    this.handle?.close();
    if (this.path === undefined || this.path.startsWith('\0')) return;
    try {
      require('fs').unlinkSync(this.path);
    } catch {
      // Somebody else has removed it.
    }
  }

  onAcceptError(errno) {
    this.server.emit('error', socketError(errno, 'accept'));
  }

  onConnection(handle) {
    const { server } = this;
    if (server._connections >= (server.maxConnections ?? Infinity) || server.blockList) {
      const [local, remote] = [handle.address(false), handle.address(true)];
      const isBlocked = remote !== undefined && server.blockList?.check(remote.address, remote.family);
      if (isBlocked || server._connections >= (server.maxConnections ?? Infinity)) {
        handle.close();
        if (!isBlocked) server.emit('drop', local && { ...prefixed('local', local), ...prefixed('remote', remote) });
        return;
      }
    }
    const { allowHalfOpen, highWaterMark, noDelay, keepAlive, keepAliveInitialDelay } = server;
    const socket = new Socket({ allowHalfOpen, highWaterMark, noDelay, keepAlive, keepAliveInitialDelay });
    socket.server = socket._server = server;
    socket[kLink].attach(handle);
    server._connections++;
    if (server.pauseOnConnect) socket.pause();
    else socket.read(0);
    server.emit('connection', socket);
  }
}

function prefixed(end, { address, port, family } = {}) {
  return { [`${end}Address`]: address, [`${end}Port`]: port, [`${end}Family`]: family };
}

function Server(options, onConnection) {
  if (!(this instanceof Server)) return new Server(options, onConnection);
  EventEmitter.call(this);
  if (typeof options === 'function') [options, onConnection] = [{}, options];
  validateObject((options ??= {}), 'options');
  if (typeof onConnection === 'function') this.on('connection', onConnection);
  this[kListener] = this._handle = null;
  this._connections = 0;
  this._unref = false;
  for (const name of ['allowHalfOpen', 'pauseOnConnect', 'noDelay', 'keepAlive']) this[name] = Boolean(options[name]);
  this.keepAliveInitialDelay = options.keepAliveInitialDelay ?? 0;
  this.highWaterMark = options.highWaterMark;
  this.blockList = options.blockList;
}
Object.setPrototypeOf(Server.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Server, EventEmitter);

function closeOnAbort(server, signal) {
  const close = () => server.close();
  if (signal.aborted) return nextTick(close);
  signal.addEventListener('abort', close, { once: true });
  return server.once('close', () => signal.removeEventListener('abort', close));
}

function emitCloseIfDrained(server) {
  if (server._handle === null && server._connections === 0) nextTick(() => server.emit('close'));
}

Object.assign(Server.prototype, {
  listen(...args) {
    const [given, callback] = normalizeArguments(args);
    const options = { backlog: args.slice(1).find((it) => typeof it === 'number'), ...given };
    const errors = () => require('internal/errors');
    if (this._handle !== null) throw coded('ERR_SERVER_ALREADY_LISTEN', 'Listen method has been called more than once without closing.');
    if (options.fd !== undefined || given._handle) throw errors().unsupported('listening on a given file descriptor');
    const hasPath = typeof options.path === 'string' && (options.port ?? null) === null;
    if (!hasPath && !('port' in options)) throw errors().invalidArgValue('options', given, 'must have the property "port" or "path"');
    const port = hasPath ? undefined : validatePort(options.port ?? 0, 'options.port');
    validateAbortSignal(options.signal, 'options.signal');

    if (callback !== null) this.once('listening', callback);
    if (options.signal) closeOnAbort(this, options.signal);
    const listener = (this[kListener] = new Listener(this));
    if (hasPath || !options.host) listener.open(hasPath ? options.path : undefined, port, options);
    else if (isIP(options.host)) nextTick(() => listener.open(options.host, port, options));
    else require('dns').lookup(options.host, (error, host) => (error ? this.emit('error', error) : listener.open(host, port, options)));
    return this;
  },

  address() {
    return this._handle === null ? null : this[kListener].path ?? this._handle.address(false);
  },

  getConnections(callback) {
    nextTick(callback, null, this._connections);
    return this;
  },

  close(callback) {
    const wasListening = this._handle !== null;
    if (typeof callback === 'function') {
      this.once('close', () => (wasListening ? callback.call(this) : callback(coded('ERR_SERVER_NOT_RUNNING', 'Server is not running.'))));
    }
    this[kListener]?.close();
    this[kListener] = this._handle = null;
    emitCloseIfDrained(this);
    return this;
  },

  async [Symbol.asyncDispose]() {
    if (this._handle !== null) await new Promise((resolve) => this.close(resolve));
  },

  _forgetConnection() {
    this._connections--;
    emitCloseIfDrained(this);
  },

  ref() {
    this._unref = false;
    this._handle?.setReferenced(true);
    return this;
  },

  unref() {
    this._unref = true;
    this._handle?.setReferenced(false);
    return this;
  },
});

Object.defineProperty(Server.prototype, 'listening', {
  configurable: true,
  enumerable: true,
  get() {
    return Boolean(this._handle);
  },
});

module.exports = { Server };
