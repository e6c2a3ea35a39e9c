// `http.OutgoingMessage`: what a server's response and a client's request share.
// The fields with an underscore are those of Node's that packages read.

const { Stream, getDefaultHighWaterMark } = require('stream');
const { kHeaders, kUniqueHeaders } = require('internal/http/head');
const { headerMethods } = require('internal/http/header_methods');
const { Outbox } = require('internal/http/outbox');
const { coded } = require('internal/net/errors');
const { addPart } = require('internal/net/parts');
const { nextTick } = require('internal/next_tick');

const kOutbox = Symbol('outbox');
const kErrored = Symbol('errored');
const kHighWaterMark = Symbol('highWaterMark');

function OutgoingMessage(options) {
  Stream.call(this);
  this.writable = true;
  this.destroyed = false;
  this.finished = false;
  this.socket = null;
  this.chunkedEncoding = false;
  this.shouldKeepAlive = true;
  this.useChunkedEncodingByDefault = true;
  this.sendDate = false;
  this.strictContentLength = false;
  this._last = false;
  this._closed = false;
  this._hasBody = true;
  this._header = null;
  this._headerSent = false;
  this._contentLength = null;
  this._trailer = '';
  this[kHeaders] = null;
  this[kOutbox] = new Outbox();
  this[kHighWaterMark] = options?.highWaterMark ?? getDefaultHighWaterMark(false);
}
Object.setPrototypeOf(OutgoingMessage.prototype, Stream.prototype);
Object.setPrototypeOf(OutgoingMessage, Stream);

/** Gives the socket what is queued, if there is one by now, and emits `drain` if that is due. */
function flush(message) {
  const { socket, [kOutbox]: outbox } = message;
  outbox.isScheduled = false;
  if (socket === null || outbox.corks > 0) return;
  if (socket.destroyed || socket.writableEnded) {
    outbox.fail(destroyedError);
    return;
  }
  if (outbox.size > 0 || outbox.callbacks !== null) outbox.sendTo(socket);
  if (message.finished) {
    if (outbox.isHandedOver) return;
    outbox.isHandedOver = true;
    message.emit('prefinish');
  } else if (outbox.needsDrain && !socket.writableNeedDrain) {
    outbox.needsDrain = false;
    message.emit('drain');
  }
}

function flushSoon(message) {
  const outbox = message[kOutbox];
  if (!outbox.isScheduled) nextTick(flush, message);
  outbox.isScheduled = true;
}

function queueHead(message) {
  if (message._headerSent) return;
  message._headerSent = true;
  message[kOutbox].addLatin1(message._header);
}

/** Queues a piece of the body. `isAll` if no other follows it. */
function queueBody(message, chunk, encoding, isAll) {
  if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array)) {
    if (chunk === null) throw coded('ERR_STREAM_NULL_VALUES', 'May not write null values to stream', TypeError);
    throw require('internal/errors').invalidArgType('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
  }
  const part = [];
  const size = addPart(part, chunk, encoding);
  if (!message._header) {
    if (isAll) message._contentLength = size;
    message._implicitHeader();
  }
  const outbox = message[kOutbox];
  if (!message._hasBody) {
    if (size > 0 && message._rejectsBody) {
      throw coded('ERR_HTTP_BODY_NOT_ALLOWED', 'Adding content for this request method or response status is not allowed.');
    }
    return;
  }
  if (message.strictContentLength) checkLength(message, outbox.bodySize + size, isAll);
  queueHead(message);
  if (size === 0) return;
  if (message.chunkedEncoding) outbox.addLatin1(`${size.toString(16)}\r\n`);
  outbox.parts.push(part[0], size);
  outbox.size += size;
  outbox.bodySize += size;
  if (message.chunkedEncoding) outbox.addLatin1('\r\n');
}

function checkLength({ _contentLength: stated, chunkedEncoding }, actual, isAll) {
  if (stated === null || chunkedEncoding || (isAll ? actual === stated : actual <= stated)) return;
  const message = `Response body's content-length of ${actual} byte(s) does not match the content-length of ${stated} byte(s) set in header`;
  throw coded('ERR_HTTP_CONTENT_LENGTH_MISMATCH', message);
}

function destroyedError() {
  return coded('ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed');
}

/** Tells whether the message can take no more, and if so reports that. */
function refusesWrite(message, callback) {
  if (!message.finished && !message.destroyed) return false;
  const error = message.finished ? coded('ERR_STREAM_WRITE_AFTER_END', 'write after end') : destroyedError();
  const isHeard = !message.destroyed;
  nextTick(() => {
    if (typeof callback === 'function') callback(error);
    if (isHeard && !message._closed) message.emit('error', error);
  });
  return true;
}

function emitFinish(error) {
  if (!error) this.emit('finish');
}

/** Emits `close` once, when the message is done or its connection is gone. */
function closeMessage(message) {
  if (message._closed) return;
  message.destroyed = message._closed = true;
  message[kOutbox].fail(destroyedError);
  message.emit('close');
}

Object.assign(OutgoingMessage.prototype, headerMethods, {
  [kErrored]: null,
  [kUniqueHeaders]: null,
  _removedConnection: false,
  _removedContLen: false,
  _removedTE: false,
  _defaultKeepAlive: true,

  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') return OutgoingMessage.prototype.write.call(this, chunk, undefined, encoding);
    if (refusesWrite(this, callback)) return false;
    const outbox = this[kOutbox];
    queueBody(this, chunk, encoding, false);
    if (typeof callback === 'function') outbox.addCallback(callback);
    flushSoon(this);
    if (this.writableLength >= this.writableHighWaterMark) outbox.needsDrain = true;
    return !outbox.needsDrain;
  },

  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') return OutgoingMessage.prototype.end.call(this, undefined, undefined, chunk);
    if (typeof encoding === 'function') return OutgoingMessage.prototype.end.call(this, chunk, undefined, encoding);
    if (this.finished) {
      if (chunk) refusesWrite(this, callback);
      else if (typeof callback === 'function' && !this.writableFinished) this.once('finish', callback);
      else if (typeof callback === 'function') callback(coded('ERR_STREAM_ALREADY_FINISHED', 'Cannot call end after a stream was finished'));
      return this;
    }
    const outbox = this[kOutbox];
    queueBody(this, chunk || '', encoding, true);
    queueHead(this);
    if (this._hasBody && this.chunkedEncoding) outbox.addLatin1(`0\r\n${this._trailer}\r\n`);
    if (typeof callback === 'function') this.once('finish', callback);
    outbox.addCallback(emitFinish.bind(this));
    outbox.corks = 0;
    this.finished = true;
    if (this.destroyed) outbox.fail(destroyedError);
    else flush(this);
    return this;
  },

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    queueHead(this);
    flush(this);
  },

  cork() {
    this[kOutbox].corks++;
  },

  uncork() {
    if (this[kOutbox].corks > 0 && --this[kOutbox].corks === 0) flushSoon(this);
  },

  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[kErrored] = error;
    if (this.socket) this.socket.destroy(error);
    else this.once('socket', (socket) => socket.destroy(error));
    return this;
  },

  setTimeout(delay, callback) {
    if (callback) this.on('timeout', callback);
    if (this.socket) this.socket.setTimeout(delay);
    else this.once('socket', (socket) => socket.setTimeout(delay));
    return this;
  },

  pipe() {
    this.emit('error', coded('ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable'));
  },

  _implicitHeader() {
    throw require('internal/errors').notImplemented('_implicitHeader()');
  },

  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },
});

const getters = {
  closed: (message) => message._closed,
  connection: (message) => message.socket,
  errored: (message) => message[kErrored],
  headersSent: (message) => Boolean(message._header),
  outputSize: (message) => message[kOutbox].size,
  writableCorked: (message) => message[kOutbox].corks,
  writableEnded: (message) => message.finished,
  writableFinished: (message) => message.finished && message.writableLength === 0,
  writableHighWaterMark: (message) => message.socket?.writableHighWaterMark ?? message[kHighWaterMark],
  writableLength: (message) => message[kOutbox].size + (message.socket?.writableLength ?? 0),
  writableNeedDrain: (message) => !message.destroyed && !message.finished && message[kOutbox].needsDrain,
  writableObjectMode: () => false,
};
for (const [name, read] of Object.entries(getters)) {
  Object.defineProperty(OutgoingMessage.prototype, name, {
    configurable: true,
    get() {
      return read(this);
    },
    set: name === 'connection' ? function (socket) { this.socket = socket; } : undefined,
  });
}

module.exports = { OutgoingMessage, closeMessage, flush, kErrored, kOutbox };
