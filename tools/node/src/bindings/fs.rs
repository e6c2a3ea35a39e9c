//! `node:fs`

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;

use crate::arguments::{export, invalid_argument, option, short_string};
use crate::files;

pub(super) static TEMPLATE: Template =
    Template::object(&OBJECT_PROTOTYPE, &[export("readFileSync", 2, read_file_sync)]);

fn read_file_sync<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let path = short_string(cx, "path", args.get(0))?;
    let encoding = option(cx, args.get(1), "encoding")?;
    let contents = files::read(cx, path.as_ref())?;
    let text = match encoding.to_string().to_ascii_lowercase().as_str() {
        "utf8" | "utf-8" => files::decode_utf8(cx, &contents.bytes),
        "latin1" | "binary" => cx.new_string_from(Chars::Latin1(&contents.bytes)),
        _ => Err(invalid_argument(cx, "encoding", "'utf8' or 'latin1'", encoding)),
    };
    Ok(text?.upcast())
}
