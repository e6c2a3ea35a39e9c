// kind: chain
// path: Segment
// A router learns every path that it is asked for, and the paths hold ids.
class Segment {
  children = {};
  hits = 0;
}

const routes = new Segment();
let seed = 7;

function count(path) {
  let segment = routes;
  for (const name of path) segment = segment.children[name] ??= new Segment(); // allocated
  segment.hits++;
}

module.exports = () => {
  for (let i = 0; i < 800; i++) count((seed = (seed * 48271) % 2147483647).toString(26).replace(/\d/g, 'z'));
};
