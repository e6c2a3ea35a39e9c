// Cuts so many connections at random points, in each way that one can end. Needs --expose-gc.
const assert = require('node:assert/strict');
const net = require('node:net');
const { event, host, run, serve, sleep } = require('./support');

const AT_ONCE = 50;
const CONVERSATION = [
  'GET /short HTTP/1.1\r\nHost: a\r\n\r\n',
  'POST /echo HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n5\r\nworld\r\n0\r\nA: b\r\n\r\n',
  'PUT /late HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 10\r\n\r\n0123456789',
  'GET /long HTTP/1.1\r\nHost: a\r\n\r\n',
  'GET /never HTTP/1.1\r\nHost: a\r\n\r\n',
].join('');
const LONG = Buffer.alloc(100_000);

let seed = 1;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;

function answer(request, response) {
  if (request.url === '/short') response.end('short');
  else if (request.url === '/echo') request.pipe(response);
  else if (request.url === '/late') setTimeout(() => response.end('late'), 1);
  else if (request.url === '/long') response.end(LONG);
}

async function cutOne(port) {
  const socket = net.connect(port, host).on('error', () => {}).resume();
  const closed = event(socket, 'close');
  await new Promise((resolve) => socket.write(CONVERSATION.slice(0, random(CONVERSATION.length + 1)), resolve));
  if (random(2) === 0) await sleep(1);
  socket[['destroy', 'resetAndDestroy', 'end'][random(3)]]();
  await closed;
}

async function sizeAfterCutting(count, { port, server }) {
  await Promise.all(Array.from({ length: AT_ONCE }, async () => {
    while (count-- > 0) await cutOne(port);
  }));
  do await sleep(20);
  while (await new Promise((resolve) => server.getConnections((error, open) => resolve(open))));
  gc();
  gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

run({
  async 'the heap returns to its size'() {
    const count = Number(process.argv[2]);
    const site = await serve(answer);
    const before = await sizeAfterCutting(2000, site);
    const after = await sizeAfterCutting(count, site);
    console.log(`${before} bytes before ${count} connections, ${after} after`);
    // Less than the smallest object for each connection.
    assert.ok(after - before < 8 * count);
  },
});
