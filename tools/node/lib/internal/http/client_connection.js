// A client's end of a connection, which serves one request after another.

const { setContext } = binding('event_loop');
const { clientResponse } = require('internal/http/channels');
const { Connection } = require('internal/http/connection');
const { MAX_HEADER_SIZE } = require('internal/http/constants');
const { IncomingMessage, addToBody, beginMessage, endMessage } = require('internal/http/incoming');
const { closeMessage, flush } = require('internal/http/outgoing');
const { KEEP_ALIVE, Parser, UPGRADE } = require('internal/http/parser');
const { plainError } = require('internal/net/errors');
const { kLink } = require('internal/net/link');
const { nextTick } = require('internal/next_tick');

class ClientConnection extends Connection {
  /** Null while the socket is in its agent's pool. */
  request = null;
  context = undefined;
  parser = new Parser(this, false, MAX_HEADER_SIZE);
  hasReported = false;

  /** `context` is the one in which the request was made, and its events are emitted. */
  static serve(socket, request, context) {
    const connection = socket.parser instanceof this ? socket.parser : new this(socket);
    connection.request = socket._httpMessage = request;
    connection.context = context;
    connection.parser.maxHeaderSize = request.maxHeaderSize || MAX_HEADER_SIZE;
    request.socket = socket;
    request.emit('socket', socket);
    flush(request);
  }

  onData(bytes, length) {
    if (this.request === null) {
      this.socket.destroy();
      return;
    }
    setContext(this.context);
    const rest = this.parser.execute(bytes, length);
    if (rest !== undefined && this.incoming?.upgrade) this.handOver(rest);
  }

  onHead(head) {
    const { request, socket } = this;
    if (request.res !== null) {
      // Nothing has asked for a second response.
      this.parser.stop();
      request.shouldKeepAlive = false;
      socket.destroy();
      return 0;
    }
    const response = beginMessage(new IncomingMessage(socket), this, head, request);
    const status = (response.statusCode = head.first);
    response.statusMessage = head.second;
    response.upgrade = request.method === 'CONNECT' || (status === 101 && (head.flags & UPGRADE) !== 0);
    if (status < 200 && status !== 101) {
      const { statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } = response;
      if (status === 100) request.emit('continue');
      request.emit('information', { statusCode: status, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders });
      return 0;
    }
    this.incoming = request.res = response;
    response.req = request;
    if (response.upgrade) {
      this.parser.stop();
      return 0;
    }
    const hasBody = request.method !== 'HEAD' && status >= 200 && status !== 204 && status !== 304;
    const length = hasBody ? head.bodyLength : 0;
    if ((head.flags & KEEP_ALIVE) === 0 || length === Infinity) request.shouldKeepAlive = false;
    if (clientResponse.hasSubscribers) clientResponse.publish({ request, response });
    response.on('end', () => this.onResponseRead(request));
    if (!request.emit('response', response)) response._dump();
    return length;
  }

  onBody(chunk) {
    addToBody(this.incoming, chunk);
  }

  onEnd(rawTrailers) {
    const response = this.incoming;
    this.incoming = null;
    if (response !== null) endMessage(response, rawTrailers);
  }

  onResponseRead(request) {
    const { socket } = this;
    if (this.request !== request || socket.destroyed) return;
    if (!request.shouldKeepAlive) {
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (request.writableFinished) {
      this.free();
    } else {
      request.once('finish', () => this.request === request && this.free());
    }
  }

  free() {
    const { socket, request } = this;
    if (!this.parser.isBetweenMessages) request.shouldKeepAlive = false;
    this.request = null;
    this.context = undefined;
    if (socket.timeout) socket.setTimeout(0);
    // From here on the socket is another's, and the request must not destroy it.
    request.destroyed = true;
    request.res.socket = null;
    nextTick(closeAndFree, request, socket);
  }

  handOver(rest) {
    const { socket, request, incoming: response } = this;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (request.listenerCount(event) === 0) {
      socket.destroy();
      return;
    }
    this.release();
    socket.emit('agentRemove');
    if (socket.timeout) socket.setTimeout(0);
    endMessage(response, null);
    request.emit(event, response, socket, rest);
    closeMessage(request);
  }

  onParseError(error) {
    this.socket.destroy();
    this.onError(error);
  }

  onError(error) {
    if (this.request === null || this.hasReported) return;
    this.hasReported = true;
    setContext(this.context);
    this.request.emit('error', error);
  }

  onSocketEnd() {
    this.parser.finish();
    this.socket.destroy();
  }

  onTimeout() {
    setContext(this.context);
    this.request?.emit('timeout');
    this.incoming?.emit('timeout');
  }

  onClose() {
    const { request, incoming } = this;
    this.parser.stop();
    if (request === null) return;
    setContext(this.context);
    if (request.res === null) this.onError(plainError('ECONNRESET', 'socket hang up'));
    else incoming?.destroy(plainError('ECONNRESET', 'aborted'));
    this.request = this.incoming = null;
    closeMessage(request);
  }
}

function closeAndFree(request, socket) {
  closeMessage(request);
  // A pooled socket must not keep the context of the request that made or used it.
  setContext(undefined);
  if (socket[kLink]?.handle) socket[kLink].handle.context = undefined;
  socket.emit('free');
}

module.exports = { ClientConnection };
