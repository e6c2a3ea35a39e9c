// What joins a `net.Socket`, which is a stream, to its handle.

const native = binding('net');
const { Buffer } = require('buffer');
const { codeOf, coded, socketError } = require('internal/net/errors');

const kLink = Symbol('link');

class SocketLink {
  handle = null;
  /** While there is one, there is no handle. */
  connector = null;
  /** The write or shutdown that waits for the connection. */
  postponed = null;
  /** The callback of the write that the handle has not finished. */
  afterWrite = null;
  /**
   * A `data` listener that keeps nothing of what it is given, and takes a length after the buffer.
   * While it is the only one, it is shown the handle's own buffer.
   */
  borrower = null;
  idleTimer = null;
  peer = undefined;
  bytesRead = 0;
  bytesWritten = 0;
  wantsInput = false;
  isReferenced = true;
  noDelay = false;
  /** The idle seconds, or -1 if it is off. */
  keepAlive = -1;
  /** The option `onread`. */
  reader = null;

  constructor(socket) {
    this.socket = socket;
  }

  attach(handle) {
    this.handle = handle;
    handle.owner = this;
    handle.setReferenced(this.isReferenced);
    if (this.noDelay) native.setNoDelay(handle.descriptor, true);
    if (this.keepAlive >= 0) native.setKeepAlive(handle.descriptor, true, this.keepAlive);
    handle.setReading(this.wantsInput);
  }

  setReading(wantsInput) {
    this.wantsInput = wantsInput;
    this.handle?.setReading(wantsInput);
  }

  onRead(inbox, count) {
    const { socket } = this;
    this.idleTimer?.refresh();
    if (count <= 0) {
      this.setReading(false);
      if (count < 0) return void socket.destroy(socketError(count, 'read'));
      socket.push(null);
      return void socket.read(0);
    }
    this.bytesRead += count;
    if (socket._events.data === this.borrower && socket.readableFlowing && socket.readableLength === 0) {
      this.borrower.call(socket, inbox, count);
    } else if (this.reader !== null) {
      this.fillReader(inbox, count);
    } else if (!socket.push(copyOf(inbox, 0, count))) {
      this.setReading(false);
    }
  }

  fillReader(inbox, count) {
    const { buffer, callback } = this.reader;
    for (let start = 0, size = 1; start < count && size > 0; start += size) {
      const target = typeof buffer === 'function' ? buffer() : buffer;
      size = inbox.copy(target, 0, start, count);
      if (callback.call(this.socket, size, target) === false) this.setReading(false);
    }
  }

  /** `callback` may be called at once. */
  write(parts, size, callback) {
    if (this.connector !== null) {
      this.postponed = () => this.write(parts, size, callback);
    } else if (this.handle === null) {
      callback(coded('ERR_SOCKET_CLOSED', 'Socket is closed'));
    } else {
      this.bytesWritten += size;
      this.afterWrite = callback;
      this.onWrite(this.handle.write(parts));
    }
  }

  /** Gives the number of bytes that the system took. An error shows when the rest is written. */
  writeAtOnce(parts) {
    const count = Math.max(native.write(this.handle.descriptor, parts, 0, 0), 0);
    this.bytesWritten += count;
    this.idleTimer?.refresh();
    return count;
  }

  onWrite(status) {
    this.idleTimer?.refresh();
    if (status > 0) return;
    const callback = this.afterWrite;
    this.afterWrite = null;
    callback(status < 0 ? socketError(status, 'write') : null);
  }

  shutDown(callback) {
    if (this.connector !== null) {
      this.postponed = () => this.shutDown(callback);
      return;
    }
    const status = this.handle === null ? 0 : native.shutdown(this.handle.descriptor);
    callback(status < 0 && codeOf(status) !== 'ENOTCONN' ? socketError(status, 'shutdown') : null);
  }

  /** What waited fails, in the next tick. */
  close() {
    const { postponed, afterWrite } = this;
    this.connector?.cancel();
    this.handle?.close();
    this.idleTimer?.close();
    this.handle = this.connector = this.postponed = this.afterWrite = this.idleTimer = null;
    const { nextTick } = require('internal/next_tick');
    if (postponed !== null) nextTick(postponed);
    if (afterWrite !== null) nextTick(afterWrite, Object.assign(new Error('write ECANCELED'), { code: 'ECANCELED', syscall: 'write' }));
  }
}

function copyOf(bytes, start, end) {
  const copy = Buffer.allocUnsafe(end - start);
  bytes.copy(copy, 0, start, end);
  return copy;
}

module.exports = { SocketLink, copyOf, kLink };
