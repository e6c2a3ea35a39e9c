// Forms as bodies: multipart/form-data (RFC 7578), and application/x-www-form-urlencoded.

const { Buffer, asBuffer } = require('internal/buffer/class');
const { parseForm, percentEncode } = require('internal/url/form');
const { Blob, File } = require('internal/web/blob');
const { FormData } = require('internal/web/fetch/form_data');

const CRLF = '\r\n';

function withCrlf(text) {
  return text.replace(/\r\n?|\n/g, CRLF);
}

function quoted(text) {
  return `"${text.replace(/[\n\r"]/g, percentEncode)}"`;
}

function serializeMultipart(form) {
  const boundary = `----formdata-${require('internal/crypto/random').randomBytes(16).toString('hex')}`;
  const parts = [];
  for (const [name, value] of form) {
    parts.push(`--${boundary}${CRLF}Content-Disposition: form-data; name=${quoted(withCrlf(name))}`);
    if (typeof value !== 'string') parts.push(`; filename=${quoted(value.name)}${CRLF}Content-Type: ${value.type || 'application/octet-stream'}`);
    parts.push(CRLF + CRLF, typeof value === 'string' ? withCrlf(value) : value, CRLF);
  }
  return { blob: new Blob([...parts, `--${boundary}--${CRLF}`]), type: `multipart/form-data; boundary=${boundary}` };
}

function malformed() {
  return new TypeError('Failed to parse body as FormData.');
}

function parsePart(part) {
  const headEnd = part.indexOf(CRLF + CRLF);
  if (headEnd < 0) throw malformed();
  const [head, content] = [part.toString('utf8', 0, headEnd), part.subarray(headEnd + 4)];
  const field = (name) => new RegExp(`^${name}:(.*)`, 'im').exec(head)?.[1].trim();
  const parameters = new Map();
  for (const [, key, inQuotes, bare] of field('content-disposition')?.matchAll(/;[ \t]*([\w*]+)=(?:"([^"]*)"|([^;]*))/g) ?? []) {
    parameters.set(key.toLowerCase(), (inQuotes ?? bare).replace(/%0A|%0D|%22/gi, decodeURIComponent));
  }
  if (!parameters.has('name')) throw malformed();
  const filename = parameters.get('filename');
  return [parameters.get('name'), filename === undefined ? content.toString() : new File([content], filename, { type: field('content-type') ?? 'text/plain' })];
}

function parseMultipart(bytes, boundary) {
  const delimiter = Buffer.from(`${CRLF}--${boundary}`);
  // The first delimiter need not follow a line.
  const isAtStart = bytes.indexOf(delimiter.subarray(2)) === 0;
  const entries = [];
  for (let at = isAtStart ? -2 : bytes.indexOf(delimiter); at !== -1;) {
    const start = at + delimiter.length;
    if (bytes.toString('latin1', start, start + 2) === '--') return entries;
    at = bytes.indexOf(delimiter, start);
    if (at !== -1) entries.push(parsePart(bytes.subarray(start, at)));
  }
  throw malformed();
}

/** `type` is a `MIMEType`, or undefined. */
function parseFormData(bytes, type) {
  let entries;
  if (type?.essence === 'application/x-www-form-urlencoded') entries = parseForm(asBuffer(bytes).toString());
  else if (type?.essence === 'multipart/form-data') entries = parseMultipart(asBuffer(bytes), type.params.get('boundary'));
  else throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  const form = new FormData();
  for (const [name, value] of entries) form.append(name, value);
  return form;
}

module.exports = { parseFormData, serializeMultipart };
