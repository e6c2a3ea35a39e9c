// Healthy: there are only 1,500 different words, and ever fewer are new.
const forms = new Map();
let seed = 3;

function inflect(word) {
  if (!forms.has(word)) forms.set(word, Array.from({ length: 12 }, (_, i) => word + i));
  return forms.get(word);
}

module.exports = () => {
  for (let i = 0; i < 2000; i++) inflect(`word${(seed = (seed * 48271) % 2147483647) % 1500}`);
};
