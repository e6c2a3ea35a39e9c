//! `node:v8`

use std::path::PathBuf;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_record::{write_recording, write_snapshot};
use caroni_runtime::*;

use crate::arguments::{export, short_string};
use crate::{diagnostics, files};

pub(super) static TEMPLATE: Template =
    Template::object(&OBJECT_PROTOTYPE, &[export("writeHeapSnapshot", 1, write_heap_snapshot)]);

fn write_heap_snapshot<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let name = match args.get(0) {
        name if name.is_undefined() => diagnostics::fresh_snapshot_path().display().to_string(),
        name => short_string(cx, "filename", name)?,
    };
    let path = PathBuf::from(&name);
    write_recording(&path, |file| write_snapshot(cx, file))
        .map_err(|error| files::system_error(cx, &error, "write", &path))?;
    Ok(cx.new_string(&name)?.upcast())
}
