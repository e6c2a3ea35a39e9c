const dns = require('dns');

module.exports = Object.fromEntries(Object.keys(dns).filter((name) => name !== 'promises').map((name) => [name, dns[name]]));

module.exports.lookup = function lookup(hostname, options) {
  const { promise, resolve, reject } = Promise.withResolvers();
  dns.lookup(hostname, options, (error, address, family) => {
    if (error) reject(error);
    else resolve(Array.isArray(address) ? address : { address, family });
  });
  return promise;
};

module.exports.lookupService = function lookupService(address, port) {
  const { promise, resolve, reject } = Promise.withResolvers();
  dns.lookupService(address, port, (error, hostname, service) => (error ? reject(error) : resolve({ hostname, service })));
  return promise;
};
