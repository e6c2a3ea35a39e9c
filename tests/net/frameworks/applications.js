// Small applications on unchanged packages. `npm install` in this folder gets those.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { Readable } = require('node:stream');
const { ask, host, listen, run, serve } = require('../support');

const rows = () => Readable.from(Array.from({ length: 2000 }, (_, index) => `row ${index} é\n`));
const ROWS = Array.from({ length: 2000 }, (_, index) => `row ${index} é\n`).join('');
const JSON_BODY = { method: 'POST', headers: { 'content-type': 'application/json' } };

async function expect(site, options, body, status, type, answer) {
  const response = await ask(site, options, body);
  assert.deepEqual([response.statusCode, response.headers['content-type']], [status, type]);
  if (answer instanceof RegExp) assert.match(response.body, answer);
  else assert.equal(response.body, answer);
  return response;
}

run({
  async express() {
    const express = require('express');
    const app = express().set('env', 'test').use(express.json({ limit: 100 })).use('/files', express.static(__dirname));
    app.post('/users/:id', (request, response) => response.cookie('a', 'b').json({ ...request.params, ...request.query, ...request.body }));
    app.get('/rows', (request, response) => rows().pipe(response.type('text')));
    const site = await serve(app);
    const [json, html] = ['application/json; charset=utf-8', 'text/html; charset=utf-8'];
    const posted = await expect(site, { ...JSON_BODY, path: '/users/7?q=%C3%A9' }, '{"n":1}', 200, json, '{"id":"7","q":"é","n":1}');
    assert.deepEqual(posted.headers['set-cookie'], ['a=b; Path=/']);
    await expect(site, { ...JSON_BODY, path: '/users/7' }, `"${'x'.repeat(200)}"`, 413, html, /too large/);
    await expect(site, { path: '/rows' }, undefined, 200, 'text/plain; charset=utf-8', ROWS);
    const path = '/files/package.json';
    const { headers } = await expect(site, { path }, undefined, 200, json, fs.readFileSync(`${__dirname}/package.json`, 'utf8'));
    await expect(site, { path, headers: { 'if-none-match': headers.etag } }, undefined, 304, undefined, '');
    await expect(site, { path, headers: { range: 'bytes=5-11' } }, undefined, 206, json, 'private');
    await expect(site, { path: '/none' }, undefined, 404, html, /Cannot GET \/none/);
  },

  async koa() {
    const Koa = require('koa');
    const app = new Koa({ keys: ['key'], asyncLocalStorage: true });
    app.use(async (context) => {
      await new Promise(setImmediate);
      assert.equal(app.currentContext, context);
      if (context.path === '/rows') context.body = rows();
      else if (context.path === '/echo') context.body = context.req;
      else if (context.path === '/web') context.body = new Blob(['web']).stream();
      else if (context.path === '/secret') context.throw(403, 'keep out');
      else context.body = { query: context.query, cookie: void context.cookies.set('a', 'b', { signed: true }) };
    });
    const site = await serve(app.callback());
    const bytes = 'application/octet-stream';
    const { headers } = await expect(site, { path: '/?a=1&a=2' }, undefined, 200, 'application/json; charset=utf-8', '{"query":{"a":["1","2"]}}');
    assert.match(headers['set-cookie'][1], /^a\.sig=[\w-]{27}; path=\/; httponly$/);
    await expect(site, { path: '/rows' }, undefined, 200, bytes, ROWS);
    await expect(site, { path: '/echo', method: 'PUT' }, ROWS, 200, bytes, ROWS);
    await expect(site, { path: '/web' }, undefined, 200, bytes, 'web');
    await expect(site, { path: '/secret' }, undefined, 403, 'text/plain; charset=utf-8', 'keep out');
  },

  async fastify() {
    const logged = [];
    const app = require('fastify')({ logger: { stream: { write: (line) => logged.push(JSON.parse(line).msg) } } });
    const object = { type: 'object', required: ['n'], properties: { n: { type: 'integer' } } };
    app.post('/double', { schema: { body: object, response: { 200: object } } }, async ({ body }) => ({ n: body.n * 2, hidden: 1 }));
    app.get('/rows', (request, reply) => reply.type('text/plain').send(rows()));
    await app.listen({ host, port: 0 });
    const site = app.server.address();
    const json = 'application/json; charset=utf-8';
    await expect(site, { ...JSON_BODY, path: '/double' }, '{"n":"21"}', 200, json, '{"n":42}');
    await expect(site, { ...JSON_BODY, path: '/double' }, '{}', 400, json, /required property 'n'/);
    await expect(site, { path: '/rows' }, undefined, 200, 'text/plain', ROWS);
    await expect(site, { path: '/none' }, undefined, 404, json, /GET:\/none not found/);
    assert.equal((await app.inject({ ...JSON_BODY, url: '/double', body: '{"n":1}' })).body, '{"n":2}');
    await app.close();
    assert.equal(logged.filter((message) => message === 'request completed').length, 5);
  },

  async ws() {
    const { WebSocket, WebSocketServer, createWebSocketStream } = require('ws');
    for (const perMessageDeflate of [false, true]) {
      const { server, url } = await listen(http.createServer());
      new WebSocketServer({ server, perMessageDeflate }).on('connection', (peer) => {
        peer.on('message', (data, binary) => peer.send(data, { binary }));
      });
      const socket = new WebSocket(url.replace('http', 'ws'));
      await once(socket, 'open');
      assert.equal(socket.extensions, perMessageDeflate ? 'permessage-deflate' : '');
      socket.send('é');
      assert.deepEqual(await once(socket, 'message'), [Buffer.from('é'), false]);
      socket.ping('p');
      assert.deepEqual(await once(socket, 'pong'), [Buffer.from('p')]);
      const [stream, large] = [createWebSocketStream(socket), Buffer.from(ROWS.repeat(10))];
      stream.write(large);
      assert.ok(large.equals((await once(stream, 'data'))[0]));
      socket.close(4000, 'done');
      assert.deepEqual(await once(socket, 'close'), [4000, Buffer.from('done')]);
    }
  },
});
