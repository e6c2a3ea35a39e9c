// `url.resolve`: RFC 3986, 5.2, except that the base may itself be relative.

const { SLASHED, Url } = require('internal/url/legacy');

function removeDots(path) {
  const isAbsolute = path[0] === '/';
  const segments = path.slice(Number(isAbsolute)).split('/');
  const kept = [];
  for (const segment of segments) {
    if (segment === '.') continue;
    if (segment !== '..') kept.push(segment);
    else if (kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (!isAbsolute) kept.push(segment);
  }
  if (/^\.\.?$/.test(segments.at(-1))) kept.push('');
  return (isAbsolute ? '/' : '') + kept.join('/');
}

function resolveObject(base, reference) {
  const url = Object.assign(new Url(), base, { hash: reference.hash });
  const take = (...keys) => keys.forEach((key) => (url[key] = reference[key]));
  if (reference.protocol && (reference.protocol !== base.protocol || !SLASHED.test(base.protocol))) {
    Object.assign(url, reference);
  } else if (reference.slashes) {
    if (reference.auth || reference.host !== base.host) take('auth');
    take('slashes', 'host', 'hostname', 'port', 'search', 'query');
    url.pathname = reference.pathname ? removeDots(reference.pathname) : SLASHED.test(url.protocol) ? '/' : null;
  } else if (reference.pathname) {
    const directory = base.pathname?.slice(0, base.pathname.lastIndexOf('/') + 1) ?? (base.slashes ? '/' : '');
    url.pathname = removeDots((reference.pathname[0] === '/' ? '' : directory) + reference.pathname) || null;
    take('search', 'query');
  } else if (reference.search !== null) {
    take('search', 'query');
  }
  url.path = (url.pathname ?? '') + (url.search ?? '') || null;
  url.href = url.format();
  return url;
}

module.exports = { resolveObject };
