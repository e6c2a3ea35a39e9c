// The global `fetch`: URLs, redirects and failures. `exchange.js` speaks HTTP.
// Programs test for the function, so nothing else loads until it is called.

const MAX_REDIRECTS = 20;
const BODY_HEADERS = ['content-encoding', 'content-language', 'content-length', 'content-location', 'content-type'];
const CREDENTIAL_HEADERS = ['authorization', 'cookie', 'host', 'proxy-authorization'];

function responses() {
  return require('internal/web/fetch/response');
}

function withoutFragment({ href }) {
  return href.split('#', 1)[0];
}

function fetchData(url) {
  const { Buffer } = require('buffer');
  const [, type, base64, text] = /^data:\s*([^,]*?)\s*(;\s*base64\s*)?,(.*)/is.exec(withoutFragment(url)) ?? [];
  if (text === undefined) throw new Error('failed to fetch the data URL');
  const decoded = text.replace(/%([\da-f]{2})/gi, (_, digits) => String.fromCharCode(parseInt(digits, 16)));
  const bytes = Buffer.from(base64 ? require('buffer').atob(decoded) : decoded, 'latin1');
  const headers = { 'content-type': type.replace(/^;/, 'text/plain;') || 'text/plain;charset=US-ASCII' };
  return { status: 200, statusText: 'OK', headers, stream: require('internal/web/blob').streamOf([bytes]) };
}

/** Changes a request into the one that a redirect asks for. */
function redirect(hop, status, location) {
  const url = new (require('internal/url/url').URL)(location, hop.url);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') throw new Error('URL scheme must be a HTTP(S) scheme');
  if (url.username || url.password) throw new Error('a redirect may not include credentials');
  if (status !== 303 && hop.body?.source === null) throw new Error('a streamed body cannot be sent again');
  if (status === 303 ? hop.method !== 'HEAD' : status < 303 && hop.method === 'POST') {
    Object.assign(hop, { method: 'GET', body: null });
    for (const name of BODY_HEADERS) hop.headers.delete(name);
  }
  if (url.origin !== hop.url.origin) for (const name of CREDENTIAL_HEADERS) hop.headers.delete(name);
  hop.url = url;
}

async function follow(request) {
  const { Headers } = require('internal/web/fetch/headers');
  const { [require('internal/web/fetch/body').kBody]: body, method, signal } = request;
  const hop = { url: new (require('internal/url/url').URL)(request.url), method, headers: new Headers(request.headers), body, signal };
  if (request.integrity !== '') throw require('internal/errors').unsupported('the option integrity of fetch');
  if (hop.url.protocol === 'data:') return { ...fetchData(hop.url), url: withoutFragment(hop.url) };
  for (let count = 0; ; count++) {
    if (hop.url.protocol === 'https:') throw require('internal/errors').unsupported('TLS yet (https: in fetch)');
    if (hop.url.protocol !== 'http:') throw new Error('unknown scheme');
    const answer = await require('internal/web/fetch/exchange').exchange(hop);
    const isRedirect = responses().REDIRECT_STATUSES.includes(answer.status) && request.redirect !== 'manual';
    if (!isRedirect || (answer.location === undefined && request.redirect === 'follow')) {
      return { ...answer, url: withoutFragment(hop.url), redirected: count > 0, stream: answer.takeBody() };
    }
    answer.discardBody();
    if (request.redirect === 'error') throw new Error('unexpected redirect');
    if (count === MAX_REDIRECTS) throw new Error('redirect count exceeded');
    redirect(hop, answer.status, answer.location);
  }
}

async function fetch(input, init = undefined) {
  const request = new (require('internal/web/fetch/request').Request)(input, init);
  request.signal.throwIfAborted();
  try {
    return responses().receivedResponse(await follow(request));
  } catch (cause) {
    request.signal.throwIfAborted();
    throw new TypeError('fetch failed', { cause });
  }
}

module.exports = { fetch };
