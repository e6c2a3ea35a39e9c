const assert = require('node:assert/strict');
const { once } = require('node:events');
const zlib = require('node:zlib');
const { event, run, serve, sleep, text } = require('./support');

async function describe(request, response) {
  const { method, url, headers } = request;
  response.end(JSON.stringify({ method, url, headers, body: await text(request) }));
}

run({
  async 'sends each kind of body, and reads the response'() {
    const { url } = await serve((request, response) => describe(request, response.setHeader('Set-Cookie', ['a', 'b'])));
    const response = await fetch(`${url}/a?b#c`, { method: 'POST', body: 'é', headers: { 'X-A': '1' } });
    assert.deepEqual([response.status, response.statusText, response.url, response.redirected, response.type], [200, 'OK', `${url}/a?b`, false, 'basic']);
    assert.deepEqual(response.headers.getSetCookie(), ['a', 'b']);
    assert.throws(() => response.headers.set('a', 'b'), TypeError);
    const { body, headers } = await response.json();
    assert.deepEqual([body, headers['content-length'], headers['content-type'], headers['x-a'], headers.accept], ['é', '2', 'text/plain;charset=UTF-8', '1', '*/*']);
    const stream = ReadableStream.from([Buffer.from('a'), Buffer.from('b')]);
    const streamed = await (await fetch(new Request(url, { method: 'PUT', body: stream, duplex: 'half' }))).json();
    assert.deepEqual([streamed.body, streamed.headers['transfer-encoding']], ['ab', 'chunked']);
    assert.equal((await fetch(url, { method: 'HEAD' })).body, null);
    assert.equal(await (await fetch('data:text/plain;base64,aGk=')).text(), 'hi');
  },

  async 'follows redirects, and keeps credentials from another origin'() {
    const other = await serve(describe);
    const { url } = await serve((request, response) => {
      const location = request.url === '/loop' ? '/loop' : `${other.url}/there`;
      response.writeHead(Number(request.url.slice(1)) || 302, { location }).end('moved');
    });
    const init = { method: 'POST', body: 'x', headers: { authorization: 'secret' } };
    const response = await fetch(`${url}/303`, init);
    assert.deepEqual([response.redirected, response.url], [true, `${other.url}/there`]);
    for (const [seen, expected] of [[await response.json(), 'GET '], [await (await fetch(`${url}/307`, init)).json(), 'POST x']]) {
      assert.deepEqual([`${seen.method} ${seen.body}`, seen.headers.authorization], [expected, undefined]);
    }
    assert.equal(await (await fetch(url, { redirect: 'manual' })).text(), 'moved');
    await assert.rejects(fetch(url, { redirect: 'error' }), TypeError);
    await assert.rejects(fetch(`${url}/loop`), (error) => /redirect count/.test(error.cause.message));
  },

  async decompresses() {
    const { url } = await serve((request, response) => {
      const coding = request.url.slice(1);
      response.setHeader('Content-Encoding', coding).end(zlib[`${coding}Sync`]('packed'));
    });
    for (const coding of ['gzip', 'deflate']) assert.equal(await (await fetch(`${url}/${coding}`)).text(), 'packed');
  },

  async 'holds back a body that is not read, and can cancel it'() {
    let written = 0;
    const { url, server } = await serve((request, response) => {
      const fill = () => {
        while (response.write(Buffer.alloc(65536, ++written)));
      };
      response.on('drain', fill).emit('drain');
    });
    const [[, served], response] = await Promise.all([once(server, 'request'), fetch(url)]);
    for (let seen = -1; seen !== written; await sleep(50)) assert.ok((seen = written) < 1000);
    await Promise.all([event(served, 'close'), response.body.cancel()]);
  },

  async 'aborts and fails'() {
    const { url, server } = await serve((request, response) => {
      if (request.url !== '/') response.write('part', () => request.url === '/cut' && response.destroy());
    });
    await assert.rejects(fetch(url, { signal: AbortSignal.timeout(10) }), { name: 'TimeoutError' });
    const controller = new AbortController();
    const response = await fetch(`${url}/part`, { signal: controller.signal });
    controller.abort();
    await assert.rejects(response.text(), { name: 'AbortError' });
    await assert.rejects(fetch(`${url}/cut`).then((it) => it.text()), TypeError);
    await assert.rejects(fetch('no url'), TypeError);
    server.close().closeAllConnections();
    await once(server, 'close');
    await assert.rejects(fetch(url), (error) => error.message === 'fetch failed' && error.cause.code === 'ECONNREFUSED');
  },
});
