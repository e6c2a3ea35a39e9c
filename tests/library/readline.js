const readline = require('readline');
const { PassThrough, Readable, Writable } = require('stream');
const { steps, turn } = require('./support/show');

function open(options, { createInterface } = readline) {
  const [input, written, lines] = [new PassThrough(), [], []];
  const output = new Writable({ write: (chunk, _, done) => done(void written.push(`${chunk}`)) });
  return { input, output, written, lines, reader: createInterface({ input, output, ...options }).on('line', (line) => lines.push(line)) };
}

async function type(keys, options) {
  const { input, lines } = open({ terminal: true, ...options });
  for (const piece of keys) await turn(input.write(piece));
  return lines;
}

steps({
  'line ends and split characters'() {
    const bytes = Buffer.from('é\r\n\nb\rc\r\nlast');
    return Array.fromAsync(readline.createInterface({ input: Readable.from(Array.from(bytes, (it) => Buffer.of(it))), crlfDelay: Infinity }));
  },
  async 'many lines'() {
    let count = 0;
    for await (const line of readline.createInterface({ input: Readable.from(Array(100).fill('ab\n'.repeat(100))) })) count += line.length;
    return count;
  },
  async questions() {
    const { input, reader, written, lines } = open({ prompt: '$ ' });
    const answer = new Promise((resolve) => reader.question('name? ', resolve));
    input.write('Ada\nmore\n');
    await turn(reader.prompt());
    return [await answer, lines, written];
  },
  'an aborted question': () => open({}, readline.promises).reader.question('?', { signal: AbortSignal.abort() }),
  'a question too late'() {
    const { reader } = open();
    reader.close();
    reader.question('?', () => {});
  },
  editing: () => type(['acd', '\x1b[D\x1b[D', 'b', '\x05', '\x7f', '\r', 'one two', '\x17', '😀', '\x7f', '\x01', '\x1b[3~', '\r\n', 'gone', '\x15', '\r']),
  history: () => type(['a\r', 'b\r', '\x1b[A', '\x1b[A', '!\r', '\x1b[A', '\x1b[B', '\r']),
  completion: () => type(['he', '\t', '\r'], { completer: (line) => [['hello', 'help'], line] }),
  async keys() {
    const [input, keys] = [new PassThrough(), []];
    readline.emitKeypressEvents(input);
    input.on('keypress', (text, { name, ctrl, meta, shift }) => keys.push([text, name, +ctrl, +meta, +shift].join()));
    for (const piece of ['aB1?\x03\x1bx\x1b[1;5C\x1bOP\x1b[Z\x1b[', '6~ ']) await turn(input.write(piece));
    return keys;
  },
  cursor() {
    const { output, written } = open();
    readline.cursorTo(output, 1, 2);
    readline.moveCursor(output, -3, 4);
    readline.clearLine(output, 0);
    readline.clearScreenDown(output);
    return written;
  },
});
