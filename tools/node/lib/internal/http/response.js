// `http.ServerResponse`

const { serverResponseCreated } = require('internal/http/channels');
const { STATUS_CODES } = require('internal/http/constants');
const { forEachField, validateHeaderName, validateHeaderValue, validateText } = require('internal/http/fields');
const { kHeaders, storeHead } = require('internal/http/head');
const { headersSent } = require('internal/http/header_methods');
const { OutgoingMessage, closeMessage, flush, kOutbox } = require('internal/http/outgoing');
const { coded } = require('internal/net/errors');
const { validateInteger, validateObject } = require('internal/validate');

function ServerResponse(request, options) {
  OutgoingMessage.call(this, options);
  this.req = request;
  this.sendDate = true;
  this.statusCode = 200;
  this.statusMessage = undefined;
  this.maxRequestsOnConnectionReached = false;
  this._keepAliveTimeout = 0;
  this._maxRequestsPerSocket = 0;
  this._sent100 = false;
  this._expect_continue = false;
  if (request.method === 'HEAD') this._hasBody = false;
  if (options?.rejectNonStandardBodyWrites) this._rejectsBody = true;
  if (request.httpVersionMinor === 0) {
    this.useChunkedEncodingByDefault = /\bchunked\b/i.test(request.headers.te);
    this.shouldKeepAlive = false;
  }
  if (serverResponseCreated.hasSubscribers) serverResponseCreated.publish({ request, response: this });
}
Object.setPrototypeOf(ServerResponse.prototype, OutgoingMessage.prototype);
Object.setPrototypeOf(ServerResponse, OutgoingMessage);

Object.assign(ServerResponse.prototype, {
  statusCode: 200,

  writeHead(statusCode, reason, headers) {
    if (this._header) throw headersSent('write');
    const status = statusCode | 0;
    if (status < 100 || status > 999) throw coded('ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${statusCode}`, RangeError);
    if (typeof reason === 'string') {
      this.statusMessage = reason;
    } else {
      this.statusMessage ||= STATUS_CODES[status] ?? 'unknown';
      headers ??= reason;
    }
    this.statusCode = status;
    if (headers && this[kHeaders] !== null) {
      mergeHeaders(this, headers);
      headers = undefined;
    }
    if (this.statusMessage !== STATUS_CODES[status]) validateText(this.statusMessage, 'statusMessage');
    if (status < 200 || status === 204 || status === 304) this._hasBody = false;
    // The client may or may not send the body that it had announced.
    if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
    storeHead(this, `HTTP/1.1 ${status} ${this.statusMessage}\r\n`, headers);
    return this;
  },

  _implicitHeader() {
    this.writeHead(this.statusCode);
  },

  writeInformation(status, headers, callback) {
    if (this._header) throw headersSent('write');
    validateInteger(status, 'statusCode', 100, 199);
    let text = `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? 'unknown'}\r\n`;
    forEachField(headers ?? {}, (name, value) => {
      validateHeaderName(name);
      validateHeaderValue(name, value);
      text += `${name}: ${value}\r\n`;
    });
    this[kOutbox].addLatin1(`${text}\r\n`);
    if (typeof callback === 'function') this[kOutbox].addCallback(callback);
    flush(this);
  },

  writeContinue(callback) {
    this.writeInformation(100, null, callback);
    this._sent100 = true;
  },

  writeProcessing(callback) {
    this.writeInformation(102, null, callback);
  },

  writeEarlyHints(hints, callback) {
    validateObject(hints, 'hints');
    const { link, ...others } = hints;
    const links = [link ?? []].flat().join(', ');
    if (links !== '') this.writeInformation(103, { Link: links, ...others }, callback);
  },

  assignSocket(socket) {
    if (socket._httpMessage) throw coded('ERR_HTTP_SOCKET_ASSIGNED', 'ServerResponse has an already assigned socket');
    socket._httpMessage = this;
    this.socket = socket;
    // A server's own connections pass these on.
    if (socket.parser === undefined) socket.on('drain', onDrain).on('close', onClose);
    this.emit('socket', socket);
    flush(this);
  },

  detachSocket(socket) {
    if (socket.parser === undefined) socket.off('drain', onDrain).off('close', onClose);
    socket._httpMessage = null;
    this.socket = null;
  },
});

function onDrain() {
  flush(this._httpMessage);
}

function onClose() {
  if (this._httpMessage) closeMessage(this._httpMessage);
}

/** An array may name a header more than once. */
function mergeHeaders(response, headers) {
  const isList = Array.isArray(headers);
  if (isList) forEachField(headers, (name) => response.removeHeader(name));
  forEachField(headers, (name, value) => name && response[isList ? 'appendHeader' : 'setHeader'](name, value));
}

module.exports = { ServerResponse };
