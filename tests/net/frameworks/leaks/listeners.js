// Each request listens for a change of the settings, and never stops.
const { EventEmitter } = require('node:events');
const express = require('express');

const settings = new EventEmitter().setMaxListeners(0);
const app = express();

app.get('/items/:item', async (request, response) => {
  const onChange = () => response.set('X-Stale', 'true'); // Leaks.
  settings.on('change', onChange);
  response.on('close', () => {}); // Mended: response.on('close', () => settings.off('change', onChange));
  await new Promise((resolve) => setTimeout(resolve, 5));
  response.send(`item ${request.params.item}`);
});

app.listen(0, '127.0.0.1');
