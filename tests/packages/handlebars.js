// Renders a template that it requires from a file.
const fs = require('fs');
const Handlebars = require('handlebars');

fs.writeFileSync('list.hbs', '{{#each people}}{{> row}}{{else}}nobody{{/each}}');
Handlebars.registerPartial('row', '<li>{{@index}} {{loud name}}{{#if admin}} *{{/if}}</li>\n');
Handlebars.registerHelper('loud', (text) => text.toUpperCase());
console.log(require(`${process.cwd()}/list.hbs`)({ people: [{ name: '<é>', admin: true }, { name: 'straße' }] }));
