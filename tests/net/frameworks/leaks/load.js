// Asks $URL for so many items, over a pool of connections that grows as it goes.
const CLIENTS = 24;
const count = Number(process.argv[2]);
let sent = 0;

async function client() {
  while (sent < count) {
    if (++sent % Math.ceil(count / CLIENTS) === 0) client();
    await (await fetch(`${process.env.URL}/items/${sent % 20}`)).text();
  }
}

client();
