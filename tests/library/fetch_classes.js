const { Readable } = require('stream');
const { show, steps } = require('./support/show');

const url = 'http://a.test/';
const headers = new Headers([['B', ' 1 '], ['set-cookie', 'x'], ['a', 2], ['b', 3], ['Set-Cookie', 'y']]);
show(
  () => [[...headers], headers.get('b'), headers.get('c'), headers.getSetCookie(), new Headers({ A: 1 })],
  () => headers.set('a b', ''),
  () => headers.append('a', 'x\r\ny'),
  () => headers.append('a', '€'),
  () => Response.error().headers.set('a', 1),
  () => new Response('a', { status: 201, headers: { a: 1 } }),
  () => new Response('a', { status: 204 }),
  () => new Response(null, { status: 99 }),
  () => [...Response.redirect(url, 301).headers],
  () => new Request(`${url}a b`, { method: 'post', redirect: 'manual' }),
  () => new Request('/relative'),
  () => new Request(url, { body: 'a' }),
  () => new Request(url, { method: 'PUT', body: new ReadableStream() }),
  () => [new Blob(['é', new Uint16Array(1), new Blob([1])], { type: 'A/B' }), new File([], 'f', { lastModified: 1 })],
);
steps({
  async blob() {
    const blob = new Blob(['abc', Buffer.from('def'), 'ghi']);
    return [await blob.slice(2, -2).text(), await structuredClone(blob).slice(8).bytes(), await new Response(blob.stream()).text(), blob.slice(5, 1).size];
  },
  bodies: () => Promise.all(['a', Buffer.from('b'), new URLSearchParams('c=d e'), new Blob(['f'], { type: 'g/h' }), Readable.from([Buffer.from('i')]), 1, null].map(async (body) => {
    const response = new Response(body);
    return `${response.headers.get('content-type')} ${await response.text()} ${response.bodyUsed}`;
  })),
  async readOnce() {
    const response = Response.json({ a: 1 });
    const copy = response.clone();
    console.log(await response.json(), await copy.body.getReader().read(), copy.bodyUsed, (await new Response('', { headers: { 'content-type': 'A/b; c=d' } }).blob()).type);
    await response.text();
  },
  async derived() {
    const controller = new AbortController();
    const first = new Request(url, { method: 'POST', body: ReadableStream.from([Buffer.from('a')]), duplex: 'half', signal: controller.signal });
    const second = new Request(first, { headers: { a: 1 } });
    const third = second.clone();
    controller.abort('why');
    return [first.bodyUsed, second.method, await second.text(), await third.text(), third.signal.reason];
  },
  async forms() {
    const form = new FormData();
    form.append('a"\n', 'é\nb');
    form.append('file', new Blob(['\r\n--x'], { type: 'a/b' }), 'n.txt');
    form.append('c', 1);
    form.set('c', 2);
    const parsed = await new Response(form).formData();
    const file = parsed.get('file');
    return [[...parsed.keys()], parsed.getAll('a"\r\n'), file.name, file.type, await file.text(), await new Response(new URLSearchParams('a=1&a=2&b')).formData()];
  },
  malformedForm: () => new Response('--b\r\n', { headers: { 'content-type': 'multipart/form-data; boundary=b' } }).formData(),
});
