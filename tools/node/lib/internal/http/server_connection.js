// A server's end of a connection. Requests may be pipelined, and their responses go out in order.

const { now, getContext, setContext } = binding('event_loop');
const { serverRequestStart, serverResponseFinish } = require('internal/http/channels');
const { Connection } = require('internal/http/connection');
const { MAX_HEADERS_COUNT, MAX_HEADER_SIZE, STATUS_CODES } = require('internal/http/constants');
const { kUniqueHeaders } = require('internal/http/head');
const { addToBody, beginMessage, endMessage } = require('internal/http/incoming');
const { closeMessage } = require('internal/http/outgoing');
const { HAS_EXPECT, HAS_HOST, KEEP_ALIVE, Parser, UPGRADE } = require('internal/http/parser');
const { plainError } = require('internal/net/errors');
const { nextTick } = require('internal/next_tick');
const { Queue } = require('internal/queue');
const { Timeout } = require('internal/timers');

/** A server's `{ connections, IncomingMessage, ServerResponse }`. */
const kState = Symbol('httpServer');
/** With so many responses pending, no more is read. */
const MAX_PIPELINED = 64;
const IDLE = -1;
const REFUSALS = { ERR_HTTP_REQUEST_TIMEOUT: 408, HPE_CHUNK_EXTENSIONS_OVERFLOW: 413, HPE_HEADER_OVERFLOW: 431 };

class ServerConnection extends Connection {
  /** Those that have not finished. The first has the socket. */
  responses = new Queue();
  /** When the request that is arriving began to, or `IDLE`. */
  requestStart = now();
  hasHead = false;
  /** What follows a request that closes the connection could never be answered, and so is not run. */
  isLastRequest = false;
  requestCount = 0;
  keepAliveTimer = null;
  hasFailed = false;
  context = getContext();

  constructor(server, socket) {
    super(socket);
    this.server = socket.server = server;
    this.parser = new Parser(this, true, server.maxHeaderSize || MAX_HEADER_SIZE);
    server[kState].connections.add(this);
    if (server.timeout) socket.setTimeout?.(server.timeout);
  }

  get isIdle() {
    return this.responses.length === 0 && this.parser.isBetweenMessages;
  }

  isBacklogged() {
    const { length } = this.responses;
    // The first request's own body must get through, even if its response is blocked.
    return length >= MAX_PIPELINED || (length > 1 && this.socket.writableNeedDrain);
  }

  onData(bytes, length) {
    const rest = this.parser.execute(bytes, length);
    if (this.requestStart === IDLE && !this.parser.isBetweenMessages) this.requestStart = now();
    if (rest !== undefined && this.incoming?.upgrade) this.handOver(rest);
  }

  onHead(head) {
    const { server, socket } = this;
    const state = server[kState];
    setContext(this.context);
    if (head.rawHeaders.length > 2 * ((server.maxHeadersCount ?? MAX_HEADERS_COUNT) || Infinity)) {
      this.onParseError(plainError('HPE_HEADER_OVERFLOW', 'Parse Error: Header overflow'));
      return 0;
    }
    const request = (this.incoming = beginMessage(new state.IncomingMessage(socket), this, head, server));
    request.method = head.first;
    request.url = head.second;
    request.upgrade = head.first === 'CONNECT' || ((head.flags & UPGRADE) !== 0 && Boolean(server.shouldUpgradeCallback(request)));
    this.hasHead = true;
    if (request.upgrade) {
      this.parser.stop();
      return 0;
    }

    const response = new state.ServerResponse(request, server);
    response.shouldKeepAlive = (head.flags & KEEP_ALIVE) !== 0;
    this.isLastRequest = !response.shouldKeepAlive;
    response._keepAliveTimeout = server.keepAliveTimeout;
    response._maxRequestsPerSocket = server.maxRequestsPerSocket;
    if (server[kUniqueHeaders] !== null) response[kUniqueHeaders] = server[kUniqueHeaders];
    if (serverRequestStart.hasSubscribers) serverRequestStart.publish({ request, response, socket, server });
    response.on('finish', () => this.onResponseFinish(request, response));
    this.responses.push({ request, response });
    if (this.responses.length === 1) response.assignSocket(socket);
    else this.updateFlow();
    if (head.minorVersion === 0) server.emit('request', request, response);
    else this.dispatch(request, response, head.flags);
    return head.bodyLength;
  }

  dispatch(request, response, flags) {
    const { server } = this;
    const most = server.maxRequestsPerSocket > 0 ? server.maxRequestsPerSocket : Infinity;
    response.maxRequestsOnConnectionReached = ++this.requestCount >= most;
    if ((flags & HAS_HOST) === 0 && server.requireHostHeader) {
      response.writeHead(400, { Connection: 'close' }).end();
    } else if (this.requestCount > most) {
      server.emit('dropRequest', request, this.socket);
      response.writeHead(503).end();
    } else if ((flags & HAS_EXPECT) === 0) {
      server.emit('request', request, response);
    } else if (!/\b100-continue\b/i.test(request.headers.expect)) {
      if (!server.emit('checkExpectation', request, response)) response.writeHead(417).end();
    } else {
      response._expect_continue = true;
      if (server.emit('checkContinue', request, response)) return;
      response.writeContinue();
      server.emit('request', request, response);
    }
  }

  onBody(chunk) {
    if (this.incoming !== null) addToBody(this.incoming, chunk);
  }

  onEnd(rawTrailers) {
    const request = this.incoming;
    this.incoming = null;
    this.requestStart = IDLE;
    this.hasHead = false;
    if (this.isLastRequest) this.parser.stop();
    if (request !== null) endMessage(request, rawTrailers);
    if (this.responses.length === 0) this.keepAliveTimer?.refresh();
  }

  onResponseFinish(request, response) {
    const { socket, responses } = this;
    if (responses.first()?.response !== response) return;
    if (serverResponseFinish.hasSubscribers) serverResponseFinish.publish({ request, response, socket, server: this.server });
    responses.shift();
    if (!request._consuming) request._dump();
    response.detachSocket(socket);
    nextTick(closeMessage, response);
    if (response._last || (this.isLastRequest && responses.length === 0)) {
      this.parser.stop();
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (responses.length > 0) {
      responses.first().response.assignSocket(socket);
    } else {
      this.awaitNextRequest();
    }
    if (this.isPaused) this.updateFlow();
  }

  /** One timer serves the whole connection, and does nothing if that is busy when it fires. */
  awaitNextRequest() {
    const { server, socket } = this;
    if (socket.parser !== this) return;
    if ((socket.timeout || 0) !== server.timeout) socket.setTimeout?.(server.timeout);
    if (!(server.keepAliveTimeout > 0)) return;
    const delay = Math.min(server.keepAliveTimeout + server.keepAliveTimeoutBuffer, 2 ** 31 - 1);
    if (this.keepAliveTimer?._idleTimeout === delay) {
      this.keepAliveTimer.refresh();
      return;
    }
    this.keepAliveTimer?.close();
    // The timer must not keep the request's context.
    const context = getContext();
    setContext(this.context);
    this.keepAliveTimer = new Timeout(onKeepAliveTimeout, delay, [this], false).unref();
    setContext(context);
  }

  handOver(rest) {
    const { server, socket, incoming: request } = this;
    this.forget();
    this.release();
    endMessage(request, null);
    if (!server.emit(request.method === 'CONNECT' ? 'connect' : 'upgrade', request, socket, rest)) socket.destroy();
  }

  onSocketEnd() {
    if (!this.parser.finish()) {
      this.onParseError(Object.assign(plainError('HPE_INVALID_EOF_STATE', 'Parse Error'), { reason: 'Invalid EOF state' }));
    } else if (this.server.httpAllowHalfOpen && this.responses.length > 0) {
      [...this.responses].at(-1).response._last = true;
    } else {
      this.socket.end();
    }
  }

  onParseError(error) {
    this.parser.stop();
    this.onError(error);
  }

  onError(error) {
    const { socket } = this;
    if (this.hasFailed) return;
    this.hasFailed = true;
    if (this.server.emit('clientError', error, socket)) return;
    if (socket.writable && !socket._httpMessage?._headerSent) {
      const status = REFUSALS[error.code] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  onTimeout() {
    const { socket } = this;
    const listeners = [this.incoming, socket._httpMessage, this.server];
    if (!listeners.map((emitter) => emitter?.emit('timeout', socket)).includes(true)) socket.destroy();
  }

  onClose() {
    this.forget();
    const exchanges = [...this.responses];
    this.responses.clear();
    for (const request of [...exchanges.map((it) => it.request), this.incoming]) {
      if (request !== null && !request.destroyed) request.destroy(plainError('ECONNRESET', 'aborted'));
    }
    for (const { response } of exchanges) closeMessage(response);
    this.incoming = this.socket.parser = this.socket._httpMessage = null;
  }

  forget() {
    this.parser.stop();
    this.keepAliveTimer?.close();
    this.server[kState].connections.delete(this);
  }

  /** Refuses a request that has taken too long to arrive. */
  checkDeadlines(time) {
    const { headersTimeout, requestTimeout } = this.server;
    const age = this.requestStart === IDLE ? 0 : time - this.requestStart;
    if ((requestTimeout > 0 && age > requestTimeout) || (headersTimeout > 0 && !this.hasHead && age > headersTimeout)) {
      this.onParseError(require('internal/net/errors').coded('ERR_HTTP_REQUEST_TIMEOUT', 'Request timeout'));
    }
  }
}

function onKeepAliveTimeout(connection) {
  if (connection.isIdle) connection.socket.emit('timeout');
}

module.exports = { ServerConnection, kState };
