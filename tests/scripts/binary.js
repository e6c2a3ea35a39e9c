const { check, same, throws } = require('./support/assert.js');

const holds = (array, values) => same(Array.from(array), values);

// Elements.
holds(Int8Array.of(127, 128, -129.9, NaN), [127, -128, 127, 0]);
holds(Uint8ClampedArray.of(-1, 0.5, 1.5, 300), [0, 0, 2, 255]);
holds(Uint32Array.of(-1), [2 ** 32 - 1]);
holds(Float16Array.of(1 + 2 ** -11, 1 + 2 ** -11 + 2 ** -50, 65520), [1, 1 + 2 ** -10, Infinity]);
holds(BigInt64Array.of(2n ** 63n), [-(2n ** 63n)]);
throws(TypeError, () => new BigInt64Array(new Int8Array(1)), 'Cannot mix BigInt');
const squares = new Float32Array(40);
for (let i = 0; i <= squares.length; i++) squares[i] = i * i + 0.5;
same([squares[39], squares[40], squares['-0'], 1.5 in squares], [1521.5, undefined, undefined, false]);

// A NaN whose payload spells a boxed value is still NaN.
const disguised = BigUint64Array.of(0xfffe000012345678n, 0xfffc000012345678n).buffer;
same([new Float64Array(disguised)[0], new Float64Array(disguised)[1]], [NaN, NaN]);
same(new DataView(disguised).getFloat64(0, true), NaN);

// Methods.
holds(Float64Array.of(NaN, 0, -0, -Infinity, 1, -2).sort(), [-Infinity, -2, -0, 0, 1, NaN]);
holds(Int16Array.of(1, -300, 2).toSorted((x, y) => y - x), [2, 1, -300]);
holds(Uint8Array.of(1, 2, 3, 4).copyWithin(1, 0).fill(9, -1).reverse(), [9, 2, 1, 1]);
same(Int32Array.of(1, 2, 3).map(n => n * 2).filter(n => n > 2).join(), '4,6');
same([Int8Array.of(1, 2, 1).lastIndexOf(1), Float32Array.of(NaN).includes(NaN)], [2, true]);
const wide = new Uint16Array(Uint8Array.of(1, 2, 3, 4, 0, 0, 0, 0).buffer);
wide.set(new Uint8Array(wide.buffer).subarray(0, 4));
holds(wide, [1, 2, 3, 4]);

// Resizing, transfer and the limit.
const buffer = new ArrayBuffer(4, { maxByteLength: 64 });
const [tracking, fixed] = [new Uint8Array(buffer).fill(7), new Uint8Array(buffer, 0, 4)];
buffer.resize(2);
same([tracking.length, fixed.length, fixed[0]], [2, 0, undefined]);
throws(TypeError, () => fixed.at(0), 'out-of-bounds');
buffer.resize(40);
holds(fixed, [7, 7, 0, 0]);
const moved = buffer.transferToFixedLength();
same([buffer.detached, tracking[0], moved.byteLength, new Uint8Array(moved)[1]], [true, undefined, 40, 7]);
throws(RangeError, () => new ArrayBuffer(2 ** 40), 'allocation failed');
throws(RangeError, () => new Float64Array(2 ** 50), 'Invalid typed array length');

const view = new DataView(moved, 1, 6);
view.setInt32(1, -2);
same([view.getUint8(4), view.getUint16(3, true)], [254, 0xfeff]);
throws(RangeError, () => view.getFloat64(0), 'outside the bounds');

// Text.
const bytes = Uint8Array.fromHex('00fbFF10');
same([bytes.toBase64(), bytes.toBase64({ alphabet: 'base64url', omitPadding: true })], ['APv/EA==', 'APv_EA']);
same(Uint8Array.fromBase64(' APv/\nEA').toHex(), '00fbff10');
same(new Uint8Array(4).setFromBase64('AAAAAAAA'), { read: 4, written: 3 });
throws(SyntaxError, () => Uint8Array.fromBase64('EB==', { lastChunkHandling: 'strict' }));

// Shared memory.
const shared = new Int32Array(new SharedArrayBuffer(8, { maxByteLength: 16 }));
shared.buffer.grow(12);
throws(RangeError, () => shared.buffer.grow(8));
same([Atomics.sub(shared, 2, 1), Atomics.compareExchange(shared, 2, -1, -5)], [0, -1]);
holds(shared.sort(), [-5, 0, 0]);
same([Atomics.wait(shared, 0, 0), Atomics.wait(shared, 0, -5, 1)], ['not-equal', 'timed-out']);
same(Atomics.notify(shared, 0), 0);
check(ArrayBuffer.isView(shared));
same(Atomics.waitAsync(shared, 1, 0, 0), { async: false, value: 'timed-out' });
const waits = [Atomics.waitAsync(shared, 1, 0), Atomics.waitAsync(shared, 1, 0, 1)];
same(Atomics.notify(shared, 1, 1), 1);
Promise.all(waits.map(wait => wait.value)).then(results => same(results, ['ok', 'timed-out']));
