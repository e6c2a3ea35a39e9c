// A program that only serves does not load the client.

const { MAX_HEADER_SIZE, METHODS, STATUS_CODES } = require('internal/http/constants');
const { validateHeaderName, validateHeaderValue } = require('internal/http/fields');
const { IncomingMessage } = require('internal/http/incoming');
const { OutgoingMessage } = require('internal/http/outgoing');
const { ServerResponse } = require('internal/http/response');
const { Server, onConnection } = require('internal/http/server');
const { defineLazy } = require('internal/lazy');
const { validateInteger } = require('internal/validate');

function request(...args) {
  return new (require('internal/http/request').ClientRequest)(...args);
}

module.exports = {
  IncomingMessage,
  METHODS,
  OutgoingMessage,
  STATUS_CODES,
  Server,
  ServerResponse,
  _connectionListener: onConnection,
  createServer: (options, onRequest) => new Server(options, onRequest),
  get: (...args) => request(...args).end(),
  maxHeaderSize: MAX_HEADER_SIZE,
  request,
  /** A parser here is a few fields, and none is pooled. */
  setMaxIdleHTTPParsers: (most) => validateInteger(most, 'max', 1),
  validateHeaderName,
  validateHeaderValue,
};
defineLazy(module.exports, 'internal/http/agent', ['Agent', 'globalAgent']);
defineLazy(module.exports, 'internal/http/request', ['ClientRequest']);
