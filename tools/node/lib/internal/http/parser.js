// Cuts a stream of bytes into messages. It keeps nothing of its input but an unfinished line.

const native = binding('http');
const { Buffer } = require('buffer');
const { METHODS } = require('internal/http/constants');
const { copyOf } = require('internal/net/link');

// The states. In the first four, lines are awaited.
const HEAD = 0;
const CHUNK_SIZE = 1;
const CHUNK_END = 2;
const TRAILERS = 3;
const BODY = 4;
const CHUNK = 5;
const STOPPED = 6;

// See framing.rs.
const CHUNKED = -1;
const KEEP_ALIVE = 1;
const UPGRADE = 2;
const HAS_HOST = 4;
const HAS_EXPECT = 8;

const MAX_CHUNK_LINE = 16 * 1024;
const KNOWN_METHODS = new Set(METHODS);

class Head {
  /** `first` and `second` are the method and the target, or the status and its reason. */
  constructor(fields) {
    this.rawHeaders = fields[1];
    this.bodyLength = fields[2];
    this.flags = fields[3];
    this.minorVersion = fields[4];
    this.first = fields[5];
    this.second = fields[6];
  }
}

/**
 * Tells its `listener` of `onHead(head)`, which gives the length of the body, `onBody(chunk)`,
 * `onEnd(rawTrailers)` and `onParseError(error)`. Any of them may call `stop`.
 */
class Parser {
  state = HEAD;
  /** Of the body or the chunk. */
  remaining = 0;
  unfinished = null;

  constructor(listener, readsRequests, maxHeaderSize) {
    this.listener = listener;
    this.readsRequests = readsRequests;
    this.maxHeaderSize = maxHeaderSize;
  }

  get isBetweenMessages() {
    return this.state === HEAD && this.unfinished === null;
  }

  stop() {
    this.state = STOPPED;
  }

  /** If it is stopped meanwhile, this gives a copy of what it has left. */
  execute(bytes, end) {
    if (this.state === STOPPED) return undefined;
    if (this.unfinished !== null) {
      bytes = Buffer.concat([this.unfinished, bytes], (end += this.unfinished.length));
      this.unfinished = null;
    }
    let at = 0;
    while (at < end && this.state !== STOPPED) {
      const used = this.state < BODY ? this.readLines(bytes, at, end) : this.readBody(bytes, at, end);
      if (used === undefined) {
        // Not from the pool, since a slow peer would pin a block of it.
        bytes.copy((this.unfinished = Buffer.allocUnsafeSlow(end - at)), 0, at, end);
        return undefined;
      }
      if (typeof used === 'string') return this.fail(used, copyOf(bytes, 0, end), at);
      at += used;
    }
    return this.state === STOPPED ? copyOf(bytes, at, end) : undefined;
  }

  /** The peer has ended the stream. Tells whether that cut no message short. */
  finish() {
    if (this.state === BODY && this.remaining === Infinity) this.endMessage(null);
    return this.state === STOPPED || this.isBetweenMessages;
  }

  /** Gives the number of bytes used, the code of an error, or undefined if it needs more. */
  readLines(bytes, at, end) {
    if (this.state === HEAD) return this.readHead(bytes, at, end);
    if (this.state === CHUNK_END) {
      if (end - at < 2) return undefined;
      this.state = CHUNK_SIZE;
      return bytes[at] === 13 && bytes[at + 1] === 10 ? 2 : 'HPE_STRICT';
    }
    if (this.state === TRAILERS) {
      const trailers = native.parseTrailers(bytes, at, end, this.maxHeaderSize);
      if (typeof trailers !== 'object') return trailers;
      this.endMessage(trailers[1]);
      return trailers[0];
    }
    const line = native.parseChunkSize(bytes, at, end, MAX_CHUNK_LINE);
    if (typeof line !== 'object') return line === 'HPE_HEADER_OVERFLOW' ? 'HPE_CHUNK_EXTENSIONS_OVERFLOW' : line;
    this.remaining = line[1];
    this.state = this.remaining === 0 ? TRAILERS : CHUNK;
    return line[0];
  }

  readHead(bytes, at, end) {
    if (bytes[at] === 13 || bytes[at] === 10) return 1;
    const fields = (this.readsRequests ? native.parseRequestHead : native.parseResponseHead)(bytes, at, end, this.maxHeaderSize);
    if (typeof fields !== 'object') return fields;
    const head = new Head(fields);
    if (this.readsRequests && !KNOWN_METHODS.has(head.first)) return 'HPE_INVALID_METHOD';
    // If the listener throws, the body must not be taken for the next message.
    this.expectBody(head.bodyLength);
    const length = this.listener.onHead(head);
    if (this.state !== STOPPED && length === 0) this.endMessage(null);
    return fields[0];
  }

  expectBody(length) {
    this.remaining = length;
    if (length === CHUNKED) this.state = CHUNK_SIZE;
    else this.state = length === 0 ? HEAD : BODY;
  }

  readBody(bytes, at, end) {
    const count = Math.min(this.remaining, end - at);
    this.remaining -= count;
    if (this.remaining === 0) this.state = this.state === CHUNK ? CHUNK_END : HEAD;
    this.listener.onBody(copyOf(bytes, at, at + count));
    if (this.state === HEAD) this.endMessage(null);
    return count;
  }

  endMessage(rawTrailers) {
    this.state = HEAD;
    this.listener.onEnd(rawTrailers);
  }

  fail(code, rawPacket, bytesParsed) {
    this.state = STOPPED;
    const words = code.slice('HPE_'.length).replaceAll('_', ' ');
    const reason = code === 'HPE_STRICT' ? 'Expected CRLF after chunk data' : words[0] + words.slice(1).toLowerCase();
    this.listener.onParseError(Object.assign(new Error(`Parse Error: ${reason}`), { bytesParsed, code, reason, rawPacket }));
  }
}

module.exports = { HAS_EXPECT, HAS_HOST, KEEP_ALIVE, Parser, UPGRADE };
