const { StringDecoder } = require('string_decoder');
const { show } = require('./support/show');

const bytewise = (bytes, decode) => JSON.stringify(Array.from(bytes, (byte) => decode(Uint8Array.of(byte))));
for (const encoding of ['utf8', 'utf16le', 'base64', 'hex']) {
  const decoder = new StringDecoder(encoding);
  const bytes = Buffer.from('aé€😀😀', encoding === 'utf16le' ? encoding : 'utf8').subarray(0, -1);
  const pieces = bytewise(bytes, (chunk) => decoder.write(chunk));
  console.log(encoding === 'utf16le' ? JSON.stringify(JSON.parse(pieces).join('') + decoder.end()) : pieces + decoder.end());
}
const streaming = new TextDecoder();
const marked = Buffer.from('\ufeffa');
show(
  () => new StringDecoder('x'),
  () => new TextEncoder().encode('é\ud800'),
  () => new TextEncoder().encodeInto('a😀b', new Uint8Array(4)),
  () => bytewise(Buffer.from('\ufeff€a€').subarray(0, -1), (chunk) => streaming.decode(chunk, { stream: true })) + streaming.decode(),
  () => [new TextDecoder().decode(marked).length, new TextDecoder('utf8', { ignoreBOM: true }).decode(marked).length],
  () => [['latin1', [0x80, 0xe9]], ['utf-16be', [0xfe, 0xff, 0, 97]], ['shift_jis', [0x82, 0xa0]]].map(([label, bytes]) => {
    const decoder = new TextDecoder(label);
    return [decoder.encoding, decoder.decode(new Uint8Array(bytes).buffer)];
  }),
  () => new TextDecoder('utf-8', { fatal: true }).decode(Buffer.from('é'.repeat(20000))).length,
  () => new TextDecoder('utf-8', { fatal: true }).decode(Buffer.of(0xc3)),
  () => new TextDecoder('x'),
);

process.noDeprecation = true;
const punycode = require('punycode');
console.log(punycode.toASCII('é@mañana。com'), punycode.toUnicode('xn--maana-pta.com'), punycode.ucs2.decode('a😀'));
for (const granularity of ['grapheme', 'word', 'sentence']) {
  const segments = new Intl.Segmenter('en', { granularity }).segment("It's e\u0301👩‍👩‍👧. No\ud800");
  console.log(Array.from(segments, ({ index, isWordLike }) => `${index}${isWordLike ? 'w' : ''}`).join(), segments.containing(6).segment);
}
