const querystring = require('querystring');
const url = require('url');
const { show } = require('./support/show');

process.noDeprecation = true;
const changed = (changes) => Object.assign(new URL('http://u:p@a.test:81/p?q#h'), changes).href;
show(
  () => new URL('../b c/./é?x=1&y=é #f', 'HTTPS://user:pw@Bücher.test:443/a/z/'),
  () => new URL('no scheme'),
  () => [URL.canParse('a'), URL.canParse('a', 'file:///'), URL.parse('http://['), JSON.stringify(new URL('http://[::1]:0080'))],
  () => [{ protocol: 'https' }, { protocol: 'x' }, { host: 'b:80' }, { port: 'x' }, { pathname: 'a?b' }, { search: '', hash: '' }, { username: 'é', password: '' }].map(changed),
  () => {
    const address = new URL('http://a.test/?a=1');
    const { searchParams } = address;
    searchParams.append('b c', '~&é');
    const first = address.href;
    address.search = 'z=1';
    const second = [...searchParams];
    searchParams.delete('z');
    return [first, second, address.href];
  },
  () => {
    const params = new URLSearchParams('?b=2&a=%zz%C3+&b=1&&c');
    console.log(params, params.getAll('b'), params.has('b', '3'), params.get('x'), params.size);
    params.set('b', 3);
    params.sort();
    return [`${params}`, [...params.keys()], `${new URLSearchParams({ a: [1, 2] })}`, `${new URLSearchParams(new Map([[1, 2]]))}`];
  },
  () => new URLSearchParams([[1]]),
  () => [url.pathToFileURL('/a b/%#?\\\n~é/').href, url.fileURLToPath('file:///a%20b/%C3%A9'), url.fileURLToPath('file:///C:/a', { windows: true })],
  () => url.fileURLToPath('file:///a%2Fb'),
  () => url.fileURLToPath('http://a.test'),
  () => url.urlToHttpOptions(new URL('http://a%40:b@[::1]:8/p?q')),
  () => [url.domainToASCII('é.test'), url.domainToUnicode('xn--9ca.test'), url.format(new URL('http://a:b@é.test/?q#h'), { auth: false, unicode: true, fragment: false })],
  () => url.parse('http://a.test/?a=1&a=2', true),
  () => url.format({ protocol: 'https', hostname: '::1', port: 1, pathname: 'a#', query: { b: [1, 2] }, hash: 'h', auth: 'u:p@' }),
);
for (const text of [
  '/a?b=c', '/a b?c d#e', '', '?', '//a/b', ' HTTP://U:p%40@A.test:80\\x?y\\#z ', 'mailto:a@b.test', 'file:///a', 'http://[::1]:8', 'http://é.test',
  'javascript:a b', 'http://a"b/c', 'a/b', '*', 'http://a?b',
]) console.log(JSON.stringify(Object.values(url.parse(text))));
for (const base of ['http://a/b/c/d;p?q#f', '/one/two', 'one/two']) {
  console.log(['g', './g/', '/g', '//g', '?y', '#s', '', '..', '../../../g', 'https://z/y'].map((it) => url.resolve(base, it)).join(' '));
}
show(
  () => querystring.parse('a=1&a=2&b=%zz+%C3%A9&c&=d&&__proto__=1'),
  () => querystring.parse('a:1;b:2;c:3', ';', ':', { maxKeys: 2, decodeURIComponent: (text) => text.toUpperCase() }),
  () => querystring.stringify({ a: [1, 'é '], b: null, c: NaN, d: true, e: [], 'f&': {} }),
  () => [querystring.escape("a b!'*"), querystring.unescape('a+%41%'), querystring.unescapeBuffer('%ff')],
);
