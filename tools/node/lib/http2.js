// HTTP/2 is not built. Packages read the names of its headers when they load.

const HEADERS = [':authority', ':method', ':path', ':protocol', ':scheme', ':status', 'content-length', 'content-type', 'expect'];

module.exports = {
  constants: Object.fromEntries(HEADERS.map((name) => [`HTTP2_HEADER_${name.replace(':', '').replace('-', '_').toUpperCase()}`, name])),
  sensitiveHeaders: Symbol('sensitiveHeaders'),
  ...require('internal/unbuilt').unbuilt('HTTP/2', 'http2', [
    'Http2ServerRequest', 'Http2ServerResponse', 'connect', 'createSecureServer', 'createServer', 'getDefaultSettings',
    'getPackedSettings', 'getUnpackedSettings', 'performServerHandshake',
  ]),
};
