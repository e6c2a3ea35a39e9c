//! Where snapshots go when nobody names a file.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use caroni_record::default_file_name;

static DIRECTORY: OnceLock<PathBuf> = OnceLock::new();

/// Makes `directory` if need be, so that a bad one is found at the start and not in an emergency.
/// Only the first call counts.
pub fn set_directory(directory: &Path) -> io::Result<()> {
    std::fs::create_dir_all(directory)?;
    let absolute = std::path::absolute(directory)?;
    DIRECTORY.get_or_init(|| absolute);
    Ok(())
}

/// A new name, in the directory that was set or else in the current one.
pub fn fresh_snapshot_path() -> PathBuf {
    let directory = DIRECTORY.get().map_or(Path::new(""), PathBuf::as_path);
    directory.join(default_file_name("Heap", "heapsnapshot"))
}
