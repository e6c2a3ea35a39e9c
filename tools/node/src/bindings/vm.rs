//! `node:vm`

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;

use crate::arguments::{export, option, string};

pub(super) static TEMPLATE: Template =
    Template::object(&OBJECT_PROTOTYPE, &[export("runInThisContext", 2, run_in_this_context)]);

fn run_in_this_context<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let source = string(cx, "code", args.get(0))?;
    let name = match option(cx, args.get(1), "filename")? {
        name if name.is_undefined() => cx.new_string("evalmachine.<anonymous>")?.upcast(),
        name => string(cx, "filename", name)?,
    };
    let script = cx.new_script(source, name)?;
    let function = cx.compile(script, SourceGoal::Script)?;
    cx.call(function, cx.global_object(), &[])
}
