//! Entries in a folder that processes share without locks.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Key;
use crate::{Goal, Options, Source};

/// The place of a script's entry. It follows from the script's name and not from its text, so that
/// editing a script leaves nothing behind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryFile(PathBuf);

impl EntryFile {
    pub fn new(folder: &Path, name: &str, goal: Goal, options: Options<'_>) -> Self {
        let Key(hash) = Key::new(Source::Latin1(name.as_bytes()), goal, options);
        Self(folder.join(format!("{hash:032x}")))
    }

    /// Reads no more than any entry for `source` is likely to take.
    pub fn read(&self, source: Source<'_>) -> io::Result<Vec<u8>> {
        let (metadata, most) = (fs::metadata(&self.0)?, 32 * source.len() as u64 + 4096);
        if !metadata.is_file() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut bytes = Vec::with_capacity(metadata.len().min(most) as usize);
        File::open(&self.0)?.take(most).read_to_end(&mut bytes).map(|_| bytes)
    }

    /// Replaces the entry in one step. It is not synced: what a crash tears fails its checksum.
    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let folder = self.0.parent().expect("an entry is in a folder");
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.persist(&self.0).map(drop).map_err(|failure| failure.error)
    }
}
