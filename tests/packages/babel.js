// Transforms a module with a plugin, and makes a source map.
const babel = require('@babel/core');

const power = ({ template }) => ({
  visitor: {
    BinaryExpression(path) {
      if (path.node.operator === '**') path.replaceWith(template.expression.ast`Math.pow(${path.node.left}, ${path.node.right})`);
    },
    Program: (path) => path.scope.rename('area', 'surface'),
  },
});
const options = { plugins: [power], sourceMaps: true, configFile: false, highlightCode: false, filename: '/a.js' };
const { code, map } = babel.transformSync('const area = (r) => Math.PI * r ** 2; export class Disc { #r = 1; get size() { return area(this.#r); } }', options);
console.log(code, map.mappings);
babel.transformAsync('let a = ;', options).catch((error) => console.log(error.message));
