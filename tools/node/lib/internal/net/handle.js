// What the event loop holds for a socket or a server, under the root `open_handles`.
// Readiness is edge-triggered: whoever stops short of EAGAIN must have the socket polled again.

const native = binding('net');
const { getContext, setContext } = binding('event_loop');
const { Buffer } = require('buffer');
const { codeOf, isAgain } = require('internal/net/errors');

const READABLE = 1;
const WRITABLE = 2;
const HUNG_UP = 4;

/** So that one busy peer cannot starve the others. */
const READS_PER_TURN = 16;
const ACCEPTS_PER_TURN = 32;
const ACCEPT_RETRY_MS = 100;

/** Every socket reads into this. Its contents last until the next read. */
const inbox = Buffer.allocUnsafeSlow(64 * 1024);

class Handle {
  constructor(descriptor) {
    this.descriptor = descriptor;
    this.owner = null;
    this.context = getContext();
    this.isReferenced = true;
    this.keepsAlive = false;
  }

  /** Gives a handle, or the errno with which making or watching its descriptor failed. */
  static open(descriptor) {
    if (typeof descriptor === 'number') return descriptor;
    const handle = new this(descriptor);
    const status = native.watch(descriptor, handle);
    if (status === 0) return handle;
    native.close(descriptor);
    return status;
  }

  get fd() {
    return native.descriptorOf(this.descriptor);
  }

  address(isPeer) {
    const found = native.addressOf(this.descriptor, isPeer);
    return found && { address: found[0], family: found[0].includes(':') ? 'IPv6' : 'IPv4', port: found[1] };
  }

  setReferenced(isReferenced) {
    this.isReferenced = isReferenced;
    this.updateKeepsAlive();
  }

  /** As in Node, a handle that waits for nothing lets the program end. */
  updateKeepsAlive() {
    const keepsAlive = this.isReferenced && this.isWaiting();
    if (keepsAlive !== this.keepsAlive) native.setReferenced(this.descriptor, (this.keepsAlive = keepsAlive));
  }

  close() {
    native.close(this.descriptor);
    this.owner = this.context = null;
  }
}

/** Its `owner` has `onConnection(handle)` and `onAcceptError(errno)`. */
class ListeningHandle extends Handle {
  retry = null;

  isWaiting() {
    return true;
  }

  onReady() {
    let errno = 0;
    try {
      for (let count = 0; count < ACCEPTS_PER_TURN && errno === 0 && this.owner !== null; count++) {
        setContext(this.context);
        const handle = SocketHandle.open(native.accept(this.descriptor));
        if (typeof handle !== 'number') this.owner.onConnection(handle);
        else if (isAgain(handle) || codeOf(handle) !== 'ECONNABORTED') errno = handle;
      }
    } finally {
      if (errno === 0) native.pollAgain(this.descriptor);
    }
    if (errno !== 0 && !isAgain(errno)) this.retryLater(errno);
  }

  /** The connections wait in the system's queue, until there are descriptors for them. */
  retryLater(errno) {
    if (this.retry !== null) return;
    this.retry = require('timers').setTimeout(() => {
      this.retry = null;
      native.pollAgain(this.descriptor);
    }, ACCEPT_RETRY_MS).unref();
    this.owner.onAcceptError(errno);
  }
}

/** Its `owner` has `onConnect(errno)`, `onRead(inbox, count)` and `onWrite(errno)`; see socket.js. */
class SocketHandle extends Handle {
  isConnecting = false;
  isReading = false;
  mayBeReadable = false;
  /** The write in progress: its parts, and how far it has come. */
  parts = null;
  index = 0;
  offset = 0;

  isWaiting() {
    return this.isReading || this.isConnecting || this.parts !== null;
  }

  setReading(isReading) {
    if (isReading === this.isReading) return;
    this.isReading = isReading;
    this.updateKeepsAlive();
    if (isReading && this.mayBeReadable) native.pollAgain(this.descriptor);
  }

  /** Gives an errno, 0 if all was written, or 1 if `onWrite` will tell. See `write` in transfer.rs. */
  write(parts) {
    this.parts = parts;
    this.index = this.offset = 0;
    return this.continueWriting();
  }

  continueWriting() {
    const { parts } = this;
    let { index, offset } = this;
    let count = 0;
    do {
      for (offset += count; index < parts.length && offset >= parts[index + 1]; index += 2) offset -= parts[index + 1];
    } while (index < parts.length && (count = native.write(this.descriptor, parts, index, offset)) > 0);
    const isPending = count < 0 && isAgain(count);
    this.index = index;
    this.offset = offset;
    if (!isPending) this.parts = null;
    this.updateKeepsAlive();
    return isPending ? 1 : Math.min(count, 0);
  }

  onReady(events) {
    setContext(this.context);
    if (events & READABLE) this.mayBeReadable = true;
    try {
      if (events & WRITABLE) this.onWritable();
      for (let reads = 0; reads < READS_PER_TURN && this.isReading && this.mayBeReadable; reads++) {
        const count = native.read(this.descriptor, inbox);
        // A short read has emptied the socket, which saves asking again.
        this.mayBeReadable = count === inbox.length || (count > 0 && (events & HUNG_UP) !== 0);
        if (count >= 0 || !isAgain(count)) this.owner.onRead(inbox, count);
      }
    } finally {
      if (this.isReading && this.mayBeReadable) native.pollAgain(this.descriptor);
    }
  }

  onWritable() {
    if (this.isConnecting) {
      this.isConnecting = false;
      this.updateKeepsAlive();
      this.owner.onConnect(native.takeError(this.descriptor));
    } else if (this.parts !== null) {
      const { index, offset } = this;
      const status = this.continueWriting();
      if (status <= 0 || index !== this.index || offset !== this.offset) this.owner.onWrite(status);
    }
  }

  close() {
    this.isReading = this.isConnecting = false;
    this.parts = null;
    super.close();
  }
}

module.exports = { ListeningHandle, SocketHandle };
