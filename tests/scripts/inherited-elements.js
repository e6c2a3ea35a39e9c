// A prototype that gets room for elements through its length is searched for them from then on.
const { same } = require('./support/assert.js');

const prototype = [], heir = Object.setPrototypeOf([0, , 2], prototype);
prototype.length = 4;
prototype[1] = 7;
same([heir[1], heir[3]], [7, undefined]);
