// kind: array
// path: → children → Array element → Module
// in node: → children → Array element → Module
// It clears the cache to load a file anew, but its own `module.children` keeps each copy.
const { writeFileSync } = require('node:fs');

const file = require('node:path').resolve('rules.js');
writeFileSync(file, 'exports.rules = new Array(500).fill(0);');

module.exports = () => {
  for (let i = 0; i < 50; i++) {
    delete require.cache[file];
    require(file); // allocated
  }
};
