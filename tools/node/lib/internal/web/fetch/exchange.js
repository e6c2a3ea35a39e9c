// One request of `fetch` and its response, over `http`.

const { Buffer } = require('buffer');
const { Agent } = require('internal/http/agent');
const { ClientRequest } = require('internal/http/request');
const { plainError } = require('internal/net/errors');
const { listOf } = require('internal/web/fetch/headers');
const { NULL_BODY_STATUSES } = require('internal/web/fetch/response');
const { Readable, finished, pipeline } = require('stream');
const { ReadableStream } = require('stream/web');

/** As in Node, a server may be silent for five minutes. */
const PATIENCE_MS = 300_000;
const IDLE_MS = 4000;
const MAX_CODINGS = 5;
const DEFAULT_HEADERS = Object.entries({
  accept: '*/*', 'accept-language': '*', 'sec-fetch-mode': 'cors', 'user-agent': 'node', 'accept-encoding': 'gzip, deflate',
});
const DECODERS = { __proto__: null, br: 'createBrotliDecompress', deflate: 'createInflate', gzip: 'createGunzip', 'x-gzip': 'createGunzip' };

const agent = new Agent({ keepAlive: true, timeout: IDLE_MS });
/** A body that nobody can read any more must not keep its connection. */
const abandoned = new FinalizationRegistry((source) => source.destroy());

function headersOf({ url, method, headers, body }) {
  const list = [['host', url.host], ['connection', headers.get('connection') ?? 'keep-alive']];
  list.push(...listOf(headers).filter(([name]) => !/^(?:host|connection|content-length|transfer-encoding)$/i.test(name)));
  list.push(...DEFAULT_HEADERS.filter(([name]) => !headers.has(name)));
  const length = body === null ? (/^(?:POST|PUT|PATCH)$/.test(method) ? 0 : undefined) : body.length ?? headers.get('content-length');
  if (length !== undefined) list.push(length === null ? ['transfer-encoding', 'chunked'] : ['content-length', length]);
  return list;
}

function send(request, body) {
  request.strictContentLength = true;
  if (body === null || body.source instanceof Uint8Array) return void request.end(body?.source);
  const source = Readable.fromWeb(body.source?.stream() ?? body.stream);
  return void pipeline(source, request, (error) => error && request.destroy(error));
}

/** The body without its content codings, unless one of them is unknown. */
function decoded(response) {
  const codings = response.headers['content-encoding']?.toLowerCase().split(',').map((it) => it.trim()) ?? [];
  if (codings.length === 0 || !codings.every((coding) => coding in DECODERS)) return response;
  if (codings.length > MAX_CODINGS) {
    response.destroy();
    throw new Error(`too many content-encodings in response: ${codings.length}, maximum allowed is ${MAX_CODINGS}`);
  }
  const zlib = require('zlib');
  // As in browsers, data that stops short of its trailer is taken as it is.
  const optionsFor = (coding) => ({ finishFlush: zlib.constants[coding === 'br' ? 'BROTLI_OPERATION_FLUSH' : 'Z_SYNC_FLUSH'] });
  return pipeline(response, ...codings.reverse().map((coding) => zlib[DECODERS[coding]](optionsFor(coding))), () => {});
}

/** Feeds a web stream, which the socket holds only while a read is waiting. */
class BodySource {
  type = 'bytes';
  #source;
  #controller;
  #waiting = undefined;

  constructor(source, signal) {
    this.#source = source.pause().on('data', (chunk) => {
      source.pause();
      if (chunk.length > 0) this.#take()?.enqueue(new Uint8Array(chunk));
    });
    finished(source, (error) => {
      const controller = this.#take();
      if (error) return void controller?.error(signal.aborted ? signal.reason : new TypeError('terminated', { cause: error }));
      controller?.close();
      return void controller?.byobRequest?.respond(0);
    });
  }

  #take() {
    const controller = this.#controller?.deref();
    this.#waiting = undefined;
    return controller;
  }

  start(controller) {
    this.#controller = new WeakRef(controller);
    abandoned.register(controller, this.#source);
  }

  pull(controller) {
    this.#waiting = controller;
    this.#source.resume();
  }

  cancel() {
    this.#controller = undefined;
    this.#source.destroy();
  }
}

function answerOf(response, { method, signal }) {
  const { statusCode: status, rawHeaders } = response;
  const location = response.headers.location && Buffer.from(response.headers.location, 'latin1').toString();
  const hasBody = method !== 'HEAD' && !NULL_BODY_STATUSES.includes(status);
  const discardBody = () => void (response.complete || !hasBody ? response.resume() : response.destroy());
  return {
    status,
    statusText: response.statusMessage,
    headers: Array.from({ length: rawHeaders.length / 2 }, (_, index) => rawHeaders.slice(2 * index, 2 * index + 2)),
    location,
    discardBody,
    takeBody: () => (hasBody ? streamOf(decoded(response), signal) : discardBody()),
  };
}

/** It reads ahead, so that the connection of a short body is free even if that is never read. */
function streamOf(source, signal) {
  return new ReadableStream(new BodySource(source, signal), { highWaterMark: source.readableHighWaterMark });
}

/** Gives the head of the response. The caller then calls its `takeBody` or its `discardBody`. */
function exchange(hop) {
  const { url, method, signal } = hop;
  const { promise, resolve, reject } = Promise.withResolvers();
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const options = { agent, host, port: url.port, path: url.pathname + url.search, method, headers: headersOf(hop), signal, timeout: PATIENCE_MS };
  const request = new ClientRequest(options, resolve).on('error', reject).on('timeout', destroyForSilence);
  send(request, hop.body);
  return promise.then((response) => answerOf(response, hop));
}

function destroyForSilence() {
  this.destroy(plainError('ETIMEDOUT', 'The server has been silent for too long'));
}

module.exports = { exchange };
