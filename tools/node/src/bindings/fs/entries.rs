//! The entries of directories: listing, making, moving and removing them.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, FileType};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt};
use std::path::Path;

use caroni_runtime::*;
use nix::unistd;

use super::{Output, Spelling, integer, path, perform};
use crate::system_error::SystemError;

pub(super) static PROPERTIES: &[Property] = &[
    Property::method("readdir", 2, read_directory),
    Property::method("mkdir", 2, make_directory),
    Property::method("rmdir", 1, |cx, args| remove(cx, args, "rmdir", |it| fs::remove_dir(it))),
    Property::method("unlink", 1, |cx, args| remove(cx, args, "unlink", |it| fs::remove_file(it))),
    Property::method("rename", 2, |cx, args| pair(cx, args, "rename", |a, b| fs::rename(a, b))),
    Property::method("link", 2, |cx, args| pair(cx, args, "link", |a, b| fs::hard_link(a, b))),
    Property::method("symlink", 2, |cx, args| {
        pair(cx, args, "symlink", |a, b| std::os::unix::fs::symlink(a, b))
    }),
    Property::method("readlink", 2, |cx, args| {
        name(cx, args, "readlink", |it| Ok(it.read_link()?.into()))
    }),
    Property::method("realpath", 2, |cx, args| {
        name(cx, args, "realpath", |it| Ok(it.canonicalize()?.into()))
    }),
    Property::method("mkdtemp", 2, |cx, args| {
        name(cx, args, "mkdtemp", |it| Ok(unistd::mkdtemp(it)?.into()))
    }),
];

/// `(path)`
fn remove<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    syscall: &'static str,
    call: fn(&Path) -> io::Result<()>,
) -> Result<Local<'s>> {
    let path = path(cx, args.get(0))?;
    perform(cx, args, move || match call(&path) {
        Ok(()) => Ok(Output::Nothing),
        Err(error) => Err(SystemError::new(error, syscall).at(path)),
    })
}

/// `(source, destination)`
fn pair<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    syscall: &'static str,
    call: fn(&Path, &Path) -> io::Result<()>,
) -> Result<Local<'s>> {
    let (source, destination) = (path(cx, args.get(0))?, path(cx, args.get(1))?);
    perform(cx, args, move || match call(&source, &destination) {
        Ok(()) => Ok(Output::Nothing),
        Err(error) => Err(SystemError::new(error, syscall).at(source).at(destination)),
    })
}

/// `(path, isRaw)` gives another path.
fn name<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    syscall: &'static str,
    call: fn(&Path) -> io::Result<OsString>,
) -> Result<Local<'s>> {
    let (path, spelling) = (path(cx, args.get(0))?, Spelling::new(args.get(1)));
    perform(cx, args, move || match call(&path) {
        Ok(name) => Ok(Output::Name(name, spelling)),
        Err(error) => Err(SystemError::new(error, syscall).at(path)),
    })
}

/// `mkdir(path, mode)`
fn make_directory<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (path, mode) = (path(cx, args.get(0))?, integer(args.get(1)) as u32);
    perform(cx, args, move || match DirBuilder::new().mode(mode).create(&path) {
        Ok(()) => Ok(Output::Nothing),
        Err(error) => Err(SystemError::new(error, "mkdir").at(path)),
    })
}

/// `readdir(path, isRaw)`. As in Node, the names are in the order of their bytes.
fn read_directory<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (path, spelling) = (path(cx, args.get(0))?, Spelling::new(args.get(1)));
    perform(cx, args, move || {
        let entries = fs::read_dir(&path).and_then(|entries| {
            let describe = |entry: fs::DirEntry| (entry.file_name(), entry_type(entry.file_type()));
            entries.map(|entry| entry.map(describe)).collect::<io::Result<Vec<_>>>()
        });
        let mut entries = entries.map_err(|error| SystemError::new(error, "scandir").at(path))?;
        entries.sort_unstable();
        Ok(Output::Entries(entries, spelling))
    })
}

/// The value of a `UV_DIRENT_` constant, of which 0 is for the unknown.
fn entry_type(file_type: io::Result<FileType>) -> u8 {
    let tests: [fn(&FileType) -> bool; 7] = [
        FileType::is_file,
        FileType::is_dir,
        FileType::is_symlink,
        FileType::is_fifo,
        FileType::is_socket,
        FileType::is_char_device,
        FileType::is_block_device,
    ];
    let index = file_type.ok().and_then(|it| tests.iter().position(|test| test(&it)));
    index.map_or(0, |index| index as u8 + 1)
}
