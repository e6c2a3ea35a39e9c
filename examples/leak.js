'use strict';
// Leaks sessions through listeners that are never removed, and writes a heap snapshot.
// In DevTools, select a Session: its retainers lead through `session` and `onMessage` to `listeners`.
const v8 = require('node:v8');

class Session {
  constructor(user) {
    this.user = user;
    this.inbox = new Array(1000).fill(null);
  }
}

globalThis.listeners = [];

function handleRequest(user) {
  const session = new Session(user);
  listeners.push(function onMessage(message) {
    session.inbox.push(message);
  });
}

for (let request = 0; request < 200; request++) handleRequest(`user-${request}`);

const file = v8.writeHeapSnapshot('leak.heapsnapshot');
console.log(`Wrote ${file}. Load it in the Memory panel of Chrome's DevTools.`);
