// Healthy: the notes go with the documents, of which the last 100 are kept.
const notes = new WeakMap();
const open = [];

module.exports = () => {
  for (let i = 0; i < 600; i++) {
    const document = { words: new Array(80).fill(i) };
    notes.set(document, { document, marks: new Array(200).fill(0) });
    if (open.push(document) > 100) open.shift();
  }
};
