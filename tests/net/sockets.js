const assert = require('node:assert/strict');
const dns = require('node:dns');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { event, host, listen, run, sleep, text } = require('./support');

run({
  async 'echoes in every encoding, with events in order'() {
    const { port, server } = await listen(net.createServer((socket) => socket.pipe(socket)));
    const socket = net.connect(port, host);
    const events = [];
    for (const name of ['connect', 'ready', 'finish', 'end', 'close']) socket.on(name, () => events.push(name));
    assert.deepEqual([socket.readyState, socket.pending], ['opening', true]);
    socket.write('é€😀');
    socket.write('c3a9', 'hex');
    socket.write('\xc3\xa9', 'latin1');
    socket.end(new Uint8Array([33]));
    await once(socket, 'connect');
    assert.deepEqual([socket.remoteAddress, socket.remotePort, socket.localAddress], [host, port, host]);
    const closed = event(socket, 'close');
    let echo = '';
    socket.setEncoding('utf8').on('data', (data) => (echo += data));
    assert.equal(await closed, false);
    assert.deepEqual([echo, socket.bytesRead, socket.bytesWritten], ['é€😀éé!', 14, 14]);
    assert.deepEqual(events, ['connect', 'ready', 'finish', 'end', 'close']);
    await once(server.close(), 'close');
    assert.equal(server.address(), null);
  },

  async 'a half-open socket still writes'() {
    const { port } = await listen(net.createServer({ allowHalfOpen: true }, (socket) => {
      socket.resume().on('end', () => setTimeout(() => socket.end('late'), 5));
    }));
    assert.equal(await text(net.connect(port, host).end('bye')), 'late');
  },

  async 'a reader that waits holds the writer back, and loses nothing'() {
    const { port, server } = await listen(net.createServer());
    const reader = net.connect(port, host);
    const [writer] = await once(server, 'connection');
    const piece = 'é'.repeat(5001);
    let count = 0;
    for (let isStuck = false; !isStuck;) {
      writer.cork();
      do count++;
      while (writer.write(piece));
      writer.uncork();
      isStuck = await Promise.race([event(writer, 'drain').then(() => false), sleep(100).then(() => true)]);
      assert.ok(count < 10_000);
    }
    assert.ok(reader.readableLength <= 128 * 1024);
    writer.end();
    assert.ok((await text(reader)) === piece.repeat(count));
  },

  async 'failures are events with codes'() {
    const { port, server } = await listen(net.createServer((socket) => socket.once('data', () => socket.resetAndDestroy())));
    const busy = await event(net.createServer().listen(port, host), 'error');
    assert.equal(busy.message, `listen EADDRINUSE: address already in use ${host}:${port}`);
    const socket = net.connect(port, host);
    socket.write('x');
    assert.equal((await event(socket, 'error')).message, 'read ECONNRESET');
    await once(server.close(), 'close');
    const refused = await event(net.connect(port, host), 'error');
    assert.deepEqual({ ...refused }, { errno: -111, code: 'ECONNREFUSED', syscall: 'connect', address: host, port });
    assert.throws(() => net.connect(70000, host), { code: 'ERR_SOCKET_BAD_PORT' });
    assert.equal((await new Promise((resolve) => server.close(resolve))).code, 'ERR_SERVER_NOT_RUNNING');
  },

  async 'a write that waits for a connection is told when there will be none'() {
    const { port } = await listen(net.createServer((socket) => socket.destroy()));
    const socket = net.connect(port, host);
    const written = new Promise((resolve) => socket.write('x', resolve));
    socket.destroy();
    assert.match((await written).code, /^ERR_SOCKET_CLOSED/);
  },

  async 'an idle socket times out, and stays open'() {
    const { port } = await listen(net.createServer((socket) => socket.pipe(socket)));
    const socket = net.connect({ port, host, timeout: 10 });
    await once(socket, 'timeout');
    assert.equal(await text(socket.end('here')), 'here');
  },

  async 'connections past the maximum are dropped'() {
    const { port, server } = await listen(Object.assign(net.createServer((it) => it.resume()), { maxConnections: 1 }));
    const sockets = [net.connect(port, host), net.connect(port, host)];
    assert.equal((await event(server, 'drop')).localPort, port);
    for (const socket of sockets) socket.destroy();
  },

  async 'a Unix socket has a file while it listens'() {
    const server = net.createServer((socket) => socket.end('local')).listen('my server.sock');
    await once(server, 'listening');
    assert.equal(await text(net.connect(server.address())), 'local');
    await once(server.close(), 'close');
    assert.equal(fs.existsSync('my server.sock'), false);
  },

  async 'names are looked up'() {
    assert.deepEqual(await dns.promises.lookup('localhost', 4), { address: host, family: 4 });
    assert.deepEqual(await dns.promises.lookup('::1', { all: true }), [{ address: '::1', family: 6 }]);
    const { port } = await listen(net.createServer((socket) => socket.end('found')));
    assert.equal(await text(net.connect({ port, host: 'localhost', family: 4 })), 'found');
    const lookup = (name, options, done) => done(null, [{ address: host, family: 4 }]);
    assert.equal(await text(net.connect({ port, host: 'mock', lookup })), 'found');
    const failure = new Error('no such name');
    assert.equal(await event(net.connect({ port, host: 'mock', lookup: (name, options, done) => done(failure) }), 'error'), failure);
  },

  'addresses are parsed'() {
    const kinds = {
      '1.2.3.4': 4, '01.2.3.4': 0, '1.2.3': 0, '256.1.1.1': 0, '::': 6, '::ffff:1.2.3.4': 6, 'fe80::1%lo': 6,
      '1:2:3:4:5:6:7:8': 6, '1:2:3:4:5:6:7::8': 0, '1::2::3': 0, ':1': 0, '12345::': 0, '': 0,
    };
    for (const [address, kind] of Object.entries(kinds)) assert.equal(net.isIP(address), kind, address);
    const list = new net.BlockList();
    list.addSubnet('10.1.2.3', 16);
    assert.deepEqual([list.check('10.1.255.1'), list.check('10.2.0.0'), list.check('::ffff:10.1.0.1', 'ipv6')], [true, false, true]);
  },

  'an unreferenced server lets the program end'() {
    net.createServer().listen(0, host).unref();
  },
});
