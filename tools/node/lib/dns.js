// Names are looked up as the system does. Queries to a name server are not built.

const native = binding('dns');
const { validatePort } = require('internal/net/errors');
const { isIP } = require('internal/net/ip');
const { nextTick } = require('internal/next_tick');
const { validateFunction, validateObject, validateOneOf, validateString } = require('internal/validate');

const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];
const QUERIES = ['', '4', '6', 'Any', 'Caa', 'Cname', 'Mx', 'Naptr', 'Ns', 'Ptr', 'Soa', 'Srv', 'Tlsa', 'Txt'];
const CODES = [
  'NODATA', 'FORMERR', 'SERVFAIL', 'NOTFOUND', 'NOTIMP', 'REFUSED', 'BADQUERY', 'BADNAME', 'BADFAMILY', 'BADRESP',
  'CONNREFUSED', 'TIMEOUT', 'FILE', 'NOMEM', 'DESTRUCTION', 'BADSTR', 'BADFLAGS', 'NONAME', 'BADHINTS', 'CANCELLED',
];

let defaultOrder = 'verbatim';

function lookupError(code, syscall, hostname) {
  return Object.assign(new Error(`${syscall} ${code} ${hostname}`), { code, syscall, hostname });
}

function lookup(hostname, options, callback) {
  if (typeof options === 'function') [options, callback] = [{}, options];
  if (typeof options === 'number') options = { family: options };
  validateString(hostname, 'hostname');
  if (hostname === '' || hostname.includes('\0')) {
    throw require('internal/errors').invalidArgValue('hostname', hostname, 'must be a non-empty string without null bytes');
  }
  validateFunction(callback, 'callback');
  validateObject((options ??= {}), 'options');
  const family = { IPv4: 4, IPv6: 6 }[options.family] ?? options.family ?? 0;
  const order = options.order ?? { true: 'verbatim', false: 'ipv4first' }[options.verbatim] ?? defaultOrder;
  validateOneOf(family, 'options.family', [0, 4, 6]);
  validateOneOf(order, 'options.order', ORDERS);

  function answer(error, found) {
    if (error || typeof found === 'string') return callback(error ?? lookupError(found, 'getaddrinfo', hostname));
    const entries = found.map((address) => ({ address, family: isIP(address) }));
    if (order !== 'verbatim') entries.sort((a, b) => (order === 'ipv4first' ? a.family - b.family : b.family - a.family));
    return options.all ? callback(null, entries) : callback(null, entries[0].address, entries[0].family);
  }
  if (isIP(hostname)) nextTick(answer, null, [hostname]);
  else native.lookup(hostname, family, options.hints ?? 0, answer);
  return {};
}

function lookupService(address, port, callback) {
  if (!isIP(address)) throw require('internal/errors').invalidArgValue('address', address);
  port = validatePort(port);
  validateFunction(callback, 'callback');
  native.lookupService(address, port, (error, found) => {
    if (error || typeof found === 'string') callback(error ?? lookupError(found, 'getnameinfo', address));
    else callback(null, ...found);
  });
}

module.exports = {
  lookup,
  lookupService,
  getDefaultResultOrder: () => defaultOrder,
  setDefaultResultOrder(order) {
    validateOneOf(order, 'dnsOrder', ORDERS);
    defaultOrder = order;
  },
  V4MAPPED: 8,
  ALL: 16,
  ADDRCONFIG: 32,
  ...Object.fromEntries(CODES.map((name) => [name, `E${name}`])),
  ...require('internal/unbuilt').unbuilt('queries to a name server', 'dns', [
    'Resolver', 'getServers', 'setServers', 'reverse', ...QUERIES.map((kind) => `resolve${kind}`),
  ]),
  get promises() {
    return require('dns/promises');
  },
};

for (const name of ['lookup', 'lookupService']) {
  Object.defineProperty(module.exports[name], Symbol.for('nodejs.util.promisify.custom'), {
    get: () => require('dns/promises')[name],
  });
}
