// The text of IP addresses.

const OCTET = /^(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)$/;
const GROUP = /^[\da-f]{1,4}$/i;
const ZONE = /%[\da-z.:-]+$/i;

/** Gives a BigInt, or undefined. */
function parseIPv4(text) {
  const octets = text.split('.', 5);
  if (octets.length !== 4 || !octets.every((octet) => OCTET.test(octet))) return undefined;
  return BigInt(octets.reduce((sum, octet) => sum * 256 + Number(octet), 0));
}

/** Gives a BigInt, or undefined. */
function parseIPv6(text) {
  text = text.replace(ZONE, '');
  const tailStart = text.lastIndexOf(':') + 1;
  const tail = parseIPv4(text.slice(tailStart));
  const halves = (tail === undefined ? text : `${text.slice(0, tailStart)}0:0`).split('::', 3);
  const [left, right = []] = halves.map((half) => (half === '' ? [] : half.split(':', 9)));
  const omitted = 8 - left.length - right.length;
  if (halves.length === 1 ? omitted !== 0 : halves.length > 2 || omitted < 1) return undefined;
  const groups = [...left, ...Array(omitted).fill('0'), ...right];
  if (!groups.every((group) => GROUP.test(group))) return undefined;
  return BigInt(`0x${groups.map((group) => group.padStart(4, '0')).join('')}`) + (tail ?? 0n);
}

const isIPv4 = (text) => parseIPv4(String(text)) !== undefined;
const isIPv6 = (text) => parseIPv6(String(text)) !== undefined;

function isIP(text) {
  if (isIPv4(text)) return 4;
  return isIPv6(text) ? 6 : 0;
}

module.exports = { isIP, isIPv4, isIPv6, parseIPv4, parseIPv6 };
