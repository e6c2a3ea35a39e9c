// Healthy: a ring of 1,000 spans, which fills in the second round and is then overwritten.
const ring = new Array(1000);
let next = 0;

module.exports = () => {
  for (let i = 0; i < 700; i++, next++) ring[next % ring.length] = { name: `span ${next}`, events: new Array(60).fill(i) };
};
