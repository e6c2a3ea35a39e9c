// A stack trace goes on through the functions that await the running one. Node gives the same.
const { same } = require('./support/assert.js');

/** The callers in a trace, each with its line. */
const callers = error => error.stack.split('\n').slice(1).filter(line => !line.includes('node:'))
  .map(line => line.replace(/^ +at /, '').replace(/\(?\/.*:(\d+):\d+\)?$/, '$1')).join(', ');

async function fail() { await 0; throw new Error(); }
async function pass() { return await fail(); }
class Service {
  async handle() { await pass(); }
  async failLate() { await 0; throw new Error(); }
}
async function* stream() { await fail(); }
const cases = [
  [() => new Service().handle(), 'fail 8, async pass 9, async Service.handle 11'],
  [() => new Service().failLate(), 'Service.failLate 12'],
  [() => Promise.all([1, pass()]), 'fail 8, async pass 9, async Promise.all (index 1)'],
  [() => fail().then(() => {}).finally(() => {}), 'fail 8'],
  [() => Promise.resolve().then(function handler() { throw new Error(); }), 'handler 20'],
  [() => stream().next(), 'fail 8, async stream 14'],
];

async function main() {
  for (const [start, expected] of cases) {
    try { await start(); } catch (error) { same(callers(error), `${expected}, async main 26`); }
  }

  const shared = fail();
  shared.catch(() => {});
  try { await shared; } catch (error) { same(callers(error), 'fail 8'); }

  Error.stackTraceLimit = 2;
  try { await pass(); } catch (error) { same(callers(error), 'fail 8, async pass 9'); }

  Error.stackTraceLimit = 10;
  Error.prepareStackTrace = (_, sites) => sites.filter(site => site.isAsync())
    .map(site => `${site.getFunctionName()} ${site.isPromiseAll()} ${site.getPromiseIndex()}`).join();
  try { await Promise.all([fail()]); } catch (error) { same(error.stack, 'all true 0,main false null'); }
  process.exitCode = 0;
}
process.exitCode = 1;
main();
