// Streams an archive to a file, and reads it back.
const { createHash } = require('crypto');
const fs = require('fs');
const { pipeline } = require('stream/promises');
const JSZip = require('jszip');

const date = new Date(Date.UTC(2020, 0, 1));
const zip = new JSZip().file('é.txt', 'text '.repeat(5000), { date }).file('bytes', Buffer.alloc(999, 'abc'), { date });
pipeline(zip.generateNodeStream({ compression: 'DEFLATE' }), fs.createWriteStream('a.zip')).then(async () => {
  const bytes = fs.readFileSync('a.zip');
  const { files } = await JSZip.loadAsync(bytes, { checkCRC32: true });
  console.log(createHash('sha256').update(bytes).digest('hex'), Object.keys(files), (await files['é.txt'].async('string')).length);
});
