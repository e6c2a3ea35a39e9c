// The encodings of Buffer. The binding knows each by its index in `NAMES`.

const NAMES = ['utf8', 'utf16le', 'latin1', 'ascii', 'base64', 'base64url', 'hex'];
const [UTF8, UTF16, LATIN1, ASCII, BASE64, BASE64URL, HEX] = NAMES.keys();

function exactly(name) {
  switch (name) {
    case 'utf8': case 'utf-8': return UTF8;
    case 'latin1': case 'binary': return LATIN1;
    case 'hex': return HEX;
    case 'base64': return BASE64;
    case 'base64url': return BASE64URL;
    case 'ascii': return ASCII;
    case 'utf16le': case 'utf-16le': case 'ucs2': case 'ucs-2': return UTF16;
    default: return undefined;
  }
}

/** The index of an encoding, or undefined if there is none of that name. */
function findEncoding(name) {
  return exactly(name) ?? exactly(`${name}`.toLowerCase());
}

/** The index of an encoding, which is UTF-8 if it is not given. */
function requireEncoding(name) {
  if (name === undefined) return UTF8;
  const encoding = findEncoding(name);
  if (encoding === undefined) throw require('internal/errors').unknownEncoding(name);
  return encoding;
}

/** The usual spelling of an encoding's name, or undefined. */
function normalizeEncoding(name) {
  return name === undefined || name === null || name === '' ? 'utf8' : NAMES[findEncoding(name)];
}

module.exports = {
  ASCII, BASE64, BASE64URL, HEX, LATIN1, UTF16, UTF8, findEncoding, normalizeEncoding, requireEncoding,
};
