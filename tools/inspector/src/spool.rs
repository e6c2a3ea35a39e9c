//! A snapshot on its way to a client.
//!
//! The program stands still while a snapshot is written, so that must not wait for a client. It is
//! written whole, and sent afterwards.

use std::io::{self, Read, Seek};

use caroni_runtime::Cx;
use serde_json::json;
use tempfile::SpooledTempFile;

use crate::protocol;

/// A larger snapshot goes to a temporary file, which has no name.
const IN_MEMORY: usize = 8 << 20;
const CHUNK: u64 = 128 << 10;

/// Gives the events that carry the snapshot.
pub(crate) struct Spool {
    file: SpooledTempFile,
    size: usize,
    /// The start of a character that the last chunk had no room for.
    rest: Vec<u8>,
}

impl Spool {
    pub(crate) fn record(cx: &mut Cx<'_>) -> io::Result<Self> {
        let mut file = SpooledTempFile::new(IN_MEMORY);
        caroni_record::write_snapshot(cx, &mut file).map_err(|error| {
            let folder = std::env::temp_dir();
            io::Error::other(format!("Cannot write a snapshot in {}: {error}", folder.display()))
        })?;
        let size = file.stream_position()? as usize;
        file.rewind()?;
        Ok(Self { file, size, rest: Vec::new() })
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn next_event(&mut self) -> io::Result<Option<String>> {
        if self.file.by_ref().take(CHUNK).read_to_end(&mut self.rest)? == 0 {
            return Ok(None);
        }
        let chunk = self.rest.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let event = protocol::event("HeapProfiler.addHeapSnapshotChunk", json!({ "chunk": chunk }));
        self.rest.drain(..chunk.len());
        Ok(Some(event))
    }
}
