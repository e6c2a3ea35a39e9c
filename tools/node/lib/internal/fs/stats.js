// What `stat` and `readdir` tell of a file.

const { constants } = require('internal/fs/constants');

const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'];
/** Each test, with the endings of its `S_IF` constant and of its `UV_DIRENT_` one. */
const TYPES = {
  isFile: ['REG', 'FILE'],
  isDirectory: ['DIR', 'DIR'],
  isSymbolicLink: ['LNK', 'LINK'],
  isFIFO: ['IFO', 'FIFO'],
  isSocket: ['SOCK', 'SOCKET'],
  isCharacterDevice: ['CHR', 'CHAR'],
  isBlockDevice: ['BLK', 'BLOCK'],
};

/** `fields` are the binding's: these ten, and then each time as seconds and nanoseconds. */
function assignCounts(stats, fields) {
  stats.dev = fields[0];
  stats.mode = fields[1];
  stats.nlink = fields[2];
  stats.uid = fields[3];
  stats.gid = fields[4];
  stats.rdev = fields[5];
  stats.blksize = fields[6];
  stats.ino = fields[7];
  stats.size = fields[8];
  stats.blocks = fields[9];
}

function Stats(fields = []) {
  assignCounts(this, fields);
  this.atimeMs = fields[10] * 1e3 + fields[11] / 1e6;
  this.mtimeMs = fields[12] * 1e3 + fields[13] / 1e6;
  this.ctimeMs = fields[14] * 1e3 + fields[15] / 1e6;
  this.birthtimeMs = fields[16] * 1e3 + fields[17] / 1e6;
}

function BigIntStats(fields) {
  assignCounts(this, fields);
  const nanoseconds = TIMES.map((_, index) => fields[10 + 2 * index] * 1_000_000_000n + fields[11 + 2 * index]);
  TIMES.forEach((time, index) => (this[`${time}Ms`] = nanoseconds[index] / 1_000_000n));
  TIMES.forEach((time, index) => (this[`${time}Ns`] = nanoseconds[index]));
}

const kType = Symbol('type');

class Dirent {
  constructor(name, type, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this[kType] = type;
  }
}

const common = {};
for (const [test, [format, type]] of Object.entries(TYPES)) {
  const [formatBits, typeNumber] = [constants[`S_IF${format}`], constants[`UV_DIRENT_${type}`]];
  common[test] = function () {
    return (Number(this.mode) & constants.S_IFMT) === formatBits;
  };
  Dirent.prototype[test] = function () {
    return this[kType] === typeNumber;
  };
}

// A date is made when it is first read.
for (const time of TIMES) {
  function set(value) {
    Object.defineProperty(this, time, { value, writable: true, enumerable: true, configurable: true });
  }
  function get() {
    return (this[time] = new Date(Math.round(Number(this[`${time}Ms`]))));
  }
  Object.defineProperty(common, time, { get, set, enumerable: true, configurable: true });
}
Object.setPrototypeOf(Stats.prototype, common);
Object.setPrototypeOf(BigIntStats.prototype, common);

module.exports = { BigIntStats, Dirent, Stats };
