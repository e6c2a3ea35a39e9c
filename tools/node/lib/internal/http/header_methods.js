// The methods of an outgoing message that read and change its headers.

const { forEachField, validateHeaderName, validateHeaderValue } = require('internal/http/fields');
const { kHeaders } = require('internal/http/head');
const { coded } = require('internal/net/errors');
const { validateString } = require('internal/validate');

function headersSent(action) {
  return coded('ERR_HTTP_HEADERS_SENT', `Cannot ${action} headers after they are sent to the client`);
}

function entryOf(message, name) {
  validateString(name, 'name');
  return message[kHeaders]?.get(name.toLowerCase());
}

const headerMethods = {
  setHeader(name, value) {
    if (this._header) throw headersSent('set');
    validateHeaderName(name);
    validateHeaderValue(name, value);
    (this[kHeaders] ??= new Map()).set(name.toLowerCase(), [name, value]);
    return this;
  },

  setHeaders(headers) {
    if (this._header) throw headersSent('set');
    if (Array.isArray(headers) || typeof headers?.keys !== 'function' || typeof headers.get !== 'function') {
      throw require('internal/errors').invalidArgType('headers', ['Headers', 'Map'], headers);
    }
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    return cookies.length > 0 ? this.setHeader('set-cookie', cookies.flat()) : this;
  },

  appendHeader(name, value) {
    if (this._header) throw headersSent('append');
    validateHeaderName(name);
    validateHeaderValue(name, value);
    const entry = entryOf(this, name);
    if (entry === undefined) return this.setHeader(name, value);
    entry[1] = [entry[1], value].flat();
    return this;
  },

  removeHeader(name) {
    validateString(name, 'name');
    if (this._header) throw headersSent('remove');
    const key = name.toLowerCase();
    if (key === 'connection') this._removedConnection = true;
    else if (key === 'content-length') this._removedContLen = true;
    else if (key === 'transfer-encoding') this._removedTE = true;
    else if (key === 'date') this.sendDate = false;
    this[kHeaders]?.delete(key);
  },

  getHeader(name) {
    return entryOf(this, name)?.[1];
  },

  hasHeader(name) {
    return entryOf(this, name) !== undefined;
  },

  getHeaderNames() {
    return [...(this[kHeaders]?.keys() ?? [])];
  },

  getRawHeaderNames() {
    return Array.from(this[kHeaders]?.values() ?? [], ([name]) => name);
  },

  getHeaders() {
    const headers = { __proto__: null };
    this[kHeaders]?.forEach((entry, key) => {
      headers[key] = entry[1];
    });
    return headers;
  },

  addTrailers(trailers) {
    this._trailer = '';
    forEachField(trailers, (name, values) => {
      validateHeaderName(name, 'Trailer name');
      for (const value of [values].flat()) {
        validateHeaderValue(name, value);
        this._trailer += `${name}: ${value}\r\n`;
      }
    });
  },
};

module.exports = { headerMethods, headersSent };
