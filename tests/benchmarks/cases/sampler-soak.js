'use strict';
// Usage: ENGINE sampler-soak.js SECONDS
// Keeps making functions, making them hot, changing the types that they see, and dropping them, through
// every way of entering and leaving a frame. It throws if a result is wrong.
const source = `
  class Base { constructor(v) { this.v = v; } get twice() { return this.v + this.v; } }
  class Derived extends Base { constructor(v) { super(v); this.w = [v]; } }
  function fail(depth) { if (depth === 0) throw depth; try { return fail(depth - 1); } finally { depth++; } }
  function* steps(v) { for (let i = 0; i < 3; i++) yield v; }
  function deep(n) { return n === 0 ? 0 : 1 + deep(n - 1); }
  function overflow() { overflow(); }
  function spin(v, turns) { let sum = 0; for (let i = 0; i < turns; i++) sum = i & 1 ? v + v : sum; return sum; }
  const proxy = new Proxy(spin, { apply: (f, self, args) => f(...args) });
  const bound = spin.bind(null);
  return async function work(v, round) {
    const results = [new Derived(v).twice, spin(v, 3000), proxy(v, 2), bound(v, 2), (await v) + v];
    results.push([...steps(v)].slice(1).reduce((a, b) => a + b));
    try { fail(20); } catch (zero) { results.push(zero === 0 && v + v); }
    if (round === 0) try { overflow(); } catch { results.push(deep(2000) === 2000 && v + v); }
    return results.every((result) => result === v + v);
  };`;

async function main(end) {
  let generations = 0;
  for (; Date.now() < end; generations++) {
    const work = new Function(`${source} // ${generations}`)();
    for (const value of [3, 0.5, 2 ** 30, 'text']) {
      for (let round = 0; round < 4; round++) {
        if (!(await work(value, round + (generations % 8)))) throw new Error(`wrong result for ${value}`);
      }
    }
    await new Promise((resolve) => setTimeout(resolve));
  }
  console.log('generations', generations);
}
main(Date.now() + 1000 * Number(process.argv[2]));
