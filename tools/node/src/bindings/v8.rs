//! `node:v8`

use std::env;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::PathBuf;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_record::{write_recording, write_snapshot};
use caroni_runtime::*;

use crate::arguments::{export, short_string};
use crate::binary::{Scratch, array_buffer, size};
use crate::globals::ExposesGc;
use crate::system_error::SystemError;
use crate::{attachment, diagnostics, files};

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        export("writeHeapSnapshot", 1, write_heap_snapshot),
        Property::method("exposeGc", 1, |cx, args| {
            cx.state::<ExposesGc>().0.set(args.get(0).to_boolean());
            Ok(cx.undefined())
        }),
        Property::method("spoolSnapshot", 1, spool_snapshot),
        Property::method("readSpool", 2, read_spool),
        Property::method("closeSpool", 1, |cx, args| {
            attachment::borrow::<Spool>(cx, args.get(0))?.0.take();
            Ok(cx.undefined())
        }),
    ],
);

/// A snapshot that waits for its reader, in a file without a name.
struct Spool(Option<File>);

/// `spoolSnapshot(owner)`
fn spool_snapshot<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let file = tempfile::tempfile().and_then(|mut file| {
        write_snapshot(cx, &mut file).and_then(|()| file.rewind()).map(|()| file)
    });
    let file = file.map_err(|error| files::system_error(cx, &error, "write", &env::temp_dir()))?;
    attachment::attach(cx, args.get(0), "snapshot file", 0, || Spool(Some(file)))?;
    Ok(cx.undefined())
}

/// `readSpool(owner, size)` gives an `ArrayBuffer`, which is empty at the end.
fn read_spool<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let mut chunk = Scratch::new(cx, size(args.get(1)))?;
    let mut spool = attachment::borrow::<Spool>(cx, args.get(0))?;
    let count = spool.0.as_mut().map_or(Ok(0), |file| file.read(&mut chunk));
    let count = count.map_err(|error| SystemError::new(error, "read").throw(cx))?;
    array_buffer(cx, &chunk[..count])
}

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
