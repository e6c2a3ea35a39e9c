//! Files that are whole or absent.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use tempfile::NamedTempFile;

use crate::write_behind::write_behind;

/// `PREFIX.DATE.TIME.PROCESS.THREAD.SEQUENCE.EXTENSION`, as in Node.
pub fn default_file_name(prefix: &str, extension: &str) -> String {
    static NAMED: AtomicU32 = AtomicU32::new(0);
    let (process, sequence) = (std::process::id(), NAMED.fetch_add(1, Relaxed) + 1);
    let now = jiff::ZonedDateTime::now().strftime("%Y%m%d.%H%M%S");
    format!("{prefix}.{now}.{process}.0.{sequence:03}.{extension}")
}

/// As [`write_whole_file`], and compressed if the name ends in `.gz`.
pub fn write_recording(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    write_whole_file(path, |file| {
        if path.extension().is_none_or(|extension| extension != "gz") {
            return write_behind(file, write);
        }
        // The program is paused meanwhile.
        let mut compressed = GzEncoder::new(file, Compression::fast());
        write_behind(&mut compressed, write)?;
        compressed.try_finish()
    })
}

/// Changes when a reader of earlier profiles would misread a later one.
const PROFILE_VERSION: u32 = 1;

/// V8's formats have no version, so a stored profile gets a field for Caroni's.
pub(crate) fn write_profile(sink: impl Write, profile: &impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Stored<T> {
        #[serde(flatten)]
        profile: T,
        caroni_version: u32,
    }
    let mut sink = BufWriter::with_capacity(64 << 10, sink);
    serde_json::to_writer(&mut sink, &Stored { profile, caroni_version: PROFILE_VERSION })?;
    sink.flush()
}

/// Has `write` fill a temporary file, which takes the name `path` only if nothing failed. Only its
/// owner can read it, because a recording holds the program's data.
///
/// A pipe or a device cannot be replaced, and is written directly.
pub fn write_whole_file(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return write(&mut File::options().write(true).open(path)?);
    }
    let (mut partial, path) = begin_file(path)?;
    write(partial.as_file_mut())?;
    partial.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Fails now where [`write_whole_file`] is sure to fail later, and changes nothing.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(metadata) if !metadata.is_file() => Ok(()),
        _ => begin_file(path).map(drop),
    }
}

/// Gives a new file beside the one that `path` leads to, and the path of that one.
fn begin_file(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let directory = path.parent().ok_or(io::ErrorKind::InvalidFilename)?;
    // The system's own error is kept, which `tempfile_in` would wrap and hide the code of.
    let create = |name: &Path| File::options().write(true).create_new(true).mode(0o600).open(name);
    // It is not hidden, because a process that is killed leaves it behind.
    let partial =
        tempfile::Builder::new().prefix("caroni-").suffix(".partial").make_in(directory, create)?;
    Ok((partial, path))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_failure_keeps_the_old_file_and_leaves_no_other() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("out");
        write_whole_file(&path, |file| file.write_all(b"whole")).unwrap();
        let failure = write_whole_file(&path, |file| {
            file.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(failure.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"whole");
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
    }
}
