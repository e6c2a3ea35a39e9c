// kind: growing-buffer
// path: decoder → pending → (buffer) → ArrayBuffer
// A decoder appends what arrives, and never drops what it has read.
const decoder = { pending: Buffer.alloc(0), offset: 0 };

function receive(chunk) {
  decoder.pending = Buffer.concat([decoder.pending, chunk]); // allocated
  decoder.offset += chunk.length;
}

module.exports = () => {
  for (let i = 0; i < 50; i++) receive(Buffer.alloc(4000, i));
};
