// `http.IncomingMessage`: a request that a server has received, or a response that a client has.

const { Readable } = require('stream');
const { MAX_HEADERS_COUNT } = require('internal/http/constants');
const { combineFields, distinctFields } = require('internal/http/fields');
const { nextTick } = require('internal/next_tick');

const kHeaders = Symbol('headers');
const kMaxFields = Symbol('maxFields');
/** The connection that is still receiving the body, and has `setBodyWanted(isWanted)`. */
const kSource = Symbol('source');

function IncomingMessage(socket) {
  Readable.call(this, socket ? { highWaterMark: socket.readableHighWaterMark } : undefined);
  this.socket = socket;
  this.httpVersionMajor = null;
  this.httpVersionMinor = null;
  this.httpVersion = null;
  this.complete = false;
  this.rawHeaders = [];
  this.rawTrailers = [];
  this.joinDuplicateHeaders = false;
  this.aborted = false;
  this.upgrade = null;
  this.url = '';
  this.method = null;
  this.statusCode = null;
  this.statusMessage = null;
  this.client = socket;
  this._consuming = false;
  this._dumped = false;
  this[kHeaders] = null;
  this[kMaxFields] = MAX_HEADERS_COUNT;
  this[kSource] = null;
}
Object.setPrototypeOf(IncomingMessage.prototype, Readable.prototype);
Object.setPrototypeOf(IncomingMessage, Readable);

Object.assign(IncomingMessage.prototype, {
  setTimeout(delay, callback) {
    if (callback) this.on('timeout', callback);
    this.socket.setTimeout(delay);
    return this;
  },

  _read() {
    this._consuming = true;
    this[kSource]?.setBodyWanted(true);
  },

  _destroy(error, callback) {
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit('aborted');
      if (this.socket && !this.socket.destroyed) this.socket.destroy(error);
    }
    // A peer that goes away must not end a program that does not care.
    nextTick(finishDestroying, this, error, callback);
  },

  /** Drops the body that nobody has asked for. */
  _dump() {
    if (this._dumped) return;
    this._dumped = true;
    this.removeAllListeners('data');
    this.resume();
  },
});

function finishDestroying(message, error, callback) {
  callback(error && message.listenerCount('error') > 0 ? error : null);
}

/** A property that is computed when it is first read after `isKnown`, and can be assigned. */
function defineComputed(name, key, compute, isKnown = () => true) {
  Object.defineProperty(IncomingMessage.prototype, name, {
    configurable: true,
    get() {
      return this[key] ?? (isKnown(this) ? (this[key] = compute(this)) : compute(this));
    },
    set(value) {
      this[key] = value;
    },
  });
}

function signalOf(message) {
  const controller = new AbortController();
  if (message.destroyed) controller.abort();
  else message.once('close', () => controller.abort());
  return controller.signal;
}

const isComplete = (message) => message.complete;
defineComputed('headersDistinct', Symbol('headersDistinct'), (it) => distinctFields(it.rawHeaders, it[kMaxFields]));
defineComputed('trailers', Symbol('trailers'), (it) => combineFields(it.rawTrailers, it[kMaxFields], it.joinDuplicateHeaders), isComplete);
defineComputed('trailersDistinct', Symbol('trailersDistinct'), (it) => distinctFields(it.rawTrailers, it[kMaxFields]), isComplete);
defineComputed('signal', Symbol('signal'), signalOf);

Object.defineProperties(IncomingMessage.prototype, {
  headers: {
    configurable: true,
    get() {
      return (this[kHeaders] ??= combineFields(this.rawHeaders, this[kMaxFields], this.joinDuplicateHeaders));
    },
    set(headers) {
      this[kHeaders] = headers;
    },
  },
  connection: {
    configurable: true,
    get() {
      return this.socket;
    },
    set(socket) {
      this.socket = socket;
    },
  },
});

/** `settings` is the server, or the client's request. */
function beginMessage(message, source, head, settings) {
  message.httpVersionMajor = 1;
  message.httpVersionMinor = head.minorVersion;
  message.httpVersion = head.minorVersion === 1 ? '1.1' : '1.0';
  message.rawHeaders = head.rawHeaders;
  message.joinDuplicateHeaders = settings.joinDuplicateHeaders;
  message[kMaxFields] = (settings.maxHeadersCount ?? MAX_HEADERS_COUNT) || Infinity;
  message[kSource] = source;
  return message;
}

function addToBody(message, chunk) {
  if (!message._dumped && !message.destroyed && !message.push(chunk)) message[kSource]?.setBodyWanted(false);
}

function endMessage(message, rawTrailers) {
  const source = message[kSource];
  message[kSource] = null;
  message.complete = true;
  if (rawTrailers !== null) message.rawTrailers = rawTrailers;
  message.push(null);
  source?.setBodyWanted(true);
}

module.exports = { IncomingMessage, addToBody, beginMessage, endMessage };
