// Writes the head of a message, and decides by it how the body is framed and whether the connection lasts.

const { now } = binding('event_loop');
const { forEachField, validateHeaderName, validateHeaderValue } = require('internal/http/fields');
const { coded } = require('internal/net/errors');

/** A Map from the name in lower case to `[name, value]`, or null while there is no header. */
const kHeaders = Symbol('headers');
/** The names, in lower case, of the headers whose values share one line. */
const kUniqueHeaders = Symbol('uniqueHeaders');

const CLOSE = /(?:^|\W)close(?:\W|$)/i;
const CHUNKED = /(?:^|\W)chunked(?:\W|$)/i;

let dateLine = '';
let dateExpiry = 0;

function currentDateLine() {
  if (now() >= dateExpiry) {
    const date = new Date();
    dateLine = `Date: ${date.toUTCString()}\r\n`;
    dateExpiry = now() + 1000 - date.getUTCMilliseconds();
  }
  return dateLine;
}

class HeadWriter {
  hasConnection = false;
  hasDate = false;
  hasExpect = false;
  hasKeepAlive = false;
  hasFraming = false;
  hasTrailer = false;

  constructor(message, firstLine) {
    this.message = message;
    this.text = firstLine;
  }

  add(key, name, value) {
    if (!Array.isArray(value)) this.addLine(key, name, value);
    else if (key === 'cookie' || this.message[kUniqueHeaders]?.has(key)) this.addLine(key, name, value.join('; '));
    else for (const item of value) this.addLine(key, name, item);
  }

  /** An array may have changed since it was set, so every value is checked here. */
  addLine(key, name, value) {
    if (typeof value === 'object') value = String(value);
    validateHeaderValue(name, value);
    this.text += `${name}: ${value}\r\n`;
    const { message } = this;
    switch (key) {
      case 'content-length':
        this.hasFraming = true;
        message._contentLength = Number(value);
        break;
      case 'transfer-encoding':
        this.hasFraming = true;
        if (CHUNKED.test(value)) message.chunkedEncoding = true;
        break;
      case 'connection':
        this.hasConnection = true;
        if (CLOSE.test(value)) message._last = true;
        else message.shouldKeepAlive = true;
        break;
      case 'date': this.hasDate = true; break;
      case 'expect': this.hasExpect = true; break;
      case 'keep-alive': this.hasKeepAlive = true; break;
      case 'trailer': this.hasTrailer = true; break;
    }
  }

  addConnection() {
    const { message } = this;
    if (message._removedConnection && !this.hasConnection) {
      message._last = !message.shouldKeepAlive;
    } else if (this.hasConnection) {
      // The program has said.
    } else if (!message.shouldKeepAlive || !(this.hasFraming || message.useChunkedEncodingByDefault || message.agent)) {
      message._last = true;
      this.text += 'Connection: close\r\n';
    } else if (message.maxRequestsOnConnectionReached) {
      this.text += 'Connection: close\r\n';
    } else {
      this.text += 'Connection: keep-alive\r\n';
      if (message._keepAliveTimeout > 0 && !this.hasKeepAlive) {
        const most = message._maxRequestsPerSocket > 0 ? `, max=${message._maxRequestsPerSocket}` : '';
        this.text += `Keep-Alive: timeout=${Math.floor(message._keepAliveTimeout / 1000)}${most}\r\n`;
      }
    }
  }

  addFraming() {
    const { message } = this;
    if (!message._hasBody) {
      message.chunkedEncoding = false;
    } else if (!message.useChunkedEncodingByDefault) {
      message._last = true;
    } else if (message._contentLength !== null && !this.hasTrailer && !message._removedContLen) {
      this.text += `Content-Length: ${message._contentLength}\r\n`;
    } else if (message._removedTE) {
      message._last = true;
    } else {
      this.text += 'Transfer-Encoding: chunked\r\n';
      message.chunkedEncoding = true;
    }
  }
}

/** Sets the message's `_header`, from `given` or else from its own headers. */
function storeHead(message, firstLine, given) {
  const writer = new HeadWriter(message, firstLine);
  if (given) {
    forEachField(given, (name, value) => {
      validateHeaderName(name);
      writer.add(name.toLowerCase(), name, value);
    });
  } else {
    message[kHeaders]?.forEach((entry, key) => writer.add(key, entry[0], entry[1]));
  }
  if (message.sendDate && !writer.hasDate) writer.text += currentDateLine();
  // Peers disagree on whether such a response has a last chunk, so nothing may follow it.
  if (message.chunkedEncoding && (message.statusCode === 204 || message.statusCode === 304)) {
    message.chunkedEncoding = message.shouldKeepAlive = false;
  }
  writer.addConnection();
  if (!writer.hasFraming) writer.addFraming();
  if (writer.hasTrailer && !message.chunkedEncoding) {
    throw coded('ERR_HTTP_TRAILER_INVALID', 'Trailers are invalid with this transfer encoding');
  }
  message._header = `${writer.text}\r\n`;
  if (writer.hasExpect) message.flushHeaders();
}

module.exports = { kHeaders, kUniqueHeaders, storeHead };
