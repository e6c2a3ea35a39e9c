const { AsyncLocalStorage, AsyncResource } = require('async_hooks');
const channels = require('diagnostics_channel');
const { EventEmitterAsyncResource } = require('events');
const { steps, turn } = require('./support/show');

const storage = new AsyncLocalStorage();
const store = () => storage.getStore();
const through = (schedule) => new Promise((resolve) => schedule(() => resolve(store())));

steps({
  carried: () => Promise.all(['a', 'b'].map((name) => storage.run(name, async () => {
    await turn();
    const schedulers = [setTimeout, setImmediate, process.nextTick, queueMicrotask, (callback) => ({ then: (it) => it() }).then(callback)];
    return (await Promise.all(schedulers.map(through))).join('');
  }))),
  nested() {
    const other = new AsyncLocalStorage({ defaultValue: 'default' });
    return [other.getStore(), storage.run(1, () => other.run(2, () => [store(), other.getStore(), storage.exit(store)])), store()];
  },
  bound() {
    const [snapshot, bound, resource, emitter] = storage.run('kept', () => [
      AsyncLocalStorage.snapshot(), AsyncLocalStorage.bind(store), new AsyncResource('R'), new EventEmitterAsyncResource({ name: 'E' }),
    ]);
    emitter.on('x', () => console.log(store())).emit('x');
    return [snapshot(store), bound(), resource.runInAsyncScope(store)];
  },
  async storeIsCollected() {
    const reference = await storage.run({}, () => through(setTimeout).then((value) => new WeakRef(value)));
    await turn();
    gc();
    return [reference.deref()];
  },
  channel() {
    const subscriber = (message, name) => console.log(name, message, store());
    channels.subscribe('c', subscriber);
    gc();
    const channel = channels.channel('c');
    channel.publish(1);
    channel.bindStore(storage, (message) => message * 2);
    return [channel.runStores(2, store), channel.unbindStore(storage), channels.unsubscribe('c', subscriber), channel.hasSubscribers];
  },
  async tracing() {
    const tracing = channels.tracingChannel('t');
    const events = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
    tracing.subscribe(Object.fromEntries(events.map((event) => [event, (context) => console.log(event, { ...context })])));
    tracing.traceSync((a) => a + 1, {}, null, 1);
    await tracing.tracePromise(() => Promise.reject('no')).catch(console.log);
    await new Promise((resolve) => tracing.traceCallback((done) => setImmediate(done, null, 3), -1, {}, null, resolve));
  },
});
