// Syntax whose extents the engine's own tree does not keep. It is only parsed.
'a directive'; "\x61nother"; ('not one');
((a)) + (b) * ((c), d) - (e ?? f ?? g) ** h ** 2;
(a?.b).c?.[d]?.(...e, (f)).g; new (a.b)(c)`x${(y)}\u{` `z`; new new A; (a)++, --(b.c);
[, (a) = (1), [b = 2, ...(c.d)], { e, f = 3, [(g)]: (h), 4: i, 'j': k, ...l }] = [, , ...m,];
x = { a, b: (1), [c]: 2, 0x10n: 1e400, .5e-7: 1e21, __proto__: null, async *[d]() {}, get 'e'() {}, set if(_) {}, async: 1, ...f };
var s = '\ud800"\0☃', r = /[/]=/giu, { t = (1) } = {}, u = async v => ({}), w = async (x, ...y) => { await x; }, z = (q = () => {}) => (q);
label: other: function labelled() { yield: for (;;) continue yield; }
if (a) function branch() {} else if ((b)) ; else with (c) debugger
for (var i = 0 in (a)) for ((b.c) of d) for (let [e] = f; (g); (h)) while (i) do break; while (j) k
switch ((a)) { case (1): case b ? c : d: e; default: }
try {} catch { } try { throw (a) } catch ({ b }) {} finally {}
class A extends (B) { ; static async *#a() { #a in this } static; get = (1); [b]
  constructor() { super(new.target), super.c; } static { this.#a } static get d() {}; 1 = 2 }
async function* generate(a = (1), [b], ...{ length }) { 'use asm'; yield* (yield); for await (using c of d) import('e', f); { await using g = h; } }
