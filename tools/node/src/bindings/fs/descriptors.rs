//! Open files. A script reaches only those that it has opened and the standard streams, so it cannot
//! close what belongs to the engine.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::sync::Arc;

use caroni_runtime::*;
use nix::errno::Errno;
use nix::fcntl::{self, OFlag};
use nix::sys::stat::Mode;
use nix::unistd;

use super::{Outcome, Output, integer, path, perform};
use crate::system_error::SystemError;

pub(super) static PROPERTIES: &[Property] = &[
    Property::method("open", 3, open),
    Property::method("close", 1, close),
    Property::method("sync", 2, sync),
    Property::method("truncate", 2, truncate),
    Property::method("openFlags", 0, open_flags),
];

#[derive(Default)]
struct OpenFiles(RefCell<BTreeMap<i32, Arc<File>>>);

/// What a number stands for. Work that has it keeps the file open, so the number is not reused
/// under that work.
pub(super) struct Descriptor(Option<Arc<File>>);

impl Descriptor {
    pub(super) fn new(cx: &Cx<'_>, value: Local<'_>) -> Self {
        let (number, mut files) = (integer(value) as i32, cx.state::<OpenFiles>().0.borrow_mut());
        if !files.contains_key(&number) {
            files.extend(standard_stream(number).map(|file| (number, Arc::new(file))));
        }
        Self(files.get(&number).cloned())
    }

    pub(super) fn with<T>(
        &self,
        syscall: &'static str,
        body: impl FnOnce(&File) -> io::Result<T>,
    ) -> std::result::Result<T, SystemError> {
        let file = self.0.as_deref().ok_or(io::Error::from(Errno::EBADF));
        file.and_then(body).map_err(|error| SystemError::new(error, syscall))
    }

    /// For a call that gives nothing.
    pub(super) fn apply(
        &self,
        syscall: &'static str,
        body: impl FnOnce(&File) -> io::Result<()>,
    ) -> Outcome {
        self.with(syscall, body).map(|()| Output::Nothing)
    }
}

fn standard_stream(number: i32) -> Option<File> {
    let duplicate = match number {
        0 => io::stdin().as_fd().try_clone_to_owned(),
        1 => io::stdout().as_fd().try_clone_to_owned(),
        2 => io::stderr().as_fd().try_clone_to_owned(),
        _ => return None,
    };
    duplicate.ok().map(File::from)
}

pub(super) fn insert(cx: &Cx<'_>, file: File) -> i32 {
    let number = file.as_raw_fd();
    cx.state::<OpenFiles>().0.borrow_mut().insert(number, Arc::new(file));
    number
}

/// `open(path, flags, mode)`
fn open<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let path = path(cx, args.get(0))?;
    let flags = OFlag::from_bits_retain(integer(args.get(1)) as _) | OFlag::O_CLOEXEC;
    let mode = Mode::from_bits_truncate(integer(args.get(2)) as _);
    perform(cx, args, move || match fcntl::open(&path, flags, mode) {
        Ok(descriptor) => Ok(Output::File(descriptor.into())),
        Err(errno) => Err(SystemError::new(errno, "open").at(path)),
    })
}

fn close<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let Descriptor(file) = Descriptor::new(cx, args.get(0));
    cx.state::<OpenFiles>().0.borrow_mut().remove(&(integer(args.get(0)) as i32));
    perform(cx, args, move || {
        let last_owner = file.map(Arc::into_inner).ok_or(Errno::EBADF);
        let closed = last_owner.and_then(|file| file.map_or(Ok(()), unistd::close));
        closed.map(|()| Output::Nothing).map_err(|errno| SystemError::new(errno, "close"))
    })
}

/// `sync(descriptor, isDataOnly)`
fn sync<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (file, is_data_only) = (Descriptor::new(cx, args.get(0)), args.get(1).to_boolean());
    perform(cx, args, move || match is_data_only {
        true => file.apply("fdatasync", File::sync_data),
        false => file.apply("fsync", File::sync_all),
    })
}

/// `truncate(descriptor, length)`
fn truncate<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (file, length) = (Descriptor::new(cx, args.get(0)), integer(args.get(1)).max(0) as u64);
    perform(cx, args, move || file.apply("ftruncate", |file| file.set_len(length)))
}

/// The `O_` constants, which differ between systems.
fn open_flags<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    macro_rules! named {
        ($($name:ident)*) => { [$((stringify!($name), f64::from(OFlag::$name.bits()))),*] };
    }
    let flags = named!(
        O_RDONLY O_WRONLY O_RDWR O_CREAT O_EXCL O_NOCTTY O_TRUNC O_APPEND O_DIRECTORY O_NOFOLLOW
        O_SYNC O_DSYNC O_NONBLOCK
    );
    crate::arguments::object_of_numbers(cx, flags)
}
