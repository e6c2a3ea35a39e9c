//! Copies a snapshot without the contents of its strings.

use std::io::{Read, Write};

use super::header::Header;
use super::scanner::Scanner;
use super::{NodeKind, ReadError, Snapshot, weak_map_table_id};
use crate::snapshot::error::ensure;

/// What every string is called afterwards.
pub const REDACTED: &str = "(redacted)";

/// Copies `file`, from which `snapshot` was read, to `out`. Ids, sizes, edges and the names of
/// classes, functions, properties and variables stay, and so do sections that we do not know.
pub fn redact(snapshot: &Snapshot, file: impl Read, out: &mut dyn Write) -> Result<(), ReadError> {
    let is_name = names(snapshot);
    let mut columns = None;
    let mut separator = "{";
    Scanner::new(&mut crate::input::decoded(file)?).members(|scanner, key| {
        write!(out, "{separator}{}:", serde_json::Value::from(key))?;
        separator = ",\n";
        match (key, columns) {
            ("snapshot", None) => {
                let mut text = Vec::new();
                scanner.value(|piece| Ok(text.write_all(piece)?))?;
                out.write_all(&text)?;
                text.push(b'}');
                let fields = Header::read(&mut Scanner::new(&mut &text[..]))?.meta.node_fields;
                columns = Some((fields.require(["name"])?[0], fields.width()));
                Ok(())
            }
            ("nodes", Some((name, width))) => copy_nodes(snapshot, scanner, name, width, out),
            ("strings", _) => {
                scanner.value(|_| Ok(()))?;
                Ok(write_strings(snapshot, &is_name, out)?)
            }
            _ => scanner.value(|piece| Ok(out.write_all(piece)?)),
        }
    })?;
    Ok(out.write_all(b"}\n")?)
}

fn is_named_by_contents(kind: NodeKind) -> bool {
    matches!(kind, NodeKind::String | NodeKind::RegExp)
}

/// For each string, whether it is more than the contents of a string of the program.
fn names(snapshot: &Snapshot) -> Vec<bool> {
    let mut is_name = vec![true; snapshot.string_count()];
    for contents in [true, false] {
        for node in snapshot.nodes() {
            if is_named_by_contents(snapshot.kind(node)) == contents {
                is_name[snapshot.name_key(node) as usize] = !contents;
            }
        }
    }
    let edge_names = snapshot.edges.iter().filter_map(|edge| edge.name_key());
    edge_names.chain(snapshot.traces.frame_names()).for_each(|key| is_name[key as usize] = true);
    is_name
}

/// Points each string at a new last entry of the table, since its own may be a name too.
fn copy_nodes(
    snapshot: &Snapshot,
    scanner: &mut Scanner<'_>,
    name: usize,
    width: usize,
    out: &mut dyn Write,
) -> Result<(), ReadError> {
    let (mut kinds, mut separator) = (snapshot.kinds.iter(), "[");
    scanner.rows(width, |row| {
        let kind = kinds.next();
        ensure!(kind.is_some(), "it changed while it was being read");
        for (column, &cell) in row.iter().enumerate() {
            let hidden = column == name && kind.copied().is_some_and(is_named_by_contents);
            let cell = if hidden { snapshot.string_count() as u64 } else { cell };
            write!(out, "{}{cell}", if column == 0 { separator } else { "," })?;
        }
        separator = "\n,";
        Ok(())
    })?;
    Ok(out.write_all(b"]")?)
}

fn write_strings(
    snapshot: &Snapshot,
    is_name: &[bool],
    out: &mut dyn Write,
) -> std::io::Result<()> {
    out.write_all(b"[")?;
    for (key, &is_name) in (0..).zip(is_name) {
        let text = if is_name { snapshot.string(key) } else { "" };
        serde_json::to_writer(&mut *out, without_value(text).as_deref().unwrap_or(text))?;
        out.write_all(b",\n")?;
    }
    write!(out, "\"{REDACTED}\"]")
}

/// Two kinds of name quote the program's data: an edge to a `WeakMap`'s value has the value, and a
/// browser's element has its attributes.
fn without_value(name: &str) -> Option<String> {
    if weak_map_table_id(name).is_some() {
        let (key, value) = name.split_once(") -> value (")?;
        let (value, table) = value.rsplit_once(") pair in WeakMap")?;
        let (_, value_id) = value.rsplit_once(" @")?;
        return Some(format!("{key}) -> value ({REDACTED} @{value_id}) pair in WeakMap{table}"));
    }
    let (tag, _) =
        name.strip_prefix('<')?.split_once(' ').filter(|(_, rest)| rest.contains('='))?;
    Some(format!("<{tag}>"))
}
