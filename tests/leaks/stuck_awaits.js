// kind: promise-reactions
// path: gate → reaction → serve() → request → {body}
const gate = new Promise(() => {});

async function serve() { // allocated
  const request = { body: new Array(100).fill(0) };
  await gate;
  return request;
}

module.exports = () => {
  for (let i = 0; i < 300; i++) serve();
};
