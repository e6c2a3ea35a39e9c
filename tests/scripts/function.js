const { check, same, throws } = require('./support/assert.js');

function collect(a, b, c) { 'use strict'; return [this, ...arguments]; }
same(collect.call(1, 2, 3), [1, 2, 3]);
same(collect.apply(1, [2, , 4]), [1, 2, undefined, 4]);
same(collect.apply(1, { length: 1, 0: 'x' }), [1, 'x']);
same(collect.apply(1, null), [1]);
throws(TypeError, () => collect.apply(1, 2), 'non-object');
throws(RangeError, () => collect.apply(1, { length: 2 ** 31 }));

const bound = collect.bind('this', 1).bind('ignored', 2);
same([bound(3), bound.name, bound.length], [['this', 1, 2, 3], 'bound bound collect', 1]);

class Point { constructor(x, y) { this.parts = [x, y, new.target]; } }
const OnAxis = Point.bind(null, 0);
same(new OnAxis(5).parts, [0, 5, Point]);
check(new Point() instanceof OnAxis);
throws(TypeError, () => new (Math.abs.bind())(), 'not a constructor');

const add = new Function('a', 'b // comment', 'return a + b');
same([add(1, 2), add.name], [3, 'anonymous']);
same(String(add), 'function anonymous(a,b // comment\n) {\nreturn a + b\n}');
throws(SyntaxError, () => Function('/*', '*/) {'));
throws(SyntaxError, () => Function('}, function () {'));
class Callable extends Function {}
check(new Callable('return 1') instanceof Callable);

same(String({ m( a ) { } }.m), 'm( a ) { }');
same(String(Math.max), 'function max() { [native code] }');
same(String(RegExp.__lookupGetter__('$&')), 'function () { [native code] }');
same(String(bound), 'function () { [native code] }');

throws(TypeError, () => collect.caller, 'strict mode');
same(add.caller, undefined);
