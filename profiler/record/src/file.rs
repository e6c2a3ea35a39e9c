//! Files that are whole or absent.

use std::fs::File;
use std::io;
use std::path::Path;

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
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let directory = path.parent().ok_or(io::ErrorKind::InvalidFilename)?;
    // The error of a missing directory is plainer from here than with the temporary name in it.
    directory.metadata()?;
    let mut partial = tempfile::Builder::new().prefix(".caroni-").tempfile_in(directory)?;
    write(partial.as_file_mut())?;
    partial.persist(&path).map(drop).map_err(|failure| failure.error)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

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
