//! The environment variables with which the process started.

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;

pub(super) static TEMPLATE: Template =
    Template::object(&OBJECT_PROTOTYPE, &[Property::method("variables", 0, variables)]);

fn variables<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let variables = cx.new_object()?;
    for (name, value) in std::env::vars_os() {
        cx.scope(|cx, _| {
            let value = cx.new_string(&value.to_string_lossy())?;
            cx.define(variables, &*name.to_string_lossy(), value, Attributes::DEFAULT)
        })?;
    }
    Ok(variables.upcast())
}
