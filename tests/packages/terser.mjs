// Minifies a module, and runs the result with its source map.
import fs from 'node:fs';
import { minify } from 'terser';

const source = `function checkPositive(number) {
  if (number < 0) throw new RangeError('negative');
  return number;
}
export const roots = (numbers) => numbers.map(checkPositive).map(Math.sqrt).concat(checkPositive(2 * 3));`;
const { code, map } = await minify({ 'roots.js': source }, { module: true, sourceMap: { url: 'min.mjs.map' } });
fs.writeFileSync('min.mjs', code);
fs.writeFileSync('min.mjs.map', map);
process.setSourceMapsEnabled(true);
const { roots } = await import(`${process.cwd()}/min.mjs`);
console.log(code, roots([4]));
try {
  roots([-1]);
} catch (error) {
  console.log(/roots\.js:\d+:\d+/.exec(error.stack)[0]);
}
