// What the two ends of a connection share. The socket may be any duplex stream.

const { Buffer } = require('buffer');
const { flush } = require('internal/http/outgoing');
const { kLink } = require('internal/net/link');

/** One set of listeners serves all sockets, and finds the connection as `socket.parser`, as in Node. */
const LISTENERS = Object.entries({
  data(chunk, length) {
    if (typeof chunk === 'string') chunk = Buffer.from(chunk, this.readableEncoding ?? undefined);
    this.parser?.onData(chunk, length ?? chunk.length);
  },
  drain() {
    if (this._httpMessage) flush(this._httpMessage);
    this.parser?.onDrain();
  },
  end() {
    this.parser?.onSocketEnd();
  },
  error(error) {
    this.parser?.onError(error);
  },
  timeout() {
    this.parser?.onTimeout();
  },
  close() {
    this.parser?.onClose();
  },
});

class Connection {
  /** The message whose body is arriving, or that came last. */
  incoming = null;
  isBodyWanted = true;
  isPaused = false;

  constructor(socket) {
    this.socket = socket;
    socket.parser = this;
    socket._httpMessage = null;
    for (const [name, listener] of LISTENERS) socket.on(name, listener);
    if (socket[kLink] !== undefined) socket[kLink].borrower = LISTENERS[0][1];
  }

  setBodyWanted(isWanted) {
    this.isBodyWanted = isWanted;
    this.updateFlow();
  }

  isBacklogged() {
    return false;
  }

  onDrain() {
    this.updateFlow();
  }

  updateFlow() {
    const isPaused = !this.isBodyWanted || this.isBacklogged();
    if (isPaused === this.isPaused || this.socket.parser !== this) return;
    this.isPaused = isPaused;
    if (isPaused) this.socket.pause();
    else this.socket.resume();
  }

  /** Leaves the socket to another protocol. What arrives waits until that listens for it. */
  release() {
    const { socket } = this;
    for (const [name, listener] of LISTENERS) socket.removeListener(name, listener);
    socket.parser = socket._httpMessage = null;
    socket.readableFlowing = null;
  }
}

module.exports = { Connection };
