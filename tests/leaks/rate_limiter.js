// kind: map
// path: limiter → #windows → Map entry → Map → Map entry → {hits}
// It forgets a client's old minutes, but never a client.
class Limiter {
  #windows = new Map([['login', new Map()], ['search', new Map()]]);

  admit(route, client, minute) {
    const clients = this.#windows.get(route);
    if (!clients.has(client)) clients.set(client, { hits: [] }); // allocated
    const window = clients.get(client);
    window.hits = [...window.hits.filter((it) => it === minute), minute];
  }
}

const limiter = new Limiter();
let client = 0;

module.exports = () => {
  for (let i = 0; i < 3000; i++) limiter.admit(i % 3 ? 'search' : 'login', client++ >> 1, i >> 8);
};
