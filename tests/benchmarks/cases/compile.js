// Compiles the file that it is given without running it, and prints the time and the memory it took.
const { Script } = require('node:vm');
const source = require('node:fs').readFileSync(process.argv[2], 'latin1');
new Script('0');
const rss = process.memoryUsage().rss, start = performance.now();
new Script(source);
const ms = performance.now() - start;
console.log(JSON.stringify({ ms, mb: (process.resourceUsage().maxRSS * 1024 - rss) / 2 ** 20 }));
