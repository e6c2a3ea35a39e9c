const { once } = require('events');
const fs = require('fs');
const timers = require('timers/promises');
const { steps } = require('./support/show');

/** What has been noted by the time that `body` calls `done`. */
const order = (body) => new Promise((resolve) => {
  const notes = [];
  body((note) => () => notes.push(note), () => resolve(notes.join(' ')));
});

steps({
  'ticks and jobs': () => order((note, done) => setImmediate(() => {
    Promise.resolve().then(note('job')).then(() => process.nextTick(note('late-tick'))).then(note('last-job'));
    queueMicrotask(note('microtask'));
    process.nextTick(() => process.nextTick(note('inner-tick')));
    process.nextTick(note('tick'));
    setImmediate(done);
  })),
  'after input, immediates precede timers': () => order((note, done) => fs.stat('.', () => {
    setTimeout(() => done(note('timer')()));
    setImmediate(note('immediate'));
  })),
  'queues drain between callbacks': () => order((note, done) => {
    for (const name of ['a', 'b']) setImmediate(() => (note(name)(), Promise.resolve().then(note(`${name}-job`)), process.nextTick(note(`${name}-tick`))));
    setImmediate(done);
  }),
  'timers keep their order, and can be cleared': () => order((note, done) => {
    setTimeout(note('first'), 2);
    clearTimeout(+setTimeout(note('never'), 2));
    clearImmediate(setImmediate(note('never')));
    setTimeout((...args) => note(args.join('+'))(), 2, 1, 2);
    let count = 0;
    const interval = setInterval(() => ++count === 3 && done(clearInterval(interval)), 2);
  }),
  'references'() {
    const timer = setTimeout(() => console.log('never'), 1e6);
    return [timer.hasRef(), timer.unref().hasRef(), timer.refresh() === timer];
  },
  async 'promises'() {
    const seen = [await timers.setTimeout(1, 'slept'), await timers.setImmediate('turned')];
    for await (const value of timers.setInterval(1, 'beat')) if (seen.push(value) === 4) break;
    return seen;
  },
  'an abort': () => timers.setTimeout(1e6, 0, { signal: AbortSignal.abort() }),
  'no callback': () => setTimeout('code'),
  async 'rejections'() {
    const promise = Promise.reject('why');
    const [reason, culprit] = await once(process, 'unhandledRejection');
    setImmediate(() => promise.catch(() => {}));
    return [reason, culprit === promise, (await once(process, 'rejectionHandled'))[0] === promise];
  },
  async 'exceptions'() {
    setImmediate(() => { throw 'thrown'; });
    return once(process, 'uncaughtException');
  },
  async 'signals'() {
    const keepAlive = setInterval(() => {}, 1e6);
    setImmediate(() => process.kill(process.pid, 'SIGUSR2'));
    return once(process, 'SIGUSR2').finally(() => clearInterval(keepAlive));
  },
  'clocks and sizes'() {
    const [seconds, nanoseconds] = process.hrtime(process.hrtime());
    const figures = [process.hrtime.bigint(), process.uptime(), process.memoryUsage.rss(), process.resourceUsage().maxRSS, performance.now()];
    return [seconds >= 0 && nanoseconds < 1e9, figures.every((it) => it > 0), Object.keys(process.memoryUsage()), Object.keys(process.cpuUsage())];
  },
  async 'marks'() {
    const observed = new Promise((resolve) => new PerformanceObserver((list) => resolve(list.getEntries())).observe({ type: 'measure' }));
    performance.mark('a', { startTime: 1 });
    performance.mark('b', { startTime: 4 });
    performance.measure('ab', 'a', 'b');
    return (await observed).map((entry) => [entry.name, entry.entryType, entry.duration]);
  },
  async 'messages'() {
    const [{ port1, port2 }, seen] = [new MessageChannel(), []];
    port1.postMessage(new Map([[1, 2]]));
    port1.postMessage('second');
    port2.on('message', (value) => seen.push(value) === 2 && port1.close()).onmessage = ({ type }) => void type;
    await once(port2, 'close');
    return seen;
  },
  'environment'() {
    process.env.NUMBER = 1;
    return [process.env.NUMBER, delete process.env.NUMBER, 'NUMBER' in process.env];
  },
});

process.once('beforeExit', () => setImmediate(() => console.log('one more turn')));
process.on('exit', (code) => console.log('exit', code));
