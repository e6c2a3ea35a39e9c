// Lints and mends a text.
const { Linter } = require('eslint');

const rules = Object.fromEntries(['no-unused-vars', 'no-undef', 'prefer-const', 'eqeqeq', 'no-var', 'no-unreachable'].map((name) => [name, 'error']));
const { output, messages } = new Linter().verifyAndFix('var a = 1; let b = 2;\nexport function f(c) { return a == d; b; }\n', { rules });
console.log(output, messages.map(({ line, column, message }) => `${line}:${column} ${message}`));
