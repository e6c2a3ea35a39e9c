// Runs cases one after another. They pass on Node too, and reach only servers of their own on 127.0.0.1.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');

const host = '127.0.0.1';
let servers = [];

/** Starts a server, which is closed after the case. */
async function listen(server) {
  servers.push(server);
  await once(server.listen(0, host), 'listening');
  return { server, host, port: server.address().port, url: `http://${host}:${server.address().port}` };
}

const serve = (...args) => listen(http.createServer(...args));
const event = (emitter, name) => new Promise((resolve) => emitter.once(name, resolve));
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function text(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}

/** Sends the pieces, and gives all that comes back until the server closes, without dates. */
async function raw({ port }, ...pieces) {
  const socket = net.connect({ host, port, noDelay: true }).setEncoding('latin1');
  let received = '';
  socket.on('data', (data) => (received += data)).on('error', () => {});
  const closed = event(socket, 'close');
  for (const piece of pieces) {
    socket.write(piece, 'latin1');
    if (pieces.length > 1) await sleep(1);
  }
  await closed;
  return received.replace(/Date: .*\r\n/g, '');
}

async function ask({ port }, options, body) {
  const [response] = await once(http.request({ host, port, ...options }).end(body), 'response');
  return Object.assign(response, { body: await text(response) });
}

async function run(cases) {
  let pending;
  process.on('exit', () => {
    if (pending === undefined) return;
    console.error(`did not pass: ${pending}`);
    process.exitCode = 1;
  });
  for (const [name, body] of Object.entries(cases)) {
    pending = name;
    const watchdog = setTimeout(process.exit, 120_000).unref();
    await body();
    clearTimeout(watchdog);
    for (const server of servers) server.close().closeAllConnections?.();
    servers = [];
  }
  pending = undefined;
}

module.exports = { ask, event, host, listen, raw, run, serve, sleep, text };
