// Percent-encoding, and the format application/x-www-form-urlencoded.

const ESCAPES = /(?:%[\da-f]{2})+/gi;

/** The bytes of a string, with each valid escape replaced by its byte. */
function percentDecodeBytes(text) {
  const { Buffer } = require('buffer');
  const latin1 = Buffer.from(text).toString('latin1');
  return Buffer.from(latin1.replace(ESCAPES, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString('latin1')), 'latin1');
}

/** Unlike `decodeURIComponent`, it keeps a stray percent sign, and replaces malformed UTF-8. */
function percentDecode(text) {
  if (!text.includes('%')) return text;
  try {
    return decodeURIComponent(text);
  } catch {
    return percentDecodeBytes(text).toString();
  }
}

/** For ASCII characters. */
function percentEncode(character) {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
}

function parseForm(text) {
  const pairs = [];
  for (const field of text.replaceAll('+', ' ').split('&')) {
    const at = field.indexOf('=');
    if (at >= 0) pairs.push([percentDecode(field.slice(0, at)), percentDecode(field.slice(at + 1))]);
    else if (field !== '') pairs.push([percentDecode(field), '']);
  }
  return pairs;
}

function encodeField(text) {
  return encodeURIComponent(text).replace(/[!'()~]/g, percentEncode).replaceAll('%20', '+');
}

function serializeForm(pairs) {
  return pairs.map(([name, value]) => `${encodeField(name)}=${encodeField(value)}`).join('&');
}

module.exports = { parseForm, percentDecode, percentDecodeBytes, percentEncode, serializeForm };
