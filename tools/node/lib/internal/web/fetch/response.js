const { Body, kBody, mixInBody, setBody } = require('internal/web/fetch/body');
const { Headers, copyHeaders, makeImmutable } = require('internal/web/fetch/headers');
const { defineInterface, requireArguments, toDictionary } = require('internal/web/idl');

const NULL_BODY_STATUSES = [101, 103, 204, 205, 304];
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/** `receivedResponse({ status, statusText, headers, url, redirected, stream })` is what `fetch` gives. */
let receivedResponse;

class Response {
  #head;
  #headers;

  static {
    receivedResponse = ({ status, statusText, headers, url, redirected = false, stream }) => {
      const response = Response.#make({ type: 'basic', url, redirected, status, statusText }, makeImmutable(new Headers(headers)));
      if (stream) response[kBody] = new Body(null, stream);
      return response;
    };
  }

  constructor(body = null, options = undefined) {
    const { status = 200, statusText = '', headers } = toDictionary(options, 'init');
    this.#head = { type: 'default', url: '', redirected: false, status: Math.trunc(status), statusText: `${statusText}` };
    if (!(this.#head.status >= 200 && this.#head.status <= 599)) throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    if (!/^[\t -~\x80-\xff]*$/.test(this.#head.statusText)) throw new TypeError('Invalid statusText');
    if (body !== null && NULL_BODY_STATUSES.includes(this.#head.status)) throw new TypeError(`Response constructor: Invalid response status code ${status}`);
    this.#headers = new Headers(headers);
    setBody(this, body);
  }

  static #make(head, headers) {
    const response = new Response();
    Object.assign(response.#head, head);
    response.#headers = headers;
    return response;
  }

  static error() {
    return Response.#make({ type: 'error', status: 0 }, makeImmutable(new Headers()));
  }

  static redirect(url, status = 302) {
    const location = require('internal/url/url').URL.parse(url)?.href;
    if (location === undefined) throw new TypeError(`Failed to parse URL from ${url}`);
    if (!REDIRECT_STATUSES.includes(Number(status))) throw new RangeError(`Invalid status code ${status}`);
    return Response.#make({ status: Number(status) }, makeImmutable(new Headers({ location })));
  }

  static json(data, options = undefined) {
    requireArguments(arguments.length, 'data');
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    const { status, statusText, headers: given } = toDictionary(options, 'init');
    const headers = new Headers(given);
    if (!headers.has('content-type')) headers.set('content-type', 'application/json');
    return new Response(text, { status, statusText, headers });
  }

  get type() { return this.#head.type; }
  get url() { return this.#head.url; }
  get redirected() { return this.#head.redirected; }
  get status() { return this.#head.status; }
  get ok() { return this.#head.status >= 200 && this.#head.status <= 299; }
  get statusText() { return this.#head.statusText; }
  get headers() { return this.#headers; }

  clone() {
    if (this[kBody]?.isUnusable) throw new TypeError('Response.clone: Body has already been consumed.');
    const copy = Response.#make(this.#head, copyHeaders(this.#headers));
    copy[kBody] = this[kBody]?.clone() ?? null;
    return copy;
  }
}
mixInBody(Response);
defineInterface(Response, ['status', 'statusText', 'headers', 'body', 'bodyUsed', 'ok', 'redirected', 'type', 'url']);

module.exports = { NULL_BODY_STATUSES, REDIRECT_STATUSES, Response, receivedResponse };
