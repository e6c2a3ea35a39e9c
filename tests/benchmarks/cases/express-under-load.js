// An Express service with a bounded cache, which prints its port and serves until it is stopped.
const express = require('express');

const KEPT = 2000;
const recent = new Map();
let serial = 0;

const app = express();
app.get('/items/:id', (request, response) => {
  const item = { serial: serial++, id: request.params.id, tags: request.query.tags.split(','), at: Date.now() };
  recent.set(item.serial, item);
  recent.delete(item.serial - KEPT);
  response.json(item);
});
const server = app.listen(0, '127.0.0.1', () => console.log(server.address().port));
