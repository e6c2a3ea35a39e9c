// kind: chain
// path: link → lastFailure → cause ×599 → response → Array
// Each failure names the one before as its cause.
const link = { lastFailure: undefined };

function retry(attempt) {
  const failure = new Error(`attempt ${attempt} failed`, { cause: link.lastFailure }); // allocated
  failure.response = new Array(60).fill(attempt);
  link.lastFailure = failure;
}

let attempts = 0;
module.exports = () => {
  for (let i = 0; i < 300; i++) retry(attempts++);
};
