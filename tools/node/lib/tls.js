// TLS is not built.

module.exports = {
  DEFAULT_MIN_VERSION: 'TLSv1.2',
  DEFAULT_MAX_VERSION: 'TLSv1.3',
  rootCertificates: Object.freeze([]),
  ...require('internal/unbuilt').unbuilt('TLS', 'tls', [
    'SecureContext', 'Server', 'TLSSocket', 'checkServerIdentity', 'connect', 'createSecureContext', 'createServer',
    'getCACertificates', 'getCiphers', 'setDefaultCACertificates',
  ]),
};
