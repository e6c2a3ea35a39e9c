// It works in the current folder, which is new.
const fs = require('fs');
const fsp = require('fs/promises');
const { once } = require('events');
const { pipeline } = require('stream/promises');
const { text } = require('stream/consumers');
const { pathToFileURL } = require('url');
const { promisify } = require('util');
const { show, steps } = require('./support/show');

const read = (path) => fs.readFileSync(path, 'utf8');
fs.mkdirSync('a/b/c', { recursive: true });
fs.writeFileSync('a/text', '\uFEFFé\r\n');
show(
  () => [fs.readFileSync('a/text'), fs.readFileSync(pathToFileURL('a/text'), 'hex'), read(Buffer.from('a/text')).length],
  () => (fs.appendFileSync('a/text', new Uint8Array([33])), fs.statSync('a/text').size),
  () => [fs.existsSync('a'), fs.existsSync('none'), fs.statSync('none', { throwIfNoEntry: false }), typeof fs.statSync('a', { bigint: true }).mtimeNs],
  () => (fs.symlinkSync('text', 'a/link'), [fs.readlinkSync('a/link'), fs.lstatSync('a/link').isSymbolicLink(), fs.statSync('a/link').isFile()]),
  () => fs.realpathSync('a/link') === `${process.cwd()}/a/text`,
  () => [fs.readdirSync('a'), fs.readdirSync('a', { recursive: true }).sort()],
  () => fs.readdirSync('a', { withFileTypes: true }).map((it) => [it.name, it.parentPath, it.isDirectory()]),
  () => (fs.chmodSync('a/text', '600'), fs.utimesSync('a/text', 1, new Date(2500)), [fs.statSync('a/text').mode.toString(8), fs.statSync('a/text').mtime]),
  () => (fs.cpSync('a', 'copy', { recursive: true }), fs.renameSync('copy/text', 'copy/moved'), fs.readdirSync('copy')),
  () => (fs.truncateSync('copy/moved', 1), fs.copyFileSync('copy/moved', 'one'), fs.readFileSync('one')),
  () => (fs.rmSync('copy', { recursive: true }), fs.rmSync('none', { force: true }), fs.readdirSync('.')),
  () => /^temp-\w{6}$/.test(fs.mkdtempSync('temp-')),
  () => {
    const [fd, room] = [fs.openSync('data', 'w+'), Buffer.alloc(4)];
    const counts = [fs.writeSync(fd, 'héllo'), fs.writeSync(fd, Buffer.from('XYZ'), 1, 2, 0), fs.readSync(fd, room, 1, 3, 0), fs.fstatSync(fd).size];
    fs.closeSync(fd);
    return [counts, room];
  },
  () => read('none'),
  () => read('a'),
  () => fs.mkdirSync('a'),
  () => fs.rmdirSync('a'),
  () => fs.renameSync('none', 'other'),
  () => fs.writeFileSync('one', '', { flag: 'wx' }),
  () => fs.readdirSync('one'),
  () => fs.accessSync('none'),
  () => fs.closeSync(999),
  () => read('a\0b'),
  () => read(),
  () => fs.writeFileSync('one', 1),
);

steps({
  callbacks: async () => [await promisify(fs.writeFile)('two', '2'), await promisify(fs.readFile)('two', 'utf8'), await promisify(fs.exists)('two')],
  'a failure': () => fsp.stat('none').catch((error) => ({ ...error })),
  async handles() {
    const file = await fsp.open('lines', 'w+');
    await file.writeFile('one\r\ntwo\nthree');
    const { bytesRead, buffer } = await file.read(Buffer.alloc(3), 0, 3, 5);
    const lines = await Array.fromAsync(file.readLines({ start: 0 }));
    await file.close();
    return [bytesRead, `${buffer}`, lines];
  },
  folders: async () => (await Array.fromAsync(await fsp.opendir('a'), (entry) => entry.name)).sort(),
  globs: async () => [fs.globSync('a/**/c'), (await Array.fromAsync(fsp.glob('a/{text,link}'))).sort()],
  async streams() {
    fs.writeFileSync('large', Buffer.alloc(300_000, 'abc'));
    await pipeline(fs.createReadStream('large'), fs.createWriteStream('larger'));
    return [read('larger') === read('large'), await text(fs.createReadStream('larger', { start: 1, end: 4 }))];
  },
  'a stream of nothing': () => text(fs.createReadStream('none')),
  async watching() {
    const watcher = fs.watch('a/b');
    fs.writeFileSync('a/b/new', '');
    return once(watcher, 'change').finally(() => watcher.close());
  },
});
