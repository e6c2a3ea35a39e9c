const { Buffer, asBuffer, isAnyArrayBuffer } = require('internal/buffer/class');

function toBuffer(chunk) {
  if (ArrayBuffer.isView(chunk)) return asBuffer(chunk);
  return Buffer.from(isAnyArrayBuffer(chunk) ? chunk : `${chunk}`);
}

async function buffer(stream) {
  return Buffer.concat(await Array.fromAsync(stream, toBuffer));
}

async function bytes(stream) {
  return new Uint8Array(await buffer(stream));
}

async function arrayBuffer(stream) {
  return (await bytes(stream)).buffer;
}

async function blob(stream) {
  const { Blob } = require('internal/web/blob');
  return new Blob(await Array.fromAsync(stream));
}

async function text(stream) {
  const { TextDecoder } = require('internal/web/encoding');
  const decoder = new TextDecoder();
  let result = '';
  for await (const chunk of stream) result += typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
  return result + decoder.decode();
}

async function json(stream) {
  return JSON.parse(await text(stream));
}

module.exports = { arrayBuffer, blob, buffer, bytes, json, text };
