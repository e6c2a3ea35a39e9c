const { defineLazy } = require('internal/lazy');

for (const [file, names] of Object.entries({
  readable: ['ReadableStream'],
  readers: ['ReadableStreamBYOBReader', 'ReadableStreamDefaultReader'],
  default_controller: ['ReadableStreamDefaultController'],
  byte_interfaces: ['ReadableByteStreamController', 'ReadableStreamBYOBRequest'],
  writable: ['WritableStream', 'WritableStreamDefaultController', 'WritableStreamDefaultWriter'],
  transform: ['TransformStream', 'TransformStreamDefaultController'],
  strategies: ['ByteLengthQueuingStrategy', 'CountQueuingStrategy'],
  codecs: ['CompressionStream', 'DecompressionStream', 'TextDecoderStream', 'TextEncoderStream'],
})) defineLazy(exports, `internal/web/streams/${file}`, names);
