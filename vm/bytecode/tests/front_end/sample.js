function closures(a, b = () => a, { c, [a]: d = c, ...others } = {}, ...rest) { var a; let e = () => e + d; return [b, , e, ...rest]; }
function sloppy(a, a2) { arguments[0] = a2; with (a) { b(c = d, delete e, () => a2); } { function hoisted() { return hoisted; } } return eval("a") + hoisted; }
var named = function self(n) { return n ? self(n - 1) : () => () => [this, new.target, arguments.length]; };
function loops(o) { outer: for (let i = 0; i < 9; i++) { for (const k in o) { if (k) continue outer; o[k] += () => i; } do { break; } while (o); } }
function cases(x) { switch (x) { case 0: let y = 1; case 1: case 2: f(() => y); break; case 4: function g() {} default: return typeof y === "number"; } }
function guarded(x) { for (const [a, , b = a] of x) { try { let c = () => c; if (a) break; return b; } catch ({ message }) { throw message; } finally { x?.y?.(a)[b]; } } }
function classes(Base) { return class A extends Base { #a = () => this.#b; static #c; [Base] = super.x; get #b() { return A.#c; } set #b(v) { this.#m(v); } #m() { #a in this; } static { var s = A; } constructor() { (() => super(...arguments))(); super.y ??= 1; } }; }
function literals(v) { return { v, 1: `a${v}b`, get [v]() { return super.v; }, __proto__: null, ...v, m() { return tag`\u{${/a/g}`; }, n: [-1, 2.5, "s"], big: 0xfn }; }
function* generator(x) { const sent = yield x; [x = yield] = sent; return yield* x; }
async function resources(open) { using a = open(), b = null; for (await using c of a) await c; return async x => import(await x); }
async function* stream(x) { for await (x.y of x) { yield x; yield* x; } return x; }
(function eager(p) { let q; function lazy() { return (function () { return p; })(); } return ({ p, q } = lazy), q ||= p ** -1; })();
