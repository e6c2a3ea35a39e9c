// What POSIX and Windows paths have in common.

const { validateObject, validateString } = require('internal/validate');

/** Drops empty and `.` segments, and lets each `..` cancel the one before it. */
function simplify(segments, isAbsolute) {
  const kept = [];
  for (const segment of segments) {
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') kept.push(segment);
    else if (kept.length > 0 && kept[kept.length - 1] !== '..') kept.pop();
    else if (!isAbsolute) kept.push(segment);
  }
  return kept;
}

/** The segments that lead from one folder to another. */
function descend(from, to, isSame) {
  let shared = 0;
  while (shared < from.length && shared < to.length && isSame(from[shared], to[shared])) shared++;
  return [...from.slice(shared).fill('..'), ...to.slice(shared)];
}

function extensionOf(base) {
  const dot = base.lastIndexOf('.');
  return dot <= 0 || base === '..' ? '' : base.slice(dot);
}

/** The functions that take paths apart and put them together, for one kind of path. */
function commonFunctions({ sep, isSeparator, rootLength, driveLength }) {
  function lastSegmentEnd(path, floor) {
    let end = path.length;
    while (end > floor && isSeparator(path.charCodeAt(end - 1))) end--;
    return end;
  }

  function segmentStart(path, floor, end) {
    let start = end;
    while (start > floor && !isSeparator(path.charCodeAt(start - 1))) start--;
    return start;
  }

  function lastSegment(path, floor) {
    const end = lastSegmentEnd(path, floor);
    return path.slice(segmentStart(path, floor, end), end);
  }

  function directoryOf(path, root) {
    const start = segmentStart(path, root, lastSegmentEnd(path, root));
    return path.slice(0, Math.max(root, start - 1));
  }

  return {
    dirname(path) {
      validateString(path, 'path');
      return directoryOf(path, rootLength(path)) || '.';
    },

    basename(path, suffix) {
      if (suffix !== undefined) validateString(suffix, 'suffix');
      validateString(path, 'path');
      if (suffix === path) return '';
      const base = lastSegment(path, driveLength(path));
      return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
    },

    extname(path) {
      validateString(path, 'path');
      return extensionOf(lastSegment(path, driveLength(path)));
    },

    format(parts) {
      validateObject(parts, 'pathObject');
      const { root, name, ext } = parts;
      const directory = parts.dir || root;
      const base = parts.base || `${name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
      if (!directory) return base;
      return directory === root ? `${directory}${base}` : `${directory}${sep}${base}`;
    },

    parse(path) {
      validateString(path, 'path');
      const root = rootLength(path);
      const base = lastSegment(path, root);
      const ext = extensionOf(base);
      const name = base.slice(0, base.length - ext.length);
      return { root: path.slice(0, root), dir: directoryOf(path, root), base, ext, name };
    },

    matchesGlob(path, pattern) {
      validateString(path, 'path');
      validateString(pattern, 'pattern');
      const [subject, glob] = [path, pattern].map((text) => text.replaceAll(sep, '/'));
      return require('internal/path/glob').globToRegExp(glob).test(subject);
    },
  };
}

module.exports = { commonFunctions, descend, simplify };
