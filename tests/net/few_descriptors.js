// Runs out of file descriptors, of which it is to be given few.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { event, host, listen, run, text } = require('./support');

run({
  async 'it is an error event, after which the server goes on'() {
    const { server, port } = await listen(net.createServer((socket) => socket.end('served')));
    assert.equal(await text(net.connect(port, host)), 'served');
    const hoard = [];
    const [accepting, waiting] = [event(server, 'error'), net.connect(port, host)];
    const errors = [];
    process.nextTick(() => {
      try {
        while (hoard.length < 1000) hoard.push(fs.openSync(__filename));
      } catch (error) {
        errors.push(error);
      }
    });
    errors.push(await accepting);
    for (const descriptor of hoard) fs.closeSync(descriptor);
    assert.equal(await text(waiting), 'served');

    const sockets = Array.from({ length: 100 }, () => net.connect(port, host).on('error', () => {}));
    server.on('error', () => {});
    errors.push(await event(sockets.at(-1), 'error'));
    for (const socket of sockets) socket.destroy();
    assert.deepEqual(errors.map(({ syscall, code }) => `${syscall} ${code}`), ['open EMFILE', 'accept EMFILE', 'connect EMFILE']);
    await once(server.close(), 'close');
  },
});
