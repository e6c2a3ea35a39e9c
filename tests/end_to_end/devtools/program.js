// The program that DevTools is attached to. The test adds what calls `work`.

globalThis.settings = { colours: ['red', 'green'] };
globalThis.rounds = 0;

class Visit {
  pages = new Array(500).fill(0);
}

const visits = [];
let lastVisit = 0;

function compute() {
  let sum = 0;
  for (let i = 0; i < 100_000; i++) sum = (sum + i) | 0;
  return sum;
}

function remember() {
  for (let i = 0; i < 8; i++) visits[(rounds * 8 + i) % 1000] = new Visit();
}

function work() {
  compute();
  if (Date.now() - lastVisit < 15) return;
  lastVisit = Date.now();
  remember();
  rounds++;
}
