const v8 = require('v8');
const vm = require('vm');
const { json } = require('stream/consumers');
const { show, steps } = require('./support/show');

const context = vm.createContext({ given: 1 });
const source = 'function twice(n) { return 2 * n; } twice(21)';
const cachedData = new vm.Script(source).createCachedData();
show(
  () => vm.runInContext('var made = given + 1; let hidden = 5; function f() {} implicit = 3; typeof require', context),
  () => [Object.keys(context).sort(), context.made, vm.runInContext('hidden + implicit', context), typeof made],
  () => [vm.isContext(context), vm.isContext({}), vm.runInNewContext('[]') instanceof Array, Array.isArray(vm.runInNewContext('[]'))],
  () => vm.runInContext('globalThis.given = 7; this === globalThis', context) && context.given,
  () => vm.runInNewContext('missing'),
  () => vm.runInNewContext('new Error().stack', {}, { filename: 'f.js', lineOffset: 4, columnOffset: 2 }).split('\n')[1],
  () => [context, { given: 9 }].map((it) => new vm.Script('given++').runInNewContext(it)),
  () => vm.runInThisContext('for (;;);', { timeout: 20 }),
  () => new vm.Script('let let'),
  () => vm.compileFunction('return a + b', ['a'], { contextExtensions: [{ b: 2 }] })(1),
  () => [source, '1 + 1'].map((text) => new vm.Script(text, { cachedData })).map((it) => [it.cachedDataRejected, it.runInThisContext()]),
  () => new vm.Script('2 + 2 + 2', { cachedData: Buffer.from('nonsense') }).cachedDataRejected,
  () => ['used_heap_size', 'total_heap_size', 'heap_size_limit'].map((name) => v8.getHeapStatistics()[name] > 0),
  () => ['--no-expose-gc', '--expose_gc'].map((flag) => (v8.setFlagsFromString(flag), vm.runInNewContext('typeof gc'))),
  () => Object.keys(v8.getHeapSpaceStatistics().find((space) => space.space_name === 'old_space')),
);

steps({
  async 'a snapshot as a stream'() {
    globalThis.kept = new (class Needle {})();
    const { snapshot, nodes, strings } = await json(v8.getHeapSnapshot());
    return [nodes.length === snapshot.node_count * snapshot.meta.node_fields.length, strings.includes('Needle')];
  },
});
