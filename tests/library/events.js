const EventEmitter = require('events');
const { show, steps, turn } = require('./support/show');

process.noProcessWarnings = true;
steps({
  order() {
    const emitter = new EventEmitter();
    const second = (value) => console.log('second', value);
    emitter.on('removeListener', (name, listener) => console.log('removed', name, (listener.listener ?? listener).name));
    emitter.on('x', () => emitter.off('x', second).on('x', () => console.log('late')));
    emitter.on('x', second).prependOnceListener('x', function first() { console.log('first', this === emitter); });
    return [emitter.listenerCount('x'), emitter.emit('x', 1), emitter.emit('y'), emitter.listeners('x').length, emitter.eventNames()];
  },
  errors() {
    show(
      () => new EventEmitter().emit('error', new RangeError('bad')),
      () => new EventEmitter().emit('error', 'text'),
      () => new EventEmitter().on('x', 1),
      () => new EventEmitter().setMaxListeners(-1),
    );
  },
  async leak() {
    const emitter = new EventEmitter().setMaxListeners(1);
    for (let count = 0; count < 3; count++) emitter.on('x', () => {});
    const [warning] = await EventEmitter.once(process, 'warning');
    return [warning.name, warning.count, warning.type];
  },
  async rejections() {
    const emitter = new EventEmitter({ captureRejections: true }).on('x', () => Promise.reject(new Error('late')));
    emitter.emit('x');
    await EventEmitter.once(emitter, 'never');
  },
  async iteration() {
    const [emitter, controller] = [new EventEmitter(), new AbortController()];
    const events = EventEmitter.on(emitter, 'x', { signal: controller.signal });
    emitter.emit('x', 1, 2);
    turn().then(() => controller.abort(emitter.emit('x', 3)));
    for await (const values of events) console.log(values);
  },
  target() {
    const [target, controller] = [new EventTarget(), new AbortController()];
    const listener = (event) => console.log(event.type, event.detail, event.eventPhase, event.target === target);
    target.addEventListener('x', listener, { signal: controller.signal });
    target.addEventListener('x', listener);
    target.addEventListener('x', { handleEvent: (event) => event.preventDefault() }, { once: true });
    const send = () => target.dispatchEvent(new CustomEvent('x', { detail: 7, cancelable: true }));
    return [send(), send(), controller.abort(), send(), EventEmitter.getEventListeners(target, 'x')];
  },
  async signals() {
    const controller = new AbortController();
    const both = AbortSignal.any([AbortSignal.any([controller.signal]), AbortSignal.timeout(60000)]);
    both.onabort = (event) => console.log(event.type, event.isTrusted, both.reason);
    console.log(controller);
    controller.abort('why');
    show(() => AbortSignal.abort().throwIfAborted(), () => new AbortSignal());
    const alive = setTimeout(() => {}, 60000);
    const expired = new Promise((resolve) => AbortSignal.any([AbortSignal.timeout(20)]).addEventListener('abort', resolve));
    await turn();
    gc();
    const { target } = await expired;
    clearTimeout(alive);
    throw target.reason;
  },
  async dependentSignalsAreCollected() {
    const { signal } = new AbortController();
    const reference = new WeakRef(AbortSignal.any([signal]));
    await turn();
    gc();
    return [reference.deref(), signal.aborted];
  },
});
