// The functions of `buffer` that check and convert text.

const native = binding('buffer');
const { Buffer, isAnyArrayBuffer, isBytes } = require('internal/buffer/class');
const { normalizeEncoding } = require('internal/buffer/encodings');
const { invalidArgType, missingArgs } = require('internal/errors');

function invalidCharacter(message) {
  return require('internal/web/idl').domException(message, 'InvalidCharacterError');
}

function btoa(input) {
  if (arguments.length === 0) throw missingArgs('input');
  const text = `${input}`;
  if (/[^\0-\xff]/.test(text)) throw invalidCharacter('Invalid character');
  return Buffer.from(text, 'latin1').toString('base64');
}

/** The "forgiving-base64 decode" of the Infra standard. */
function atob(input) {
  if (arguments.length === 0) throw missingArgs('input');
  let text = `${input}`.replace(/[\t\n\f\r ]/g, '');
  if (text.length % 4 === 0) text = text.replace(/==?$/, '');
  if (/[^A-Za-z0-9+/]/.test(text)) throw invalidCharacter('Invalid character');
  if (text.length % 4 === 1) throw invalidCharacter('The string to be decoded is not correctly encoded.');
  return Buffer.from(text, 'base64').toString('latin1');
}

function checkedInput(input) {
  if (ArrayBuffer.isView(input) || isAnyArrayBuffer(input)) return input;
  throw invalidArgType('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
}

function isAscii(input) {
  return native.isAscii(checkedInput(input));
}

function isUtf8(input) {
  return native.isUtf8(checkedInput(input));
}

/** The characters that each encoding of `transcode` cannot hold. */
const UNREPRESENTABLE = { __proto__: null, ascii: /[^\0-\x7f]/gu, latin1: /[^\0-\xff]/gu, utf8: /[]/g, utf16le: /[]/g };

function transcode(source, fromEncoding, toEncoding) {
  if (!isBytes(source)) throw invalidArgType('source', ['Buffer', 'Uint8Array'], source);
  const [from, to] = [fromEncoding, toEncoding].map(normalizeEncoding);
  if (!(from in UNREPRESENTABLE && to in UNREPRESENTABLE)) {
    const code = 'U_ILLEGAL_ARGUMENT_ERROR';
    throw Object.assign(new Error(`Unable to transcode Buffer [${code}]`), { code, errno: 1 });
  }
  return Buffer.from(Buffer.prototype.toString.call(source, from).replace(UNREPRESENTABLE[to], '?'), to);
}

module.exports = { atob, btoa, isAscii, isUtf8, transcode };
