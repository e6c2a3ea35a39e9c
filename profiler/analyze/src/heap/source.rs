//! From a position in a snapshot to a line that its author wrote.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Serialize;
use sourcemap::DecodedMap;
use url::Url;

use crate::snapshot::{Frame, Location, Node, NodeKind, Snapshot};

/// A snapshot can name any file. Only what may be a script or a source map is read.
const EXTENSIONS: [&str; 9] = ["js", "cjs", "mjs", "jsx", "ts", "cts", "mts", "tsx", "map"];
const MAX_FILE_SIZE: u64 = 128 << 20;
/// Of a longer line, only the part around the column is kept.
const LINE_LENGTH: usize = 100;

#[derive(Clone, PartialEq, Eq, Serialize)]
pub(super) struct Site {
    pub file: String,
    /// From 1, as the column is.
    pub line: u32,
    pub column: u32,
    pub function: String,
    /// The line, if the file is at hand.
    pub source: Option<String>,
}

impl Site {
    /// `file:line`, from the working directory if the file is in that.
    pub fn position(&self) -> String {
        format!("{}:{}", relative(&self.file), self.line)
    }

    pub fn in_function(&self) -> String {
        match &*self.function {
            "" | "(anonymous)" => self.position(),
            function => format!("{}, in {function}", self.position()),
        }
    }
}

pub(super) fn relative(file: &str) -> &str {
    let inside =
        std::env::current_dir().ok().and_then(|here| Path::new(file).strip_prefix(here).ok());
    inside.and_then(Path::to_str).unwrap_or(file)
}

/// Whether a script is neither the host's nor a package's.
pub(super) fn is_users(script: &str) -> bool {
    !script.is_empty() && !script.starts_with("node:") && !script.contains("/node_modules/")
}

/// Where the functions and classes of a snapshot are defined.
pub(super) struct Definitions<'a> {
    snapshot: &'a Snapshot,
    scripts: FxHashMap<u32, &'a str>,
}

impl<'a> Definitions<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let mut scripts = FxHashMap::default();
        for &(node, location) in snapshot.locations() {
            if scripts.contains_key(&location.script_id) {
                continue;
            }
            let shared = snapshot.field(node, "shared");
            let mut fields = ["script", "script_or_debug_info"].into_iter();
            let script = fields.find_map(|name| snapshot.field(shared?, name)).or(location.script);
            if let Some(name) = script.map(|script| snapshot.name(script)) {
                scripts.insert(location.script_id, name.trim_start_matches("system / Script / "));
            }
        }
        Self { snapshot, scripts }
    }

    /// That of a function, or of an object's constructor.
    pub fn of(&self, node: Node) -> Option<Frame> {
        let frame = self.at(self.snapshot.location(node)?)?;
        Some(Frame { function: self.snapshot.name(node).into(), ..frame })
    }

    pub fn at(&self, location: Location) -> Option<Frame> {
        Some(Frame {
            function: String::new(),
            script: local_name(self.scripts.get(&location.script_id).filter(|it| !it.is_empty())?),
            line: location.line.checked_add(1)?,
            column: location.column.saturating_add(1),
        })
    }

    /// The script whose variables are in `scope`, as a function that sees them tells.
    pub fn script_of_scope(&self, scope: Node) -> Option<String> {
        let snapshot = self.snapshot;
        let sees = |&function: &Node| {
            let own = snapshot.field(function, "context");
            std::iter::successors(own, |&it| snapshot.field(it, "previous"))
                .take(4)
                .any(|it| it == scope)
        };
        let located = snapshot.locations().iter().map(|&(node, _)| node);
        let functions = located.filter(|&node| snapshot.kind(node) == NodeKind::Closure);
        let function = snapshot.is_scope(scope).then(|| functions.into_iter().find(sees))??;
        Some(self.of(function)?.script)
    }
}

/// The files that have been read.
#[derive(Default)]
pub(super) struct Sources(FxHashMap<String, Source>);

#[derive(Default)]
struct Source {
    text: Option<String>,
    /// With the URL that its names are relative to.
    map: Option<(Url, DecodedMap)>,
}

impl Sources {
    /// In the original file, if the frame's has a source map.
    pub fn site(&mut self, frame: &Frame) -> Site {
        let file = local_name(&frame.script);
        let source = self.0.entry(file.clone()).or_insert_with_key(|it| Source::read(it.as_ref()));
        let [line, column] = [frame.line, frame.column].map(|it| it.saturating_sub(1));
        let original = source.map.as_ref().and_then(|(base, map)| {
            let token = map.lookup_token(line, column)?;
            let file = local_name(base.join(token.get_source()?).ok()?.as_str());
            let text = token.get_source_view().map(|it| it.source().to_owned());
            Some((text.or_else(|| read(file.as_ref())), file, token.get_src()))
        });
        let (text, file, (line, column)) = match &original {
            Some((text, file, position)) => (text, file.clone(), *position),
            None => (&source.text, file, (line, column)),
        };
        let source = text.as_ref().and_then(|text| text.lines().nth(line as usize));
        Site {
            file,
            line: line.saturating_add(1),
            column: column.saturating_add(1),
            function: frame.function.clone(),
            source: source.map(|it| excerpt(it.trim_start_matches('\u{feff}'), column as usize)),
        }
    }
}

impl Source {
    fn read(file: &Path) -> Self {
        let text = read(file);
        let map = text.as_ref().and_then(|text| {
            let reference = sourcemap::locate_sourcemap_reference_slice(text.as_bytes()).ok()??;
            let own = Url::from_file_path(file).ok()?;
            if let Some(embedded) = reference.get_embedded_sourcemap().ok()? {
                return Some((own, embedded));
            }
            let url = own.join(reference.get_url()).ok()?;
            let map = sourcemap::decode_slice(read(&path_of(&url)?)?.as_bytes()).ok()?;
            Some((url, map))
        });
        Self { text, map }
    }
}

fn read(file: &Path) -> Option<String> {
    let is_script = file.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it == *known));
    let is_readable = file.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_FILE_SIZE);
    let bytes = (file.is_absolute() && is_script && is_readable).then(|| fs::read(file).ok())??;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn path_of(url: &Url) -> Option<PathBuf> {
    (url.scheme() == "file").then(|| url.to_file_path().ok())?
}

/// A module is named by its URL.
fn local_name(script: &str) -> String {
    let path = Url::parse(script).ok().and_then(|url| path_of(&url));
    path.map_or_else(|| script.into(), |path| path.display().to_string())
}

fn excerpt(line: &str, column: usize) -> String {
    if line.trim().chars().count() <= LINE_LENGTH {
        return line.trim().into();
    }
    let start = if column < LINE_LENGTH * 3 / 4 { 0 } else { column - LINE_LENGTH / 4 };
    let rest: String = line.chars().skip(start).collect();
    format!(
        "{}{}",
        if start > 0 { "…" } else { "" },
        crate::present::shortened(rest.trim(), LINE_LENGTH)
    )
}
