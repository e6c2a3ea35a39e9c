// `http.Server`

const { now } = binding('event_loop');
const { KEEP_ALIVE_MARGIN_MS } = require('internal/http/constants');
const { kUniqueHeaders } = require('internal/http/head');
const { IncomingMessage } = require('internal/http/incoming');
const { ServerResponse } = require('internal/http/response');
const { ServerConnection, kState } = require('internal/http/server_connection');
const net = require('internal/net/server');
const { validateInteger, validateObject } = require('internal/validate');

/** In milliseconds. */
const TIMES = {
  requestTimeout: 300_000,
  headersTimeout: 60_000,
  keepAliveTimeout: 5000,
  keepAliveTimeoutBuffer: KEEP_ALIVE_MARGIN_MS,
  connectionsCheckingInterval: 30_000,
};

function Server(options, onRequest) {
  if (!(this instanceof Server)) return new Server(options, onRequest);
  if (typeof options === 'function') [options, onRequest] = [{}, options];
  validateObject((options ??= {}), 'options');
  net.Server.call(this, { ...options, allowHalfOpen: true, noDelay: options.noDelay ?? true });

  for (const [name, fallback] of Object.entries(TIMES)) validateInteger((this[name] = options[name] ?? fallback), name, 0);
  if (this.requestTimeout > 0 && this.headersTimeout > this.requestTimeout) {
    if (options.headersTimeout !== undefined) {
      throw require('internal/errors').outOfRange('headersTimeout', '<= requestTimeout', options.headersTimeout);
    }
    this.headersTimeout = this.requestTimeout;
  }
  if (options.maxHeaderSize !== undefined) validateInteger(options.maxHeaderSize, 'maxHeaderSize', 0);
  this.maxHeaderSize = options.maxHeaderSize;
  this.requireHostHeader = options.requireHostHeader ?? true;
  this.joinDuplicateHeaders = options.joinDuplicateHeaders ?? false;
  this.rejectNonStandardBodyWrites = options.rejectNonStandardBodyWrites ?? false;
  this.shouldUpgradeCallback = options.shouldUpgradeCallback ?? (() => this.listenerCount('upgrade') > 0);
  this.httpAllowHalfOpen = false;
  this.timeout = 0;
  this.maxHeadersCount = null;
  this.maxRequestsPerSocket = 0;
  this[kUniqueHeaders] = options.uniqueHeaders ? new Set(options.uniqueHeaders.map((name) => name.toLowerCase())) : null;
  this[kState] = {
    IncomingMessage: options.IncomingMessage ?? IncomingMessage,
    ServerResponse: options.ServerResponse ?? ServerResponse,
    connections: new Set(),
    deadlineTimer: null,
  };

  if (onRequest) this.on('request', onRequest);
  this.on('connection', onConnection);
  this.on('listening', watchDeadlines);
}
Object.setPrototypeOf(Server.prototype, net.Server.prototype);
Object.setPrototypeOf(Server, net.Server);

function onConnection(socket) {
  new ServerConnection(this, socket);
}

function watchDeadlines() {
  const state = this[kState];
  state.deadlineTimer?.close();
  state.deadlineTimer = require('timers').setInterval(checkDeadlines, this.connectionsCheckingInterval, state).unref();
}

function checkDeadlines({ connections }) {
  const time = now();
  for (const connection of connections) connection.checkDeadlines(time);
}

Object.assign(Server.prototype, {
  close(callback) {
    this.closeIdleConnections();
    this[kState].deadlineTimer?.close();
    return net.Server.prototype.close.call(this, callback);
  },

  closeAllConnections() {
    for (const { socket } of this[kState].connections) socket.destroy();
  },

  closeIdleConnections() {
    for (const { isIdle, socket } of this[kState].connections) if (isIdle) socket.destroy();
  },

  setTimeout(delay, callback) {
    this.timeout = delay;
    return callback ? this.on('timeout', callback) : this;
  },

  [Symbol.for('nodejs.rejection')](error, event, request, response) {
    if (event !== 'request') {
      this.emit('error', error);
    } else if (response.headersSent) {
      response.destroy();
    } else {
      for (const name of response.getHeaderNames()) response.removeHeader(name);
      response.writeHead(500).end('Internal Server Error');
    }
  },
});

module.exports = { Server, onConnection };
