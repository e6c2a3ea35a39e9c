// Compiles a small project from the compiler's own command line.
const fs = require('fs');

fs.mkdirSync('src');
fs.writeFileSync('tsconfig.json', JSON.stringify({ compilerOptions: { strict: true, outDir: 'out', declaration: true, lib: ['es5'], types: [] } }));
fs.writeFileSync('src/shape.ts', 'export enum Kind { Disc }\nexport class Shape<T> { constructor(readonly kind: Kind, public data: T) {} }\n');
fs.writeFileSync('src/main.ts', "import { Kind, Shape } from './shape';\nexport const size: number = new Shape(Kind.Disc, 'big').data;\n");
process.on('exit', (status) => {
  console.log(status, ...['main.js', 'shape.js', 'shape.d.ts'].map((name) => fs.readFileSync(`out/${name}`, 'utf8')));
  process.exitCode = 0;
  process.reallyExit(0);
});
process.argv.push('--project', '.', '--skipLibCheck');
require('typescript/bin/tsc');
