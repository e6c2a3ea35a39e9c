'use strict';
// A chat service that leaks: `caroni leaks examples/leak.js` says where.
const { EventEmitter } = require('node:events');

const room = new EventEmitter().setMaxListeners(0);

class Session {
  inbox = new Array(1000).fill(null);

  join() {
    room.on('message', (text) => this.receive(text));
  }

  leave() {
    room.off('message', this.receive);
  }

  receive(text) {
    this.inbox.push(text);
  }
}

let visits = 0;
const visitors = setInterval(() => {
  const session = new Session();
  session.join();
  session.leave();
  if (++visits === 300) clearInterval(visitors);
}, 5);
