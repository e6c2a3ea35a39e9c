//! What the system records about a file. Most calls take a path or a descriptor, and then whether to
//! follow a symbolic link.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{self as unix, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use caroni_runtime::*;
use nix::fcntl::AT_FDCWD;
use nix::sys::stat::{UtimensatFlags, futimens, utimensat};
use nix::sys::statfs::statfs;
use nix::sys::time::TimeSpec;
use nix::unistd::{self, AccessFlags};

use super::descriptors::Descriptor;
use super::{Output, integer, path, perform};
use crate::system_error::SystemError;

pub(super) static PROPERTIES: &[Property] = &[
    Property::method("stat", 4, stat),
    Property::method("statfs", 2, stat_file_system),
    Property::method("access", 3, access),
    Property::method("chmod", 2, change_mode),
    Property::method("chown", 4, change_owner),
    Property::method("utimes", 4, change_times),
];

enum Target {
    Open(Descriptor),
    Path { path: PathBuf, follows_link: bool },
}

impl Target {
    fn new(cx: &mut Cx<'_>, target: Local<'_>, follows_link: bool) -> Result<Self> {
        Ok(match target.is_number() {
            true => Self::Open(Descriptor::new(cx, target)),
            false => Self::Path { path: path(cx, target)?, follows_link },
        })
    }

    /// `syscalls` name the call for a path, for a link, and for a descriptor.
    fn apply<T>(
        &self,
        syscalls: [&'static str; 3],
        to_path: impl FnOnce(&Path, bool) -> io::Result<T>,
        to_file: impl FnOnce(&File) -> io::Result<T>,
    ) -> std::result::Result<T, SystemError> {
        match self {
            Self::Open(descriptor) => descriptor.with(syscalls[2], to_file),
            Self::Path { path, follows_link } => to_path(path, *follows_link).map_err(|error| {
                SystemError::new(error, syscalls[usize::from(!follows_link)]).at(path)
            }),
        }
    }
}

/// `stat(target, followsLink, asBigints, mayBeAbsent)` gives the fields of `Stats`, with each time
/// as seconds and nanoseconds.
fn stat<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = Target::new(cx, args.get(0), args.get(1).to_boolean())?;
    let [as_bigints, may_be_absent] = [2, 3].map(|index| args.get(index).to_boolean());
    perform(cx, args, move || {
        let of_path = |path: &Path, follows_link| {
            use io::ErrorKind::{NotADirectory, NotFound};
            match if follows_link { path.metadata() } else { path.symlink_metadata() } {
                Err(error) if may_be_absent && matches!(error.kind(), NotFound | NotADirectory) => {
                    Ok(None)
                }
                found => found.map(Some),
            }
        };
        let found =
            target.apply(["stat", "lstat", "fstat"], of_path, |it| it.metadata().map(Some))?;
        Ok(found.map_or(Output::Nothing, |it| Output::Numbers { values: fields(&it), as_bigints }))
    })
}

fn fields(it: &Metadata) -> Vec<i128> {
    let [mode, uid, gid] = [it.mode(), it.uid(), it.gid()].map(u64::from);
    let counts = [
        it.dev(),
        mode,
        it.nlink(),
        uid,
        gid,
        it.rdev(),
        it.blksize(),
        it.ino(),
        it.size(),
        it.blocks(),
    ];
    let birth = it.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let birth = birth.unwrap_or_default();
    let times = [
        [it.atime(), it.atime_nsec()],
        [it.mtime(), it.mtime_nsec()],
        [it.ctime(), it.ctime_nsec()],
        [birth.as_secs() as i64, birth.subsec_nanos().into()],
    ];
    counts.into_iter().map(i128::from).chain(times.into_iter().flatten().map(i128::from)).collect()
}

/// `statfs(path, asBigints)`
fn stat_file_system<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (path, as_bigints) = (path(cx, args.get(0))?, args.get(1).to_boolean());
    perform(cx, args, move || {
        let it = statfs(&path).map_err(|errno| SystemError::new(errno, "statfs").at(&path))?;
        let kind = cfg_select! {
            target_os = "linux" => it.filesystem_type().0.into(),
            _ => 0,
        };
        let counts =
            [it.blocks(), it.blocks_free(), it.blocks_available(), it.files(), it.files_free()];
        let values = [kind, it.block_size().into()].into_iter().chain(counts.map(i128::from));
        Ok(Output::Numbers { values: values.collect(), as_bigints })
    })
}

/// `access(path, mode, isQuiet)`. A quiet call fails with no error, and succeeds with a number.
fn access<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (path, is_quiet) = (path(cx, args.get(0))?, args.get(2).to_boolean());
    let mode = AccessFlags::from_bits_truncate(integer(args.get(1)) as _);
    perform(cx, args, move || match unistd::access(&path, mode) {
        Ok(()) if is_quiet => Ok(Output::Count(1)),
        Err(errno) if !is_quiet => Err(SystemError::new(errno, "access").at(path)),
        _ => Ok(Output::Nothing),
    })
}

/// `chmod(target, mode)`
fn change_mode<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (target, mode) = (Target::new(cx, args.get(0), true)?, integer(args.get(1)) as u32);
    perform(cx, args, move || {
        let changed = target.apply(
            ["chmod", "lchmod", "fchmod"],
            |path, _| fs::set_permissions(path, Permissions::from_mode(mode)),
            |file| file.set_permissions(Permissions::from_mode(mode)),
        );
        changed.map(|()| Output::Nothing)
    })
}

/// `chown(target, followsLink, user, group)`
fn change_owner<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = Target::new(cx, args.get(0), args.get(1).to_boolean())?;
    let [user, group] = [2, 3].map(|index| u32::try_from(integer(args.get(index))).ok());
    perform(cx, args, move || {
        let changed = target.apply(
            ["chown", "lchown", "fchown"],
            |path, follows_link| match follows_link {
                true => unix::chown(path, user, group),
                false => unix::lchown(path, user, group),
            },
            |file| unix::fchown(file, user, group),
        );
        changed.map(|()| Output::Nothing)
    })
}

/// `utimes(target, followsLink, accessed, modified)`, in seconds.
fn change_times<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = Target::new(cx, args.get(0), args.get(1).to_boolean())?;
    let [accessed, modified] = [2, 3].map(|index| {
        // A double has no more precision than this for the present day.
        let microseconds = (args.get(index).as_number().unwrap_or_default() * 1e6).round() as i64;
        let [seconds, rest] =
            [i64::div_euclid, i64::rem_euclid].map(|it| it(microseconds, 1_000_000));
        TimeSpec::new(seconds, rest * 1000)
    });
    perform(cx, args, move || {
        let changed = target.apply(
            ["utime", "lutime", "futime"],
            |path, follows_link| {
                use UtimensatFlags::{FollowSymlink, NoFollowSymlink};
                let flag = if follows_link { FollowSymlink } else { NoFollowSymlink };
                Ok(utimensat(AT_FDCWD, path, &accessed, &modified, flag)?)
            },
            |file| Ok(futimens(file, &accessed, &modified)?),
        );
        changed.map(|()| Output::Nothing)
    })
}
