//! The standard streams, beneath `process.stdin`, `stdout` and `stderr`.

use std::cell::RefCell;
use std::io;
use std::os::fd::{AsFd, AsRawFd};

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use mio::Interest;
use mio::unix::SourceFd;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use crate::event_loop::{Watch, with_registry};
use crate::stdio::{CHUNK, Stream, check_write};

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("write", 2, write),
        Property::method("awaitInput", 2, await_input),
        Property::method("ignoreInput", 0, |cx, _| ignore_input(cx).map(|()| cx.undefined())),
    ],
);

/// The watch on the standard input, while a script waits for that.
#[derive(Default)]
struct Input(RefCell<Option<Watch>>);

/// `write(descriptor, data)`, where the descriptor is 1 or 2 and the data a string or bytes.
fn write<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let stream = if args.get(0).as_smi() == Some(2) { Stream::Error } else { Stream::Output };
    let written = match args.get(1).cast::<JsTypedArray>() {
        Some(array) => write_bytes(stream, array.elements(cx).bytes()),
        None => {
            let text = cx.to_flat_string(args.get(1))?;
            stream.write_text(text.chars(cx))
        }
    };
    check_write(cx, written).map(|()| cx.undefined())
}

fn write_bytes(stream: Stream, bytes: Bytes<'_>) -> nix::Result<()> {
    let mut room = vec![0; bytes.len().min(CHUNK)];
    (0..bytes.len()).step_by(CHUNK).try_for_each(|start| {
        let chunk = &mut room[..CHUNK.min(bytes.len() - start)];
        bytes.slice(start..start + chunk.len()).read(chunk);
        stream.write(chunk)
    })
}

/// `awaitInput(callback, keepsAlive)` calls back once, when a read would not block. The descriptor
/// stays blocking, because other processes share it. The result is false, and there is no call, for
/// a file, which cannot be waited for.
fn await_input<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    ignore_input(cx)?;
    let watch = Watch::new(cx, args.get(0), |cx, callback, _| {
        if !has_input() {
            return Ok(());
        }
        ignore_input(cx)?;
        cx.call(callback, Undefined, &[]).map(drop)
    })?;
    watch.set_referenced(cx, args.get(1).to_boolean());
    let source = &mut SourceFd(&io::stdin().as_raw_fd());
    if with_registry(cx, |it| it.register(source, watch.token(), Interest::READABLE)).is_err() {
        return watch.close(cx).map(|()| cx.value(false));
    }
    cx.state::<Input>().0.replace(Some(watch));
    Ok(cx.value(true))
}

fn has_input() -> bool {
    poll(&mut [PollFd::new(io::stdin().as_fd(), PollFlags::POLLIN)], PollTimeout::ZERO) != Ok(0)
}

fn ignore_input(cx: &mut Cx<'_>) -> Result<()> {
    let Some(watch) = cx.state::<Input>().0.take() else { return Ok(()) };
    // It was registered, and is never closed, so this cannot fail.
    let _ = with_registry(cx, |it| it.deregister(&mut SourceFd(&io::stdin().as_raw_fd())));
    watch.close(cx)
}
