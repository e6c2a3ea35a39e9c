// The body of a Request or a Response. One that is in memory becomes a stream only if a script asks for that.

const { asBuffer, isAnyArrayBuffer, isBytes } = require('internal/buffer/class');
const { isDisturbed, isWebReadable } = require('internal/stream/status');
const { TextDecoder, TextEncoder } = require('internal/web/encoding');

/** Where a Request or a Response has its `Body`, or null. */
const kBody = Symbol('body');

function blobs() {
  return require('internal/web/blob');
}

async function readAll(stream) {
  const [reader, chunks] = [stream.getReader(), []];
  for (let step; !(step = await reader.read()).done;) {
    if (!isBytes(step.value)) throw new TypeError('Received non-Uint8Array chunk');
    chunks.push(step.value);
  }
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) bytes.set(chunk, (offset += chunk.length) - chunk.length);
  return bytes;
}

class Body {
  #stream;
  #isTaken = false;

  /** `source` is a Uint8Array or a Blob that never changes, or null for a stream that can be read only once. */
  constructor(source, stream = undefined) {
    this.source = source;
    this.#stream = stream;
  }

  /** The number of bytes, or null. */
  get length() { return this.source?.size ?? this.source?.length ?? null; }
  get isUsed() { return this.#isTaken || isDisturbed(this.#stream); }
  get isUnusable() { return this.isUsed || Boolean(this.#stream?.locked); }

  get stream() {
    if (this.#stream === undefined) {
      this.#stream = isBytes(this.source) ? blobs().streamOf([this.source]) : this.source.stream();
      if (this.#isTaken) this.#stream.getReader();
    }
    return this.#stream;
  }

  clone() {
    if (this.source !== null) return new Body(this.source);
    const [kept, given] = this.#stream.tee();
    this.#stream = kept;
    return new Body(null, given);
  }

  /** Hands the contents to another body, and counts as used from then on. */
  transfer() {
    this.#isTaken = true;
    if (this.source !== null) return new Body(this.source);
    return new Body(null, this.#stream.pipeThrough(new (require('stream/web').TransformStream)()));
  }

  /** All the bytes, in an array of their own. */
  async consume() {
    if (this.isUnusable) throw new TypeError('Body is unusable: Body has already been read');
    this.#isTaken = true;
    if (this.#stream !== undefined) return readAll(this.#stream);
    return isBytes(this.source) ? this.source.slice() : this.source.bytes();
  }
}

function ofText(text, type) {
  return [new Body(new TextEncoder().encode(text)), type];
}

/** The body that a value stands for, and its usual media type if it has one. */
function extractBody(value) {
  if (typeof value === 'string') return ofText(value, 'text/plain;charset=UTF-8');
  if (ArrayBuffer.isView(value)) return [new Body(new Uint8Array(asBuffer(value)))];
  if (isAnyArrayBuffer(value)) return [new Body(new Uint8Array(value).slice())];
  if (typeof value[Symbol.asyncIterator] === 'function') {
    if (isDisturbed(value) || value.locked) throw new TypeError('Response body object should not be disturbed or locked');
    return [new Body(null, isWebReadable(value) ? value : require('stream/web').ReadableStream.from(encoded(value)))];
  }
  if (blobs().isBlob(value)) return [new Body(value), value.type || undefined];
  switch (value[Symbol.toStringTag]) {
    case 'URLSearchParams': return ofText(`${value}`, 'application/x-www-form-urlencoded;charset=UTF-8');
    case 'FormData': {
      const { blob, type } = require('internal/web/fetch/forms').serializeMultipart(value);
      return [new Body(blob), type];
    }
    default: return extractBody(`${value}`);
  }
}

async function* encoded(chunks) {
  for await (const chunk of chunks) yield typeof chunk === 'string' ? new TextEncoder().encode(chunk) : chunk;
}

/** Gives a message the body that a value stands for, and a type for it unless it has one. */
function setBody(message, value) {
  const [body, type] = value === undefined || value === null ? [null] : extractBody(value);
  message[kBody] = body;
  if (type !== undefined && !message.headers.has('content-type')) message.headers.set('content-type', type);
}

function mediaTypeOf({ headers }) {
  try {
    return new (require('internal/util/mime').MIMEType)(headers.get('content-type') ?? '');
  } catch {
    return undefined;
  }
}

async function bytesOf(message) {
  return (await message[kBody]?.consume()) ?? new Uint8Array(0);
}

const members = Object.getOwnPropertyDescriptors({
  get body() { return this[kBody]?.stream ?? null; },
  get bodyUsed() { return this[kBody]?.isUsed ?? false; },
  async arrayBuffer() { return (await bytesOf(this)).buffer; },
  async blob() { return new (blobs().Blob)([await bytesOf(this)], { type: mediaTypeOf(this)?.toString() }); },
  async bytes() { return bytesOf(this); },
  async formData() { return require('internal/web/fetch/forms').parseFormData(await bytesOf(this), mediaTypeOf(this)); },
  async json() { return JSON.parse(new TextDecoder().decode(await bytesOf(this))); },
  async text() { return new TextDecoder().decode(await bytesOf(this)); },
});

function mixInBody(Class) {
  Object.defineProperties(Class.prototype, members);
}

module.exports = { Body, kBody, mixInBody, setBody };
