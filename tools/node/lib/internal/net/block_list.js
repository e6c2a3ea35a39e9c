// `net.BlockList` and `net.SocketAddress`. An IPv4 address is kept as the IPv6 address that maps it.

const { coded, validatePort } = require('internal/net/errors');
const { parseIPv4, parseIPv6 } = require('internal/net/ip');
const { validateInt32, validateOneOf, validateString } = require('internal/validate');

const MAPPED = 0xffffn << 32n;

function numberOf(address, family) {
  if (family === 'ipv6') return parseIPv6(address);
  const number = parseIPv4(address);
  return number === undefined ? undefined : MAPPED | number;
}

class SocketAddress {
  constructor({ family = 'ipv4', address, port = 0, flowlabel = 0 } = {}) {
    family = String(family).toLowerCase();
    validateOneOf(family, 'options.family', ['ipv4', 'ipv6']);
    address ??= family === 'ipv4' ? '127.0.0.1' : '::';
    validateString(address, 'options.address');
    if (numberOf(address, family) === undefined) throw coded('ERR_INVALID_ADDRESS', 'Invalid socket address');
    Object.freeze(Object.assign(this, { address, port: validatePort(port, 'options.port'), family, flowlabel }));
  }

  static isSocketAddress(value) {
    return value instanceof SocketAddress;
  }

  static parse(text) {
    const [, ipv6, ipv4, port = 0] = /^(?:\[(.*)\]|([^:]*))(?::(\d+))?$/.exec(text) ?? [];
    const options = { address: ipv6 ?? ipv4 ?? '', family: ipv6 ? 'ipv6' : 'ipv4', port };
    return port > 0xffff || numberOf(options.address, options.family) === undefined ? undefined : new SocketAddress(options);
  }
}

function toAddress(value, family) {
  if (!(value instanceof SocketAddress)) value = new SocketAddress({ address: value ?? 0, family });
  return { number: numberOf(value.address, value.family), text: value.address, family: `IPv${value.family[3]}` };
}

class BlockList {
  #rules = [];

  static isBlockList(value) {
    return value instanceof BlockList;
  }

  get rules() {
    return this.#rules.map((rule) => rule.text).reverse();
  }

  addAddress(address, type) {
    const { number, text, family } = toAddress(address, type);
    this.#rules.push({ first: number, last: number, text: `Address: ${family} ${text}` });
  }

  addRange(start, end, type) {
    const [first, last] = [toAddress(start, type), toAddress(end, type)];
    if (first.number > last.number) throw require('internal/errors').invalidArgValue('start', start, 'must come before end');
    this.#rules.push({ first: first.number, last: last.number, text: `Range: ${first.family} ${first.text}-${last.text}` });
  }

  addSubnet(network, prefix, type) {
    const { number, text, family } = toAddress(network, type);
    const width = family === 'IPv4' ? 32 : 128;
    validateInt32(prefix, 'prefix', 0, width);
    const rest = (1n << BigInt(width - prefix)) - 1n;
    this.#rules.push({ first: number & ~rest, last: number | rest, text: `Subnet: ${family} ${text}/${prefix}` });
  }

  check(address, family = 'ipv4') {
    if (address instanceof SocketAddress) ({ address, family } = address);
    validateString(address, 'address');
    const number = numberOf(address, family.toLowerCase());
    return this.#rules.some(({ first, last }) => first <= number && number <= last);
  }

  toJSON() {
    return this.rules;
  }
}

module.exports = { BlockList, SocketAddress };
