//! The member `snapshot`, which says how to read the others.

use serde::Deserialize;
use serde_json::Value;

use super::error::ensure;
use super::scanner::Scanner;
use super::{Edge, ReadError};

const MAX_LENGTH: usize = 1 << 20;
/// The latest that this reader knows.
const VERSION: u64 = 1;

#[derive(Deserialize)]
pub(super) struct Header {
    pub meta: Meta,
    pub node_count: u64,
    pub edge_count: u64,
    #[serde(default)]
    pub extra_native_bytes: u64,
    pub origin: Option<Origin>,
}

/// Only Caroni says which heap a snapshot is of, and how many it has taken of that.
#[derive(Deserialize)]
pub(super) struct Origin {
    pub heap: String,
    pub number: u64,
    #[serde(default)]
    version: u64,
}

#[derive(Deserialize)]
pub(super) struct Meta {
    pub node_fields: Fields,
    pub node_types: Vec<Value>,
    pub edge_fields: Fields,
    pub edge_types: Vec<Value>,
    #[serde(default)]
    pub location_fields: Fields,
    #[serde(default)]
    pub trace_function_info_fields: Fields,
    #[serde(default)]
    pub trace_node_fields: Fields,
}

/// The names of the columns of a section.
#[derive(Default, Deserialize)]
pub(super) struct Fields(Vec<String>);

impl Header {
    pub(super) fn read(scanner: &mut Scanner<'_>) -> Result<Self, ReadError> {
        let mut text = Vec::new();
        scanner.value(|piece| {
            text.extend_from_slice(piece);
            ensure!(text.len() <= MAX_LENGTH, "its header has no end");
            Ok(())
        })?;
        let header: Self = serde_json::from_slice(&text)
            .map_err(|error| ReadError::Inconsistent(format!("in its header, {error}")))?;
        if let Some(origin) = header.origin.as_ref().filter(|it| it.version > VERSION) {
            return Err(ReadError::TooNew(origin.version));
        }
        for (what, count, limit) in [
            ("nodes", header.node_count, Edge::MAX_NODES),
            ("edges", header.edge_count, u32::MAX.into()),
            ("bytes", header.extra_native_bytes, super::read::MAX_TOTAL_SIZE),
        ] {
            if count > limit {
                return Err(ReadError::TooLarge { what, limit });
            }
        }
        ensure!(header.node_count > 0, "it has no root");
        Ok(header)
    }
}

impl Fields {
    pub(super) fn width(&self) -> usize {
        self.0.len()
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|field| field == name)
    }

    pub(super) fn require<const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[usize; N], ReadError> {
        let mut columns = [0; N];
        for (column, name) in columns.iter_mut().zip(names) {
            *column = self.find(name).ok_or_else(|| {
                ReadError::Inconsistent(format!("its header declares no field `{name}`"))
            })?;
        }
        Ok(columns)
    }
}

/// What each number in a column of types stands for.
pub(super) fn kinds<T>(types: &[Value], column: usize, named: fn(&str) -> T) -> Vec<T> {
    let names = types.get(column).and_then(Value::as_array).into_iter().flatten();
    names.map(|name| named(name.as_str().unwrap_or(""))).collect()
}
