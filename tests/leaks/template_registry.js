// kind: dictionary
// path: templates → #compiled → [key] → {parts, slots}
// A compiled template is filed under its text, which has the user's name in it.
class Templates {
  #compiled = Object.create(null);

  render(text, values) {
    this.#compiled[text] ??= { parts: text.split(/[{}]/), slots: Array(40).fill(0) }; // allocated
    return this.#compiled[text].parts.map((part, i) => (i % 2 ? values[part] : part)).join('');
  }
}

const templates = new Templates();
let user = 0;

module.exports = () => {
  for (let i = 0; i < 400; i++) templates.render(`Dear user ${user++}, you have {count} messages`, { count: i });
};
