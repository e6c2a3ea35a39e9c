//! Fills a [`Snapshot`] in one pass over a file, and checks it.

use std::io::Read;

use super::error::ensure;
use super::header::{Header, kinds};
use super::scanner::Scanner;
use super::{Edge, EdgeKind, Location, Node, NodeKind, ReadError, Snapshot, weak_map_table_id};

type Result<T = ()> = std::result::Result<T, ReadError>;

/// No sum or difference of sizes below this overflows.
pub(super) const MAX_TOTAL_SIZE: u64 = 1 << 53;

impl Snapshot {
    /// Reads a file that may be gzipped.
    pub fn read(file: impl Read) -> Result<Self> {
        let mut snapshot = Self::default();
        let (mut header, mut seen) = (None, Vec::new());
        Scanner::new(&mut crate::input::decoded(file)?).members(|scanner, key| {
            let Some(header) = &header else {
                header = Some(match key {
                    "snapshot" => Header::read(scanner)?,
                    _ => return Err(ReadError::NotASnapshot(what_starts_with(key))),
                });
                return Ok(());
            };
            let read = match key {
                "nodes" => Self::read_nodes,
                "edges" => Self::read_edges,
                "locations" => Self::read_locations,
                "strings" => Self::read_strings,
                "trace_function_infos" => Self::read_frames,
                "trace_tree" => Self::read_trace_tree,
                _ => return scanner.value(|_| Ok(())),
            };
            ensure!(!seen.iter().any(|it| it == key), "it has two sections `{key}`");
            seen.push(key.to_owned());
            read(&mut snapshot, scanner, header)
        })?;
        for key in ["nodes", "edges", "strings"] {
            ensure!(seen.iter().any(|it| it == key), "it has no section `{key}`");
        }
        if let Some(Header { extra_native_bytes, origin, .. }) = header {
            snapshot = Self { extra_native_bytes, origin, ..snapshot };
        }
        snapshot.check_strings()?;
        snapshot.traces.link(&snapshot.strings)?;
        snapshot.mark_weak_map_values();
        snapshot.name_exports();
        Ok(snapshot)
    }

    fn read_nodes(&mut self, scanner: &mut Scanner<'_>, header: &Header) -> Result {
        let fields = &header.meta.node_fields;
        let [kind, name, id, size, edge_count] =
            fields.require(["type", "name", "id", "self_size", "edge_count"])?;
        let [trace, detachedness] = ["trace_node_id", "detachedness"].map(|it| fields.find(it));
        let kinds = kinds(&header.meta.node_types, kind, NodeKind::named);
        let (mut edges, mut bytes) = (0, 0);
        self.edge_starts.push(0);
        scanner.rows(fields.width(), |row| {
            let node = Node(self.kinds.len() as u32);
            ensure!(u64::from(node.0) < header.node_count, "it has more nodes than it declares");
            ensure!(row[kind] < kinds.len() as u64, "node @{} has an unknown type", row[id]);
            edges += row[edge_count];
            ensure!(edges <= header.edge_count, "its nodes own more edges than it declares");
            bytes += row[size];
            if bytes > MAX_TOTAL_SIZE {
                return Err(ReadError::TooLarge { what: "bytes", limit: MAX_TOTAL_SIZE });
            }
            self.kinds.push(kinds[row[kind] as usize]);
            self.names.push(narrow(row[name])?);
            self.ids.push(narrow(row[id])?);
            self.sizes.push(row[size]);
            self.edge_starts.push(edges as u32);
            if let Some(trace @ 1..) = trace.map(|column| row[column]) {
                self.traces.set_node(node, narrow(trace)?);
            }
            if let Some(state @ 1..=2) = detachedness.map(|column| row[column]) {
                self.attachments.push((node, state == 1));
            }
            Ok(())
        })?;
        let (found, Header { node_count, edge_count, .. }) = (self.kinds.len() as u64, header);
        ensure!(found == *node_count, "it declares {node_count} nodes, and has {found}");
        ensure!(edges == *edge_count, "it declares {edge_count} edges, and its nodes own {edges}");
        Ok(())
    }

    fn read_edges(&mut self, scanner: &mut Scanner<'_>, header: &Header) -> Result {
        let fields = &header.meta.edge_fields;
        let [kind, name, target] = fields.require(["type", "name_or_index", "to_node"])?;
        let kinds = kinds(&header.meta.edge_types, kind, EdgeKind::named);
        scanner.rows(fields.width(), |row| {
            let number = self.edges.len() as u64;
            ensure!(number < header.edge_count, "it has more edges than it declares");
            ensure!(row[kind] < kinds.len() as u64, "edge {number} has an unknown type");
            let target = node_at(row[target], header)?;
            self.edges.push(Edge::new(kinds[row[kind] as usize], narrow(row[name])?, target));
            Ok(())
        })?;
        let (found, declared) = (self.edges.len() as u64, header.edge_count);
        ensure!(found == declared, "it declares {declared} edges, and has {found}");
        Ok(())
    }

    fn read_locations(&mut self, scanner: &mut Scanner<'_>, header: &Header) -> Result {
        let fields = &header.meta.location_fields;
        let [object, script_id, line, column] =
            fields.require(["object_index", "script_id", "line", "column"])?;
        let script = fields.find("script_object_index");
        scanner.rows(fields.width(), |row| {
            let location = Location {
                script_id: narrow(row[script_id])?,
                script: script.and_then(|at| node_at(row[at], header).ok()),
                line: narrow(row[line])?,
                column: narrow(row[column])?,
            };
            self.locations.push((node_at(row[object], header)?, location));
            Ok(())
        })?;
        self.locations.sort_by_key(|&(node, _)| node);
        self.locations.dedup_by_key(|&mut (node, _)| node);
        Ok(())
    }

    fn read_strings(&mut self, scanner: &mut Scanner<'_>, _: &Header) -> Result {
        let mut literal = Vec::new();
        scanner.items(|scanner| {
            literal.clear();
            scanner.string(&mut literal)?;
            self.strings.push_literal(&literal).map_err(|_| scanner.expected("a valid escape"))
        })
    }

    fn read_frames(&mut self, scanner: &mut Scanner<'_>, header: &Header) -> Result {
        self.traces.read_frames(scanner, &header.meta.trace_function_info_fields)
    }

    fn read_trace_tree(&mut self, scanner: &mut Scanner<'_>, header: &Header) -> Result {
        self.traces.read_tree(scanner, &header.meta.trace_node_fields)
    }

    fn check_strings(&self) -> Result {
        let edge_names = self.edges.iter().filter_map(|edge| edge.name_key());
        let last = self.names.iter().copied().chain(edge_names).max().unwrap_or(0);
        let count = self.strings.len();
        ensure!((last as usize) < count, "it refers to string {last}, and has only {count}");
        Ok(())
    }

    /// The file gives the edges from a key and from its table the same type and name.
    fn mark_weak_map_values(&mut self) {
        let keys = 0..self.strings.len() as u32;
        let is_pair: Vec<_> = keys.map(|it| self.string(it).contains(" pair in WeakMap")).collect();
        for node in self.nodes() {
            for number in self.edge_range(node) {
                let edge = self.edges[number];
                if let (EdgeKind::Internal, Some(key)) = (edge.kind(), edge.name_key())
                    && is_pair[key as usize]
                    && weak_map_table_id(self.string(key)) == Some(self.id(node))
                {
                    self.edges[number] = Edge::new(EdgeKind::WeakMapValue, key, edge.target());
                }
            }
        }
    }
}

fn what_starts_with(key: &str) -> &'static str {
    match key {
        "nodes" | "startTime" => "it looks like a CPU profile, which `caroni flame` reads",
        "head" => "it looks like an allocation profile, which `caroni flame` reads",
        _ => "its first member is not `snapshot`",
    }
}

pub(super) fn narrow(number: u64) -> Result<u32> {
    ensure!(number <= u32::MAX.into(), "{number} is too large for an index or an id");
    Ok(number as u32)
}

/// The node whose fields start at `offset` in `nodes`.
fn node_at(offset: u64, header: &Header) -> Result<Node> {
    let width = header.meta.node_fields.width().max(1) as u64;
    let (index, rest) = (offset / width, offset % width);
    ensure!(rest == 0 && index < header.node_count, "there is no node at the offset {offset}");
    Ok(Node(index as u32))
}
