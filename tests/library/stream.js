const { Duplex, PassThrough, Readable, Stream, Transform, Writable, addAbortSignal, finished } = require('stream');
const { describe, show, steps, turn } = require('./support/show');

// Lists, in order, what a stream emits and what is noted.
function recorder() {
  const notes = [];
  const note = (...parts) => void notes.push(parts.map((part) => part?.code ?? part?.message ?? part).join(':'));
  const watch = (stream, name = '') => {
    const { emit } = stream;
    stream.on('error', () => {});
    for (const event of ['close', 'end', 'finish', 'drain', 'prefinish', 'resume', 'pause']) stream.on(event, () => note(name + event));
    stream.emit = (event, ...args) => {
      if (['data', 'error', 'readable', 'unpipe'].includes(event) && stream.listenerCount(event) > 0) note(name + event, ...(event === 'unpipe' ? [] : args));
      return emit.call(stream, event, ...args);
    };
    return stream;
  };
  return { note, watch, notes };
}
const recorded = (scene) => async () => {
  const { note, watch, notes } = recorder();
  await scene(watch, note);
  for (let count = 0; count < 12; count++) await turn();
  return notes.join(' ');
};
const counter = (note, limit, schedule = (push) => push(), options = {}) => {
  let count = 0;
  return new Readable({ highWaterMark: 2, ...options, read() { note('read'); schedule(() => this.push(count < limit ? `${count++}` : null)); } });
};
const sink = (note, schedule = (done) => done(), options = {}) => new Writable({
  highWaterMark: 2, ...options, write(chunk, encoding, done) { note('write', chunk, encoding); schedule(done); },
});

steps(Object.fromEntries(Object.entries({
  flowing: (watch, note) => watch(counter(note, 3)).on('data', () => {}),
  flowingLater: (watch, note) => watch(counter(note, 3, setImmediate)).on('data', () => {}),
  paused: (watch, note) => watch(counter(note, 5)).on('readable', function () { while (this.read(2) !== null); }),
  readsOneChunk(watch, note) {
    const stream = new Readable({ read() {} });
    for (const text of ['ab', 'cd', 'ef']) stream.push(text);
    note(stream.read(), stream.read(3), stream.readableLength, stream.unshift('x'), stream.read(9), stream.push(null), stream.read(9));
    watch(stream).push('late');
  },
  async pauseAndResume(watch, note) {
    const stream = watch(counter(note, 4)).on('data', () => stream.pause());
    await turn();
    note(stream.isPaused(), stream.readableLength);
    stream.resume();
  },
  encoding(watch) {
    const stream = watch(new Readable({ read() {} }));
    stream.push(Buffer.of(0x61, 0xe2));
    stream.setEncoding('utf8').on('data', () => {});
    for (const chunk of [Uint8Array.of(0x82), Buffer.of(0xac, 0xe2), null]) stream.push(chunk);
  },
  badChunk: (watch) => watch(new Readable({ read() { this.push(1); } })).resume(),
  noRead: (watch) => watch(new Readable()).resume(),
  writes(watch, note) {
    const stream = watch(sink(note, setImmediate, { final: (done) => done(note('final')) }));
    note(stream.write('a', () => note('a')), stream.write('bc', () => note('bc')), stream.writableLength, stream.writableNeedDrain);
    stream.once('drain', () => stream.end('d', (error) => note('ended', error)));
  },
  syncWrites(watch, note) {
    const stream = watch(sink(note, undefined, { decodeStrings: false }));
    note(stream.write('abc', note), stream.write('61', 'hex', note), stream.end().writableEnded, stream.writableFinished);
    stream.write('late', note);
  },
  cork(watch, note) {
    const stream = watch(sink(note, undefined, { writev: (writes, done) => done(note('writev', writes.map(({ chunk }) => chunk))) }));
    stream.cork();
    for (const text of 'abc') stream.write(text, () => note(text));
    stream.end();
  },
  failedWrite(watch, note) {
    const stream = watch(sink(note, (done) => setImmediate(done, new Error('bad'))));
    for (const text of 'ab') stream.write(text, (error) => note(text, error));
    stream.end(note);
  },
  destroyed(watch, note) {
    const stream = watch(sink(note, setImmediate));
    for (const text of 'ab') stream.write(text, (error) => note(text, error));
    stream.destroy().write('c', note);
    note(stream.destroyed, stream.closed, stream.writable, stream.errored);
  },
  construct(watch, note) {
    watch(sink(note, undefined, { construct: (done) => setImmediate(() => done(note('constructed'))) })).end('a');
    watch(new Duplex({ construct: (done) => setImmediate(done), destroy: (error, done) => done(note('released') ?? error) }), '2').destroy(new Error('early'));
  },
  backPressure: (watch, note) => watch(counter(note, 5), 'r').pipe(watch(sink(note, setImmediate), 'w')),
  twoDestinations(watch, note) {
    const source = counter(() => {}, 4);
    source.pipe(sink(note, setImmediate));
    source.pipe(watch(sink(note)));
  },
  brokenPipe: (watch, note) => watch(counter(note, 3, setImmediate), 'r').pipe(watch(sink(note, (done) => done(new Error('bad'))), 'w')),
  transform(watch, note) {
    const upper = new Transform({ transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()), flush: (done) => done(null, '!') });
    watch(upper).end('a').on('data', () => {});
    const full = new PassThrough({ highWaterMark: 1 });
    note(full.write('a'), full.write('b'), full.readableLength, full.writableLength);
  },
  halfOpen(watch, note) {
    watch(new Duplex({ allowHalfOpen: false, read() { this.push(null); }, write() {} })).resume();
    note(new Duplex() instanceof Writable, new Readable() instanceof Writable, new Duplex({ readable: false }).readable);
  },
  finished(watch, note) {
    const cases = {
      read: counter(() => {}, 1).resume(), written: new PassThrough().end().resume(), early: new PassThrough().destroy(),
      failed: new PassThrough().destroy(new Error('bad')), aborted: addAbortSignal(AbortSignal.abort(), new PassThrough()),
    };
    for (const [name, stream] of Object.entries(cases)) finished(stream, (error) => note(name, error));
    finished(new PassThrough().end('unread'), { readable: false }, (error) => note('half', error));
  },
  oldStream(watch, note) {
    const old = new Stream();
    old.pipe(watch(sink(note)));
    watch(new Readable().wrap(old), 'r').on('data', () => {});
    old.emit('data', 'a');
    old.emit('end');
  },
}).map(([name, scene]) => [name, recorded(scene)])));

show(() => new Writable().write(null), () => new Writable().write(1), () => new Writable().write('a'), () => describe(new Readable({ highWaterMark: -1 })));
