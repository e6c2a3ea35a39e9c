const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { Readable } = require('node:stream');
const { ask, event, host, listen, run, serve, text } = require('./support');

/** A server that sends these bytes, and ends. */
const replying = (reply) => listen(net.createServer((socket) => socket.on('error', () => {}).once('data', () => socket.end(reply))));

run({
  async 'writes the head that Node does'() {
    const { url, port } = await serve(async (request, response) => response.end([request.method, request.url, ...request.rawHeaders, await text(request)].join(' ')));
    const sent = async (request) => text((await once(request, 'response'))[0]);
    assert.equal(await sent(http.get(`${url}/a?b#c`)), `GET /a?b Host ${host}:${port} Connection keep-alive `);
    assert.equal(
      await sent(http.request(new URL(url), { method: 'put', agent: false, auth: 'a:b', headers: { host: 'h' } }).end('é')),
      'PUT / host h Authorization Basic YTpi Connection close Content-Length 2 é',
    );
    const streamed = Readable.from(['a', 'b']).pipe(http.request(url, { method: 'POST', headers: { host: 'h' } }));
    assert.equal(await sent(streamed), 'POST / host h Connection keep-alive Transfer-Encoding chunked ab');
    assert.throws(() => http.get({ host, port, path: '/a b' }), { code: 'ERR_UNESCAPED_CHARACTERS' });
    assert.throws(() => http.get(url, { headers: { a: '\r\n' } }), { code: 'ERR_INVALID_CHAR' });
  },

  async 'an agent reuses sockets, queues requests, and keeps their contexts apart'() {
    const site = await serve((request, response) => response.end(String(request.socket.remotePort)));
    const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });
    const storage = new AsyncLocalStorage();
    const ports = await Promise.all(Array.from({ length: 9 }, (_, index) => new Promise((resolve) => {
      storage.run(index, http.get, site.url, { agent }, (response) => {
        assert.equal(storage.getStore(), index);
        resolve(text(response));
      });
    })));
    assert.equal(new Set(ports).size, 2);
    assert.ok(ports.includes((await ask(site, { agent })).body));
    await new Promise(setImmediate);
    const idle = Object.values(agent.freeSockets).flat();
    assert.equal(idle.length, 2);
    agent.destroy();
    await Promise.all(idle.map((socket) => event(socket, 'close')));
    assert.deepEqual([agent.totalSocketCount, Object.keys({ ...agent.freeSockets, ...agent.sockets })], [0, []]);
  },

  async 'echoes a large body while it is still being sent'() {
    const site = await serve((request, response) => request.pipe(response));
    const body = Buffer.alloc(3 << 20, 'caroni!');
    assert.ok((await ask(site, { method: 'POST' }, body)).body === body.toString());
  },

  async 'reads each framing, and reports what is cut short'() {
    assert.equal((await ask(await replying('HTTP/1.0 200 OK\r\n\r\nuntil the end'))).body, 'until the end');
    const chunked = await ask(await replying('HTTP/1.1 103 Hint\r\n\r\nHTTP/1.1 200\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\nB: c\r\n\r\n'));
    assert.deepEqual([chunked.statusCode, chunked.body, { ...chunked.trailers }], [200, 'a', { b: 'c' }]);
    assert.equal((await ask(await replying('HTTP/1.1 304 Same\r\nContent-Length: 5\r\n\r\n'))).body, '');
    await assert.rejects(ask(await replying('')), { code: 'ECONNRESET', message: 'socket hang up' });
    await assert.rejects(ask(await replying('HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nab')), { code: 'ECONNRESET', message: 'aborted' });
    await assert.rejects(ask(await replying('SSH-2.0\r\n')), { code: /^HPE_/ });
    const gone = await replying('');
    await once(gone.server.close(), 'close');
    await assert.rejects(ask(gone), { code: 'ECONNREFUSED' });
  },

  async 'waits for leave to continue'() {
    const { url } = await serve((request, response) => request.pipe(response));
    const request = http.request(url, { method: 'POST', headers: { expect: '100-continue' } });
    await once(request, 'continue');
    assert.equal(await text((await once(request.end('body'), 'response'))[0]), 'body');
  },

  async 'times out and aborts'() {
    const { url, server } = await serve();
    const controller = new AbortController();
    const request = http.get(url, { timeout: 10, signal: controller.signal });
    const [[, response]] = await Promise.all([once(server, 'request'), once(request, 'timeout')]);
    controller.abort();
    const [error] = await Promise.all([event(request, 'error'), event(request, 'close'), event(response, 'close')]);
    assert.equal(error.name, 'AbortError');
    assert.equal((await event(http.get(url).destroy(), 'error')).code, 'ECONNRESET');
  },

  async upgrades() {
    const { url, server } = await serve();
    server.on('upgrade', (request, socket) => {
      socket.write('HTTP/1.1 101 Go\r\nConnection: upgrade\r\nUpgrade: echo\r\n\r\nhi');
      socket.pipe(socket);
    });
    const [response, socket, head] = await once(http.get(url, { headers: { connection: 'upgrade', upgrade: 'echo' } }), 'upgrade');
    assert.equal(`${response.statusCode} ${head}${await text(socket.end(' there'))}`, '101 hi there');
  },
});
