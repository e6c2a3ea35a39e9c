// kind: listeners
// path: shutdown → #signal → #listeners → Map entry → Set → Set entry → {callback} → callback → rows → Array
// Each job listens for the shutdown, and goes on listening when it is done.
const shutdown = new AbortController();
require('node:events').setMaxListeners(0, shutdown.signal);

function runJob(id) {
  const rows = new Array(120).fill(id);
  shutdown.signal.addEventListener('abort', () => rows.fill(0)); // allocated
  return rows.length;
}

module.exports = () => {
  for (let i = 0; i < 300; i++) runJob(i);
};
