// kind: dictionary
// path: metrics → byUrl → [key] → {buckets}
const metrics = { byUrl: {} };
let user = 0;

module.exports = () => {
  for (let i = 0; i < 2000; i++) {
    metrics.byUrl[`/users/${user++}`] = { buckets: new Array(20).fill(0) }; // allocated
  }
};
