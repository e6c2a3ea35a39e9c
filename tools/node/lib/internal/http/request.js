// `http.ClientRequest`

const { getContext, setContext } = binding('event_loop');
const { Buffer } = require('buffer');
const { errorMonitor } = require('events');
const { clientError, clientRequestCreated, clientRequestStart } = require('internal/http/channels');
const { ClientConnection } = require('internal/http/client_connection');
const { validateHeaderName } = require('internal/http/fields');
const { kUniqueHeaders, storeHead } = require('internal/http/head');
const { headersSent } = require('internal/http/header_methods');
const { OutgoingMessage, closeMessage, kErrored } = require('internal/http/outgoing');
const { coded, plainError } = require('internal/net/errors');
const { nextTick } = require('internal/next_tick');
const { validateAbortSignal, validateInteger, validateNumber, validateString } = require('internal/validate');

const kContext = Symbol('context');
const UNESCAPED = /[^\x21-\xff]/;
/** Their bodies are not chunked unless the program says so. */
const BODILESS_METHODS = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT']);

/** Takes `(url, options, callback)`, of which any may be left out. */
function ClientRequest(...args) {
  OutgoingMessage.call(this);
  const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
  const options = optionsOf(args[0], args[1]);
  const agent = (this.agent = agentFor(options));
  const protocol = options.protocol || 'http:';
  if (agent && protocol !== (agent.protocol ?? 'http:')) {
    if (protocol === 'https:') throw require('internal/errors').unsupported('TLS yet (https: in http.request)');
    throw coded('ERR_INVALID_PROTOCOL', `Protocol "${protocol}" not supported. Expected "${agent.protocol}"`, TypeError);
  }
  const defaultPort = options.defaultPort || agent?.defaultPort;
  options.port ||= defaultPort || 80;
  options.host = options.hostname || options.host || 'localhost';
  validateString(options.host, 'options.host');
  validateString(options.method ?? '', 'options.method');
  validateHeaderName(options.method || 'GET', 'Method');
  if (options.maxHeaderSize !== undefined) validateInteger(options.maxHeaderSize, 'maxHeaderSize', 0);
  if (options.timeout !== undefined) validateNumber(options.timeout, 'timeout', 0);

  this.method = options.method ? options.method.toUpperCase() : 'GET';
  this.path = validatePath(options.path || '/');
  this.host = options.host;
  this.protocol = protocol;
  this.timeout = options.timeout;
  this.maxHeaderSize = options.maxHeaderSize;
  this.maxHeadersCount = null;
  this.joinDuplicateHeaders = options.joinDuplicateHeaders ?? false;
  this.useChunkedEncodingByDefault = !BODILESS_METHODS.has(this.method);
  this.shouldKeepAlive = Boolean(agent) && (agent.keepAlive || Number.isFinite(agent.maxSockets));
  this.res = null;
  this.aborted = false;
  this.reusedSocket = false;
  this[kContext] = getContext();
  if (options.uniqueHeaders) this[kUniqueHeaders] = new Set(options.uniqueHeaders.map((name) => name.toLowerCase()));
  if (callback) this.once('response', callback);
  setFirstHeaders(this, options, defaultPort);
  if (options.signal) destroyOnAbort(this, options.signal);

  // What is left goes to `net.connect`, to which these would mean something else.
  options.signal = undefined;
  if (agent) agent.addRequest(this, options);
  else connectDirectly(this, { ...options, path: options.socketPath });
  if (clientRequestCreated.hasSubscribers) clientRequestCreated.publish({ request: this });
  if (clientRequestStart.hasSubscribers) this.once('prefinish', () => clientRequestStart.publish({ request: this }));
  if (clientError.hasSubscribers) this.on(errorMonitor, (error) => clientError.publish({ request: this, error }));
}
Object.setPrototypeOf(ClientRequest.prototype, OutgoingMessage.prototype);
Object.setPrototypeOf(ClientRequest, OutgoingMessage);

function optionsOf(first, second) {
  if (typeof first === 'string') first = new (require('url').URL)(first);
  const isUrl = Boolean(first?.href) && first.path === undefined && first.searchParams !== undefined;
  return isUrl ? { ...require('url').urlToHttpOptions(first), ...second } : { ...first, ...second };
}

function agentFor({ agent, createConnection }) {
  if (agent === false) return new (require('http').Agent)();
  if (agent === undefined || agent === null) return createConnection ? undefined : require('http').globalAgent;
  if (typeof agent.addRequest === 'function') return agent;
  throw require('internal/errors').invalidArgType('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

function validatePath(path) {
  if (UNESCAPED.test(path)) throw coded('ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters', TypeError);
  return path;
}

function firstLineOf({ method, path }) {
  validateHeaderName(method, 'Method');
  return `${method} ${validatePath(path)} HTTP/1.1\r\n`;
}

function setFirstHeaders(request, { headers, host, port, auth, setHost, setDefaultHeaders = true }, defaultPort) {
  if (!setDefaultHeaders) request._removedConnection = request._removedContLen = request._removedTE = true;
  if (Array.isArray(headers)) {
    storeHead(request, firstLineOf(request), headers);
    return;
  }
  if (headers) for (const name of Object.keys(headers)) request.setHeader(name, headers[name]);
  if ((setHost ?? setDefaultHeaders) && !request.hasHeader('host')) {
    const name = host.indexOf(':') === host.lastIndexOf(':') || host[0] === '[' ? host : `[${host}]`;
    request.setHeader('Host', Number(port) === defaultPort ? name : `${name}:${port}`);
  }
  if (auth && !request.hasHeader('authorization')) request.setHeader('Authorization', `Basic ${Buffer.from(auth).toString('base64')}`);
  if (request.hasHeader('expect')) request._implicitHeader();
}

function destroyOnAbort(request, signal) {
  validateAbortSignal(signal, 'options.signal');
  const abort = () => request.destroy(require('internal/errors').abortedBy(signal));
  if (signal.aborted) return abort();
  signal.addEventListener('abort', abort, { once: true });
  return request.once('close', () => signal.removeEventListener('abort', abort));
}

function connectDirectly(request, options) {
  const onCreated = require('internal/http/agent').onlyOnce((error, socket) => request.onSocket(socket, error));
  try {
    const socket = options.createConnection(options, onCreated);
    if (socket) onCreated(null, socket);
  } catch (error) {
    onCreated(error);
  }
}

function takeSocket(request, socket, error, onEarlyError) {
  setContext(request[kContext]);
  socket?.removeListener('error', onEarlyError);
  if (socket && !error && !request.destroyed) {
    const timeout = request.timeout ?? request.agent?.options?.timeout;
    if (timeout && timeout !== socket.timeout) socket.setTimeout?.(timeout);
    ClientConnection.serve(socket, request, request[kContext]);
    return;
  }
  if (request.agent && socket && !error) socket.emit('free');
  else socket?.destroy();
  failWithoutSocket(request, error);
}

function failWithoutSocket(request, error = request[kErrored]) {
  if (request._closed) return;
  request.destroyed = true;
  if (error || !request.aborted) request.emit('error', error ?? plainError('ECONNRESET', 'socket hang up'));
  closeMessage(request);
}

function whenConnected(request, action) {
  if (!request.socket) request.once('socket', () => whenConnected(request, action));
  else if (request.socket.connecting) request.socket.once('connect', () => action(request.socket));
  else action(request.socket);
}

Object.assign(ClientRequest.prototype, {
  _implicitHeader() {
    if (this._header) throw headersSent('render');
    storeHead(this, firstLineOf(this));
  },

  /** An agent calls this, with a socket or with the reason why there is none. */
  onSocket(socket, error) {
    const onEarlyError = (early) => {
      error ??= early;
    };
    socket?.on('error', onEarlyError);
    nextTick(() => takeSocket(this, socket, error ?? undefined, onEarlyError));
  },

  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[kErrored] = error;
    this.res?._dump();
    if (this.socket) this.socket.destroy(error);
    else nextTick(failWithoutSocket, this);
    return this;
  },

  abort() {
    if (!this.aborted) nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  },

  setTimeout(delay, callback) {
    if (this.res?.readableEnded) return this;
    validateNumber(delay, 'msecs', 0);
    if (callback) this.once('timeout', callback);
    whenConnected(this, (socket) => socket.setTimeout(delay));
    return this;
  },

  clearTimeout(callback) {
    this.setTimeout(0, callback);
  },

  setNoDelay(isOn) {
    whenConnected(this, (socket) => socket.setNoDelay(isOn));
  },

  setSocketKeepAlive(isOn, initialDelay) {
    whenConnected(this, (socket) => socket.setKeepAlive(isOn, initialDelay));
  },
});

module.exports = { ClientRequest };
