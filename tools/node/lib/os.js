const native = binding('os');
const { defineComputed } = require('internal/lazy');
const { validateInt32 } = require('internal/validate');
const process = require('process');

const MILLISECONDS_PER_TICK = 10;

/** Empty where the system has no such file. */
function systemFile(path) {
  try {
    return require('fs').readFileSync(path, 'latin1');
  } catch {
    return '';
  }
}

function cpus() {
  const processors = systemFile('/proc/cpuinfo').split('\n\n');
  return Array.from(systemFile('/proc/stat').matchAll(/^cpu\d+ (.*)/gm), ([, ticks], index) => {
    const field = (name) => new RegExp(`^${name}\\s*: (.*)`, 'm').exec(processors[index] ?? '')?.[1];
    const [user, nice, sys, idle, , irq] = ticks.split(' ').map((count) => count * MILLISECONDS_PER_TICK);
    return { model: field('model name') ?? 'unknown', speed: Math.trunc(field('cpu MHz') ?? 0), times: { user, nice, sys, idle, irq } };
  });
}

function networkInterfaces() {
  const interfaces = {};
  for (const [name, address, netmask, prefix, mac, scope, isLoopback] of native.interfaces()) {
    const family = address.includes(':') ? 'IPv6' : 'IPv4';
    const entry = { address, netmask, family, mac, internal: isLoopback === 'true', cidr: `${address}/${prefix}` };
    if (family === 'IPv6') entry.scopeid = Number(scope);
    (interfaces[name] ??= []).push(entry);
  }
  return interfaces;
}

function userInfo(options) {
  const [uid, gid, ...texts] = native.user();
  const [username, homedir, shell] = options?.encoding === 'buffer' ? texts.map((text) => require('buffer').Buffer.from(text)) : texts;
  return { __proto__: null, uid: Number(uid), gid: Number(gid), username, homedir, shell };
}

function getPriority(pid = 0) {
  validateInt32(pid, 'pid');
  return native.getPriority(pid);
}

function setPriority(...args) {
  const [pid, priority] = args[1] === undefined ? [0, args[0]] : args;
  validateInt32(pid, 'pid');
  validateInt32(priority, 'priority', -20, 19);
  native.setPriority(pid, priority);
}

function constants() {
  const byName = (rows) => ({ __proto__: null, ...Object.fromEntries(rows.map(([number, name]) => [name, Number(number)])) });
  const [errno, signals] = [byName(native.errors()), byName(native.signals())];
  Object.assign(errno, { EOPNOTSUPP: errno.ENOTSUP, EWOULDBLOCK: errno.EAGAIN });
  Object.assign(signals, { SIGIOT: signals.SIGABRT, SIGPOLL: signals.SIGIO });
  const priority = {
    __proto__: null,
    PRIORITY_LOW: 19,
    PRIORITY_BELOW_NORMAL: 10,
    PRIORITY_NORMAL: 0,
    PRIORITY_ABOVE_NORMAL: -7,
    PRIORITY_HIGH: -14,
    PRIORITY_HIGHEST: -20,
  };
  return { __proto__: null, errno, signals: Object.freeze(signals), priority };
}

module.exports = {
  arch: () => process.arch,
  availableParallelism: native.parallelism,
  cpus,
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE'),
  freemem: () => 1024 * (/^MemAvailable:\s*(\d+)/m.exec(systemFile('/proc/meminfo'))?.[1] ?? 0),
  getPriority,
  homedir: () => process.env.HOME ?? userInfo().homedir,
  hostname: () => native.names()[1],
  loadavg: () => native.figures().slice(2),
  machine: () => native.names()[4],
  networkInterfaces,
  platform: () => process.platform,
  release: () => native.names()[2],
  setPriority,
  tmpdir: () => (process.env.TMPDIR || process.env.TMP || process.env.TEMP || '/tmp').replace(/(?<=.)\/$/, ''),
  totalmem: () => native.figures()[0],
  type: () => native.names()[0],
  uptime: () => native.figures()[1],
  userInfo,
  version: () => native.names()[3],
  EOL: '\n',
  devNull: '/dev/null',
};
defineComputed(module.exports, 'constants', constants);
