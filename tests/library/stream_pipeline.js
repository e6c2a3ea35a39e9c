const { Duplex, PassThrough, Readable, Writable, compose, duplexPair } = require('stream');
const consumers = require('stream/consumers');
const { finished, pipeline } = require('stream/promises');
const { steps, turn } = require('./support/show');

const letters = () => Readable.from(['a', 'b', 'c']);
async function* upper(source) {
  for await (const chunk of source) yield `${chunk}`.toUpperCase();
}
async function* endless() {
  try {
    for (;;) yield 'x';
  } finally {
    console.log('source closed');
  }
}
const printer = () => new Writable({ write: (chunk, _, done) => done(console.log(`${chunk}`)) });
const failing = () => new Writable({ write: (_chunk, _, done) => setImmediate(done, new Error('bad')) });
const code = (error) => error.code ?? error.message;

steps({
  streams: () => pipeline(letters(), new PassThrough(), printer()),
  functions: () => pipeline(['a', 'b'], upper, consumers.text),
  mixed: () => pipeline(async function* () { yield 'a'; }, new PassThrough(), upper, printer()),
  async failure() {
    const streams = [Readable.from(endless()), new PassThrough(), failing()];
    return [await pipeline(streams).catch(code), streams.map((stream) => stream.destroyed)];
  },
  failureAfterIterable: () => pipeline(endless(), failing()),
  thrown: () => pipeline(letters(), async function* (source) { for await (const _ of source) throw new Error('bad'); }, printer()),
  closedEarly: () => pipeline(new PassThrough(), ((stream) => (setImmediate(() => stream.destroy()), stream))(printer())),
  aborted: () => pipeline(new PassThrough(), printer(), { signal: AbortSignal.abort() }),
  async leftOpen() {
    const destination = printer();
    await pipeline(letters(), destination, { end: false });
    return destination.writable;
  },
  async slowReaderBoundsTheSource() {
    let made = 0;
    const stuck = new Writable({ write() {} });
    const done = pipeline(new Readable({ read() { this.push(Buffer.alloc(16384, made++)); } }), new PassThrough(), stuck);
    for (let count = 0; count < 5; count++) await turn();
    stuck.destroy();
    return [made, await done.catch(code)];
  },
  async leavingALoop() {
    const [kept, dropped] = [letters(), letters()];
    for await (const _ of kept.iterator({ destroyOnReturn: false })) break;
    for await (const _ of dropped) break;
    return [await kept.toArray(), dropped.destroyed];
  },
  async errorInALoop() {
    for await (const _ of new Readable({ read() { this.destroy(new Error('bad')); } }));
  },
  operators: () => Promise.all([
    Readable.from([3, 1, 2]).map((delay) => new Promise((resolve) => setTimeout(resolve, delay, delay)), { concurrency: 3 }).toArray(),
    letters().filter((it) => it !== 'b').flatMap((it) => [it, it]).drop(1).take(2).toArray(),
    letters().reduce((all, it) => it + all), letters().some((it) => it === 'b'), letters().every((it) => it === 'b'), letters().find((it) => it > 'a'),
    letters().map(() => Promise.reject(new Error('bad'))).toArray().catch(code),
  ]),
  compose: () => compose(new PassThrough(), upper).end('a').toArray(),
  composeMethod: () => letters().compose(upper).toArray(),
  fromSink: () => finished(Duplex.from(async (source) => console.log(await consumers.text(source))).end('a')),
  fromPair: () => finished(Duplex.from({ readable: letters(), writable: printer() }).end('w').on('data', console.log)),
  pair() {
    const [left, right] = duplexPair();
    left.end('ping');
    return consumers.text(right);
  },
  consumers: () => Promise.all(['buffer', 'arrayBuffer', 'json'].map((name) => consumers[name](Readable.from(['[1', Buffer.from(']')])))),
});
