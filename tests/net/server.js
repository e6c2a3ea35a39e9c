const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const net = require('node:net');
const { Readable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { ask, event, host, raw, run, serve, sleep, text } = require('./support');

const lines = (...all) => all.join('\r\n');
const get = (path, ...headers) => lines(`GET ${path} HTTP/1.1`, 'Host: a', ...headers, '', '');
const post = (...rest) => lines('POST / HTTP/1.1', 'Host: a', ...rest);
const KEPT = lines('Connection: keep-alive', 'Keep-Alive: timeout=5');

run({
  async 'frames each kind of body, and answers a pipeline in order'() {
    const site = await serve(({ url }, response) => {
      if (url === '/late') setTimeout(() => response.end('é'), 10);
      else if (url === '/empty') response.writeHead(204).end('dropped');
      else response.setHeader('Set-Cookie', ['a', 'b']).write('one', () => response.end(Buffer.from('two')));
    });
    assert.equal(await raw(site, get('/late') + get('/empty') + get('/', 'Connection: close')), lines(
      'HTTP/1.1 200 OK', KEPT, 'Content-Length: 2', '', '\xc3\xa9HTTP/1.1 204 No Content', KEPT, '',
      'HTTP/1.1 200 OK', 'Set-Cookie: a', 'Set-Cookie: b', 'Connection: close', 'Transfer-Encoding: chunked', '',
      '3', 'one', '3', 'two', '0', '', '',
    ));
    assert.equal(await raw(site, 'GET /late HTTP/1.0\r\n\r\n'), lines('HTTP/1.1 200 OK', 'Connection: close', '', '\xc3\xa9'));
    assert.equal((await ask(site, { method: 'HEAD', path: '/late' })).body, '');
  },

  async 'reads a chunked request however it is cut'() {
    const site = await serve(async (request, response) => {
      const body = await text(request);
      const { cookie, 'x-a': joined, 'user-agent': first } = request.headers;
      response.end(JSON.stringify([body, cookie, joined, first, request.trailers]));
    });
    const request = post(
      'Cookie: a', 'cookie: b', 'X-A: 1', 'X-A:  2 ', 'User-Agent: u', 'User-Agent: v', 'Connection: close',
      'Transfer-Encoding: chunked', '', '2;x=y', 'ab', 'A', '0123456789', '0', 'Sum: 7', '', '',
    );
    for (const pieces of [[request], request]) {
      assert.equal((await raw(site, ...pieces)).split('\r\n').at(-1), '["ab0123456789","a; b","1, 2","u",{"sum":"7"}]');
    }
  },

  async 'runs nothing after a request that closes the connection'() {
    const seen = [];
    const site = await serve((request, response) => response.end(void seen.push(request.url)));
    await raw(site, get('/last', 'Connection: close') + get('/more'));
    assert.deepEqual(seen, ['/last']);
  },

  async 'publishes to its channels'() {
    const [storage, seen] = [new AsyncLocalStorage(), []];
    const names = ['client.request.created', 'client.request.start', 'server.request.start', 'server.response.finish', 'client.response.finish'];
    const note = (message, name) => seen.push(name.slice('http.'.length));
    for (const name of names) require('node:diagnostics_channel').subscribe(`http.${name}`, note);
    const site = await serve((request, response) => storage.run('served', () => setImmediate(() => response.end(storage.getStore()))));
    assert.deepEqual(await storage.run('asked', async () => [(await ask(site)).body, storage.getStore()]), ['served', 'asked']);
    assert.deepEqual(seen, names);
  },

  async 'refuses what is malformed or ambiguous'() {
    const site = await serve((request, response) => request.resume().on('end', () => response.end()));
    const chunked = (...body) => post('Transfer-Encoding: chunked', '', ...body, '', '');
    const refusals = [
      ...[
        'hello\r\n\r\n', 'BREW / HTTP/1.1\r\n\r\n', 'GET / HTTP/1.1\r\n\r\n', 'GET / HTTP/1.1\nHost: a\n\n', get('/a b'),
        get('/', 'Bad Name: x'), get('/', 'Name : x'), get('/', 'A: b', ' folded'), get('/', 'A: \0'),
        ...['1\r\nContent-Length: 2', '-1', '+1', '1, 1', '', '1'.repeat(30)].map((it) => post(`Content-Length: ${it}`, '', 'xx')),
        post('Content-Length: 5', 'Transfer-Encoding: chunked', '', '0', '', ''),
        post('Transfer-Encoding: chunked', 'Content-Length: 5', '', '0', '', ''),
        post('Transfer-Encoding: chunked, gzip', '', '0', '', ''),
        chunked(''), chunked('g'), chunked('1', 'ab0'), chunked('1;a\nb', 'x', '0'), chunked('f'.repeat(17)),
        get('no-slash'), get('/\xc3\xa9'), 'not http', chunked('1 ', 'a', '0'), chunked('1;\0', 'a', '0'), chunked('0', 'Content-Length: 1'),
      ].map((request) => [request, 400]),
      [get('/', ...Array(1000).fill('a:b')), 431],
      [get('/', `A: ${'x'.repeat(17_000)}`), 431],
      [chunked(`1;${'x'.repeat(17_000)}`), 413],
      [get('/', 'Expect: more', 'Connection: close'), 417],
      [get('/', `A: ${'x'.repeat(16_000)}`, 'Connection: close'), 200],
    ];
    for (const [request, status] of refusals) {
      assert.equal((await raw(site, request)).slice(0, 12), `HTTP/1.1 ${status}`, JSON.stringify(request.slice(0, 99)));
    }
    site.server.on('clientError', (error, socket) => socket.end(error.code));
    assert.equal(await raw(site, post('Content-Length: x', '', '')), 'HPE_INVALID_CONTENT_LENGTH');
  },

  async 'refuses to send a line break in a header'() {
    const site = await serve((request, response) => {
      const code = 'ERR_INVALID_CHAR';
      assert.throws(() => response.setHeader('A', 'b\r\nC: d'), { code });
      assert.throws(() => response.writeHead(200, { A: ['b', 'c\n'] }), { code });
      assert.throws(() => response.writeHead(200, 'O\rK'), { code });
      assert.throws(() => response.addTrailers({ A: '\n' }), { code });
      assert.throws(() => response.setHeader('A\n', 'b'), { code: 'ERR_INVALID_HTTP_TOKEN' });
      response.writeHead(200, 'Fine').end();
      assert.throws(() => response.setHeader('A', 'b'), { code: 'ERR_HTTP_HEADERS_SENT' });
    });
    assert.equal((await ask(site)).statusMessage, 'Fine');
  },

  async 'times out heads, requests and idle connections'() {
    const { server } = await serve();
    assert.deepEqual([server.headersTimeout, server.requestTimeout, server.keepAliveTimeout, server.timeout], [60e3, 300e3, 5e3, 0]);
    const onRequest = (request, response) => request.resume().on('end', () => response.end());
    const strict = await serve({ headersTimeout: 20, requestTimeout: 40, connectionsCheckingInterval: 5 }, onRequest);
    for (const start of ['', 'GET / HT', post('Content-Length: 9', '', 'part')]) assert.match(await raw(strict, start), /^HTTP\/1.1 408 /);
    assert.match(await raw(await serve({ keepAliveTimeout: 10, keepAliveTimeoutBuffer: 0 }, onRequest), get('/')), /^HTTP\/1.1 200 /);
    server.setTimeout(10);
    assert.equal(await raw(server.address(), get('/')), '');
  },

  async 'a slow reader holds back a stream, and going away ends it'() {
    let produced = 0;
    const site = await serve();
    const socket = net.connect(site.port, host);
    socket.write(get('/'));
    const [, response] = await once(site.server, 'request');
    const source = new Readable({ read() { this.push(Buffer.alloc(65536, ++produced)); } });
    const piped = pipeline(source, response);
    for (let seen = -1; seen !== produced; await sleep(50)) assert.ok((seen = produced) < 1000);
    socket.destroy();
    await assert.rejects(piped, { code: 'ERR_STREAM_PREMATURE_CLOSE' });
  },

  async 'a body that is not read holds back the client, and is dropped after the response'() {
    const site = await serve();
    const socket = net.connect(site.port, host);
    socket.write(post(`Content-Length: ${4 << 20}`, '', ''));
    socket.write(Buffer.alloc(4 << 20));
    socket.write(get('/next'));
    const [request, response] = await once(site.server, 'request');
    await sleep(50);
    assert.ok(request.readableLength <= 128 * 1024);
    response.end();
    assert.equal((await event(site.server, 'request')).url, '/next');
    socket.destroy();
  },

  async 'events come in order, also when the client goes away'() {
    const site = await serve();
    async function eventsOf(start, act) {
      const socket = net.connect(site.port, host).on('error', () => {});
      socket.write(start);
      const [request, response] = await once(site.server, 'request');
      const events = [];
      for (const name of ['end', 'aborted', 'error', 'close']) request.on(name, () => events.push(`request ${name}`));
      for (const name of ['finish', 'close']) response.on(name, () => events.push(`response ${name}`));
      act(socket, response);
      await Promise.all([event(request, 'close'), event(response, 'close')]);
      socket.destroy();
      return events.join(', ');
    }
    assert.match(await eventsOf(get('/'), (_, response) => response.end()), /^response finish, .*request end, .*request close$/);
    assert.equal(
      await eventsOf(post('Content-Length: 9', '', 'part'), (socket) => socket.destroy()),
      'request aborted, response close, request error, request close',
    );
  },

  async 'an upgrade gets the socket and what followed the head'() {
    const site = await serve((request, response) => response.setHeader('Connection', 'close').end('plain'));
    const upgrade = get('/', 'Connection: Upgrade', 'Upgrade: echo');
    assert.match(await raw(site, upgrade), /plain$/);
    site.server.on('upgrade', async (request, socket, head) => {
      await sleep(10);
      socket.once('data', (more) => socket.end(`${request.headers.upgrade} ${head} ${more}`));
    });
    const socket = net.connect(site.port, host);
    socket.write(`${upgrade}early`);
    await once(site.server, 'upgrade');
    socket.write('late');
    assert.equal(await text(socket), 'echo early late');
  },

  async 'a request does not see the context of the one before it'() {
    const storage = new AsyncLocalStorage();
    const site = await serve((request, response) => {
      const inherited = storage.getStore();
      storage.run(request.url, () => setImmediate(() => response.end(`${inherited} ${storage.getStore()}`)));
    });
    for (const path of ['/a', '/b']) assert.equal((await ask(site, { path })).body, `undefined ${path}`);
  },

  async 'closing ends idle connections and waits for busy ones'() {
    const site = await serve((request, response) => request.url === '/' && response.end());
    await ask(site);
    const busy = ask(site, { path: '/busy', agent: false });
    const [, response] = await once(site.server, 'request');
    const closed = once(site.server.close(), 'close');
    response.end('done');
    assert.equal((await busy).body, 'done');
    await closed;
  },
});
