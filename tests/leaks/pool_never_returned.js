// kind: set
// path: pool → lent → Set entry → Connection
// A query that throws does not give its connection back.
class Connection {
  buffer = new Uint8Array(4096);
}

const pool = { idle: [], lent: new Set() };

async function query(isBad) {
  const connection = pool.idle.pop() ?? new Connection(); // allocated
  pool.lent.add(connection);
  if (await isBad) throw new Error('bad query');
  pool.lent.delete(connection);
  pool.idle.push(connection);
}

module.exports = () => Promise.allSettled(Array.from({ length: 400 }, (_, i) => query(i % 10 === 0)));
