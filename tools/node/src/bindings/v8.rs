//! `node:v8`

use std::cell::Cell;
use std::path::PathBuf;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_record::{write_snapshot, write_whole_file};
use caroni_runtime::*;

use crate::arguments::{export, short_string};
use crate::files;

pub(super) static TEMPLATE: Template =
    Template::object(&OBJECT_PROTOTYPE, &[export("writeHeapSnapshot", 1, write_heap_snapshot)]);

/// How many snapshots have had their names made up.
#[derive(Default)]
struct Sequence(Cell<u32>);

fn write_heap_snapshot<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let name = match args.get(0) {
        name if name.is_undefined() => default_name(cx),
        name => short_string(cx, "filename", name)?,
    };
    let path = PathBuf::from(&name);
    write_whole_file(&path, |file| write_snapshot(cx, file))
        .map_err(|error| files::system_error(cx, &error, "write", &path))?;
    Ok(cx.new_string(&name)?.upcast())
}

/// `Heap.DATE.TIME.PROCESS.THREAD.SEQUENCE.heapsnapshot`, as in Node.
fn default_name(cx: &Cx<'_>) -> String {
    let Sequence(sequence) = cx.state();
    sequence.update(|count| count + 1);
    let now = jiff::ZonedDateTime::now().strftime("%Y%m%d.%H%M%S");
    format!("Heap.{now}.{}.0.{:03}.heapsnapshot", std::process::id(), sequence.get())
}
