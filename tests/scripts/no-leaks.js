// The engine itself keeps nothing that the program has let go of.
function used() {
  gc();
  gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

const padding = 'x'.repeat(10000);
let kept;
const cases = {
  'interned strings and shapes': (turn) => ({})[padding + turn] = 1,
  'registered symbols': (turn) => Symbol.for(padding + turn),
  'eval code': (turn) => (0, eval)(`(function () { return '${padding}${turn}'; })()`),
  'machine code': (turn) => new Function(`return ${turn};`)(),
  'the parent of a short substring': (turn) => kept.push((padding + turn).slice(100, 200)),
  'dead registers of a generator': () => {
    const generator = (function* () { const big = new Array(2000); big.length; yield; })();
    generator.next();
    kept.push(generator);
  },
};
for (const [name, run] of Object.entries(cases)) {
  kept = [];
  run(-1);
  const before = used();
  for (let turn = 0; turn < 40; turn++) run(turn);
  const growth = used() - before;
  if (growth > 80000) throw new Error(`${name}: ${growth} bytes stayed`);
}
