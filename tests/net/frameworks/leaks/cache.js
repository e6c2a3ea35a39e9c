// A cache whose key includes something that is new in every request.
const { randomUUID } = require('node:crypto');
const express = require('express');

const quotes = new Map();
const app = express();

app.use((request, response, next) => {
  request.id = randomUUID();
  next();
});

app.get('/items/:item', (request, response) => {
  const key = `${request.params.item}/${request.id}`; // Mended: const key = request.params.item;
  if (!quotes.has(key)) {
    quotes.set(key, { item: request.params.item, prices: new Array(24).fill(9.5) }); // Leaks.
  }
  response.json(quotes.get(key));
});

app.listen(0, '127.0.0.1');
