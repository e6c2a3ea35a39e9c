// A command line, with colours from chalk.
import { Chalk } from 'chalk';
import { Command, Option } from 'commander';

const chalk = new Chalk({ level: 3 });
const program = new Command('pack').exitOverride().configureOutput({ writeErr: console.log });
program.command('add <files...>').description('add files').addOption(new Option('-l, --level <n>').choices(['1', '9']).default('1'))
  .action((files, options) => console.log(JSON.stringify(chalk.bold.hex('#f80')(files.join(chalk.dim(', ')))), options));
await program.parseAsync(['add', 'a', 'b', '-l9'], { from: 'user' });
await program.parseAsync(['ad'], { from: 'user' }).catch((error) => console.log(error.code));
program.outputHelp();
