// Every form of import and export. It is only parsed.
'use strict';
import 'a';
import b, * as c from 'b' with { type: 'json', 'other': 'x', };
import d, { e, f as g, 'h h' as as, default as from } from 'c'
export * from 'd';
export * as 'i i' from 'e' with {};
export { b, c as default2, d as 'j j', }
export { default as q, k as l } from 'f';
export const m = import.meta.url, { n } = await import('g');
export async function o() {}
export class P {}
export default (1);
import('h');
