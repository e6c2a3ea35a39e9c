// Drops 500 MB and goes on with light work. Prints how long RSS takes to come within 30 MB of what is live.
const MB = 2 ** 20;
const kept = Array.from({ length: 100000 }, (_, id) => ({ id, name: 'kept-' + id }));
gc();
const live = process.memoryUsage().heapUsed;

let dropped = [];
while (process.memoryUsage().heapUsed < live + 500 * MB) {
  dropped.push(Array.from({ length: 10000 }, (_, id) => ({ id, pair: [id, id + 0.5] })));
}
const peak = process.memoryUsage().rss;
dropped = null;

const start = performance.now();
let rss = peak, checksum = 0;
while (rss > live + 30 * MB && performance.now() - start < 30000) {
  // About a hundred small objects a millisecond.
  for (let index = 0; index < 100; index++) checksum += { id: kept[index].id }.id;
  for (const until = performance.now() + 1; performance.now() < until; );
  rss = process.memoryUsage().rss;
}
const megabytes = (bytes) => Math.round(bytes / MB);
const seconds = Math.round(performance.now() - start) / 1000;
console.log(JSON.stringify({ live_mb: megabytes(live), peak_rss_mb: megabytes(peak), rss_mb: megabytes(rss), seconds }));
