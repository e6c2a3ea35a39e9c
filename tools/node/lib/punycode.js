// `node:punycode`, which Node deprecates, and which node-fetch 2 and its like still require.

const { decodePunycode: decode, encodePunycode: encode } = binding('unicode');

const PREFIX = 'xn--';

/** Of a mail address, only the domain is changed. */
function mapLabels(text, change) {
  const start = text.indexOf('@') + 1;
  return text.slice(0, start) + text.slice(start).split(/[.\u3002\uFF0E\uFF61]/).map(change).join('.');
}

module.exports = {
  decode,
  encode,
  toASCII: (text) => mapLabels(text, (label) => (/[^\0-\x7f]/.test(label) ? PREFIX + encode(label) : label)),
  toUnicode: (text) => mapLabels(text, (label) => (label.startsWith(PREFIX) ? decode(label.slice(PREFIX.length).toLowerCase()) : label)),
  ucs2: {
    decode: (text) => Array.from(text, (character) => character.codePointAt(0)),
    encode: (codePoints) => codePoints.map((codePoint) => String.fromCodePoint(codePoint)).join(''),
  },
};
