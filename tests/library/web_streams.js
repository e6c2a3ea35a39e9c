const { Duplex, PassThrough, Readable, Writable, isDisturbed } = require('stream');
const { text } = require('stream/consumers');
const { finished, pipeline } = require('stream/promises');
const { describe, show, steps, turn } = require('./support/show');

const logging = (...names) => Object.fromEntries(names.map((name) => [name, (value) => console.log(name, value)]));
const counting = (more) => {
  let count = 0;
  return new ReadableStream({ pull: (controller) => controller.enqueue(count++), ...logging('cancel'), ...more });
};
const bytes = (...chunks) => new ReadableStream({
  type: 'bytes',
  start(controller) {
    for (const chunk of chunks) controller.enqueue(new Uint8Array(chunk));
    controller.close();
  },
});
const outcome = (promise) => promise.then((value) => value, (error) => error?.code ?? `rejected: ${error}`);

steps({
  async pullsUpToTheMark() {
    const stream = new ReadableStream({ pull(controller) { console.log(controller.desiredSize); controller.enqueue('ab'); } }, { highWaterMark: 4, size: (it) => it.length });
    await turn();
    const reader = stream.getReader();
    console.log(await reader.read(), stream);
    show(() => stream.getReader());
    reader.releaseLock();
    return [await outcome(reader.closed), await outcome(reader.read()), isDisturbed(stream)];
  },
  async leavingALoop() {
    const stream = counting();
    for await (const value of stream.values({ preventCancel: true })) if (value === 1) break;
    for await (const value of stream) return value;
  },
  async tee() {
    const [left, right] = counting().tee();
    const reader = left.getReader();
    console.log(await reader.read(), await reader.read());
    await Promise.all([reader.cancel('left'), right.cancel('right')]);
    return Promise.all(bytes([1], [2]).tee().map((branch) => Array.fromAsync(branch)));
  },
  async ownBuffers() {
    const reader = bytes([1, 0, 2], [0, 3, 0]).getReader({ mode: 'byob' });
    const given = new Uint16Array(2);
    return [await reader.read(given), given.length, await reader.read(new Uint8Array(9)), await reader.read(new Uint8Array(1))];
  },
  async sourceFillsBuffers() {
    let count = 0;
    const stream = new ReadableStream({
      type: 'bytes',
      autoAllocateChunkSize: 4,
      pull(controller) {
        const request = controller.byobRequest;
        if (++count === 5) controller.close();
        else request.view[0] = count;
        request.respond(count === 5 ? 0 : 1);
      },
    });
    const reader = stream.getReader();
    const first = await reader.read();
    reader.releaseLock();
    const own = stream.getReader({ mode: 'byob' });
    return [first, await own.read(new Uint8Array(4), { min: 2 }), await own.read(new Uint8Array(4), { min: 3 })];
  },
  async writer() {
    const writer = new WritableStream({ write: (chunk) => turn().then(() => console.log(chunk)), ...logging('close') }, new CountQueuingStrategy({ highWaterMark: 2 })).getWriter();
    for (const chunk of 'abc') console.log(writer.desiredSize, void writer.write(chunk));
    await writer.ready;
    console.log('ready');
    await writer.close();
    return writer.closed;
  },
  async abort() {
    const writer = new WritableStream({ write: turn, start: ({ signal }) => signal.addEventListener('abort', () => console.log(signal.reason)), ...logging('abort') }).getWriter();
    await turn();
    return Promise.all([writer.write(1), writer.write(2), writer.abort('why'), writer.closed].map(outcome));
  },
  pipe: () => ReadableStream.from('ab').pipeThrough(new TransformStream({
    transform: (chunk, controller) => controller.enqueue(chunk.toUpperCase()),
    flush: (controller) => controller.enqueue('!'),
  })).pipeTo(new WritableStream({ write: (chunk) => console.log(chunk), ...logging('close') })),
  sinkFails: () => outcome(counting().pipeThrough(new TransformStream()).pipeTo(new WritableStream({ write: () => Promise.reject('bad') }))).then((it) => turn().then(() => it)),
  sourceFails: () => outcome(counting({ pull: () => Promise.reject('bad') }).pipeTo(new WritableStream(logging('abort')))),
  async signal() {
    const controller = new AbortController();
    return outcome(counting().pipeTo(new WritableStream({ write: () => controller.abort('why'), ...logging('abort') }), { signal: controller.signal }));
  },
  async backPressure() {
    let pulls = 0;
    counting({ pull: (controller) => controller.enqueue(pulls++) }).pipeThrough(new TransformStream()).pipeTo(new WritableStream({ write: () => new Promise(() => {}) }));
    await turn();
    return pulls;
  },
  terminate: () => Array.fromAsync(counting({ cancel() {} }).pipeThrough(new TransformStream({ transform: (chunk, controller) => (chunk < 2 ? controller.enqueue(chunk) : controller.terminate()) }))),
  codecs: () => text([new TextEncoderStream(), new CompressionStream('gzip'), new DecompressionStream('gzip'), new TextDecoderStream()]
    .reduce((stream, codec) => stream.pipeThrough(codec), ReadableStream.from(['a\ud83d', '\ude00']))),
  badData: () => text(bytes([1, 2, 3]).pipeThrough(new DecompressionStream('gzip'))).catch((error) => error.name),
  async adapters() {
    const through = new PassThrough();
    const piped = Readable.toWeb(Readable.from(['a', 'b'])).pipeTo(Writable.toWeb(through));
    const duplex = Duplex.fromWeb(new TransformStream());
    return [await text(through.pipe(duplex)), await piped, await text(Readable.fromWeb(bytes([97])))];
  },
  async inAPipeline() {
    const source = ReadableStream.from('ab');
    await Promise.all([finished(source), pipeline(source, new TransformStream(), new WritableStream({ write: (chunk) => console.log(`${chunk}`) }))]);
    return describe(await text(Readable.toWeb(new Readable({ read() { this.destroy(new Error('bad')); } }))).catch((error) => error));
  },
});
