// Healthy: it keeps the best 300, which are ever more seldom replaced.
const best = [];
let seed = 1;

module.exports = () => {
  for (let i = 0; i < 1000; i++) {
    seed = (seed * 48271) % 2147483647;
    best.push({ score: seed, replay: new Array(100 + (seed >> 22)).fill(0) });
  }
  best.sort((a, b) => b.score - a.score).length = 300;
};
