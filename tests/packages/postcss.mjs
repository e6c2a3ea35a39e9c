// Rewrites a style sheet with an async plugin.
import postcss from 'postcss';

const rems = { postcssPlugin: 'rems', Declaration: async (it) => void (it.value = it.value.replace(/(\d+)px/g, (_, size) => `${size / 16}rem`)) };
const { css, map } = await postcss([rems]).process('@media print { a:hover { margin: 8px 32px /* wide */ } }', { from: 'a.css', map: { inline: false } });
console.log(css, map.toJSON().mappings);
