// What an outgoing message has yet to give to its socket. It goes in one write, at the end of the
// tick or of the message, and past the socket's stream when that has nothing queued.

const { Socket } = require('internal/net/socket');
const { kLink } = require('internal/net/link');
const { encodingOfPart, restOf } = require('internal/net/parts');
const { nextTick } = require('internal/next_tick');

const plainWrite = Socket.prototype.write;

class Outbox {
  /** See `internal/net/parts`. */
  parts = [];
  size = 0;
  callbacks = null;
  corks = 0;
  isScheduled = false;
  needsDrain = false;
  /** Of the body, for `strictContentLength`. */
  bodySize = 0;
  /** Whether the end of the message has gone to the socket. */
  isHandedOver = false;

  addLatin1(text) {
    this.parts.push(text, text.length);
    this.size += text.length;
  }

  addCallback(callback) {
    (this.callbacks ??= []).push(callback);
  }

  /** The callbacks are called when the system has taken all that came before them. */
  sendTo(socket) {
    let { parts } = this;
    const { callbacks } = this;
    this.parts = [];
    this.size = 0;
    this.callbacks = null;

    const link = socket[kLink];
    if (link?.handle && socket.write === plainWrite && socket.writableLength === 0 && !socket.writableCorked && socket.writable) {
      parts = restOf(parts, link.writeAtOnce(parts));
      if (parts === null) return callbacks === null ? undefined : nextTick(callAll, callbacks, undefined);
    }
    if (parts.length === 0) parts = ['', 0];
    const afterLast = callbacks === null ? undefined : (error) => callAll(callbacks, error);
    socket.cork();
    for (let index = 0; index < parts.length; index += 2) {
      socket.write(parts[index], encodingOfPart(parts[index], parts[index + 1]), index + 2 === parts.length ? afterLast : undefined);
    }
    return socket.uncork();
  }

  /** Drops what is queued, and tells those who wait for it. */
  fail(makeError) {
    if (this.callbacks !== null) nextTick(callAll, this.callbacks, makeError());
    this.parts = [];
    this.size = 0;
    this.callbacks = null;
  }
}

function callAll(callbacks, error) {
  for (let index = 0; index < callbacks.length; index++) callbacks[index](error);
}

module.exports = { Outbox };
