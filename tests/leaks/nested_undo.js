// kind: closure-chain
// path: editor → undo ×199 → earlier → Array
// Each step's `undo` restores the one before, however old.
const editor = { lines: [], undo: null };

function edit(lines) {
  const { lines: earlier, undo } = editor;
  editor.lines = lines;
  editor.undo = () => Object.assign(editor, { lines: earlier, undo }); // allocated
}

module.exports = () => {
  for (let i = 0; i < 100; i++) edit(new Array(300).fill(i));
};
