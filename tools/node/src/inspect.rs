//! Values as `util.inspect` shows them, for the host's own messages.

use caroni_runtime::*;

use crate::library;

/// How many levels of objects are opened below the first.
pub(crate) const DEFAULT_DEPTH: usize = 2;

static OPTIONS: Record = Record { keys: &["depth"] };

pub(crate) fn show(cx: &mut Cx<'_>, value: Local<'_>, depth: usize) -> Result<String> {
    cx.scope(|cx, _| {
        let inspect = library::export(cx, "internal/inspect", "inspect")?;
        let options = cx.new_record(&OPTIONS, &[cx.value(depth)])?;
        let text = cx.call(inspect, Undefined, &[value, options.upcast()])?;
        Ok(cx.to_string(text)?.to_rust_string())
    })
}
