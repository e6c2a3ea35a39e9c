const { Buffer, MAX_LENGTH, settings } = require('internal/buffer/class');
const { defineLazy, forwardLazily } = require('internal/lazy');

const MAX_STRING_LENGTH = 2 ** 29 - 24;

module.exports = {
  Buffer,
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  get INSPECT_MAX_BYTES() {
    return settings.inspectMaxBytes;
  },
  set INSPECT_MAX_BYTES(count) {
    require('internal/validate').validateNumber(count, 'INSPECT_MAX_BYTES', 0);
    settings.inspectMaxBytes = count;
  },
};
forwardLazily(module.exports, 'internal/buffer/text', ['atob', 'btoa', 'isAscii', 'isUtf8', 'transcode']);
defineLazy(module.exports, 'internal/web/blob', ['Blob', 'File']);
