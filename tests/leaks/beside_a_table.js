// kind: array
// path: audit → Array element → {fields}
const audit = [];
let table;

module.exports = () => {
  if (audit.length > 0) table ??= Array.from({ length: 1000 }, () => new Array(200).fill(0));
  for (let i = 0; i < 300; i++) audit.push({ fields: [i] }); // allocated
};
