// Formats three languages, whose parsers load on demand.
import { format } from 'prettier';

console.log(await format('export const f=async<T,>(a:T[],{b=1,...c}:Options)=>a.filter(x=>x!==b).map(x=>({x,c,long:"a rather long string"}))', { parser: 'typescript' }));
console.log(await format('a{color:RED;margin:0 0}', { parser: 'css' }));
console.log(await format('* é\n* 日本\n\n|a|b|\n|-|-|\n|日本語|1|', { parser: 'markdown' }));
