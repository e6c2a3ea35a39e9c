// Edits a configuration with its comments, and checks it with zod.
import { parseDocument } from 'yaml';
import { z } from 'zod';

const document = parseDocument('# hosts\r\nbase: &base { port: 80 } # plain\r\nweb:\r\n  <<: *base\r\n  note: >\r\n    folded\r\n    é\r\n', { merge: true });
document.setIn(['web', 'mail'], 'no address');
console.log(`${document}`, document.toJS());
const schema = z.object({ web: z.object({ port: z.number().min(1024), mail: z.email(), note: z.string().trim() }) });
console.log(z.prettifyError(schema.safeParse(document.toJS()).error));
