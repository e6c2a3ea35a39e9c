//! `caroni heap …`

pub(super) mod findings;
mod input;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use caroni_analyze::heap::views::{Details, Diff, Heap, OfClass, OfObject, Summary, Top, Waste};
use caroni_analyze::heap::{DominatorTree, leaks, page};
use caroni_analyze::snapshot::{self, Node, Snapshot};
use findings::FindingOptions;
use input::{Progress, name};
use serde::Serialize;
use serde_json::json;

use super::report_output::{cannot_write, check_writable, print};

/// It changes if a field of the JSON is removed, or changes its meaning.
const JSON_VERSION: u32 = 1;

#[derive(clap::Args)]
#[command(arg_required_else_help = true, disable_help_subcommand = true)]
pub struct HeapCommand {
    #[command(subcommand)]
    question: Question,
    /// Print JSON in place of text
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Question {
    /// The classes, with their counts and sizes
    Summary(Listing),
    /// The objects that alone keep most alive
    Top(Listing),
    /// Why an object, or the instances of a class, are alive
    Retainers {
        #[command(flatten)]
        listing: Listing,
        /// An id, such as @1234, or the name of a class or a function
        #[arg(value_name = "ID|CLASS")]
        subject: String,
    },
    /// One object, and what it refers to
    Show {
        #[command(flatten)]
        listing: Listing,
        /// Such as @1234
        id: String,
    },
    /// What was made and freed between two snapshots
    Diff {
        #[command(flatten)]
        listing: Listing,
        /// A later snapshot of the same process
        later: PathBuf,
    },
    /// Duplicate strings and oversized arrays
    Waste(Listing),
    /// Copy a snapshot without the contents of its strings
    Redact {
        snapshot: PathBuf,
        /// It is compressed if its name ends in .gz
        output: PathBuf,
    },
    /// What keeps growing; the exit status is 1 if anything does
    Leaks {
        /// Three or more of one process, oldest first
        #[arg(required = true)]
        snapshots: Vec<PathBuf>,
        #[command(flatten)]
        options: FindingOptions,
    },
    /// Write one page with the leaks, the classes and the dominator tree
    Report {
        /// Of one process, oldest first; finding leaks takes three
        #[arg(required = true)]
        snapshots: Vec<PathBuf>,
        /// The page
        #[arg(short, long, value_name = "FILE", default_value = "heap-report.html")]
        output: PathBuf,
    },
}

#[derive(clap::Args)]
struct Listing {
    /// A .heapsnapshot of Caroni, Node or Chromium, which may be gzipped
    snapshot: PathBuf,
    /// How many rows to show
    #[arg(long, value_name = "N", default_value_t = 20)]
    rows: usize,
}

impl HeapCommand {
    pub fn run(self) -> Result<i32, String> {
        let (json, progress) = (self.json, Progress::new());
        let read =
            |listing: &Listing| progress.read(&listing.snapshot).map(|it| (it, listing.rows));
        let answer = match &self.question {
            Question::Summary(listing) => {
                let (snapshot, rows) = read(listing)?;
                text(json, &Summary::new(&snapshot, &DominatorTree::new(&snapshot), rows))
            }
            Question::Top(listing) => {
                let (snapshot, rows) = read(listing)?;
                text(json, &Top::new(&Heap::new(&snapshot), rows))
            }
            Question::Retainers { listing, subject } => {
                let (snapshot, rows) = read(listing)?;
                match id(subject).map(|_| node(&snapshot, subject)).transpose()? {
                    Some(node) => text(json, &OfObject::new(&Heap::new(&snapshot), node, rows)),
                    None => text(json, &OfClass::new(&Heap::new(&snapshot), subject, rows)?),
                }
            }
            Question::Show { listing, id } => {
                let (snapshot, rows) = read(listing)?;
                let node = node(&snapshot, id)?;
                text(json, &Details::new(&Heap::new(&snapshot), node, rows))
            }
            Question::Diff { listing, later } => {
                let (snapshot, rows) = read(listing)?;
                let diff = Diff::new(&snapshot, &progress.read(later)?, rows);
                let (one, other) = (name(&listing.snapshot), name(later));
                text(json, &diff.map_err(|error| format!("{one} and {other} {error}"))?)
            }
            Question::Waste(listing) => {
                let (snapshot, rows) = read(listing)?;
                text(json, &Waste::new(&Heap::new(&snapshot), rows))
            }
            Question::Redact { snapshot, output } => {
                redact(&progress, snapshot, output).map(|()| written(json, output))?
            }
            Question::Leaks { snapshots, options } => {
                snapshots.iter().try_for_each(|snapshot| options.check(snapshot))?;
                return options.find(progress, snapshots, None, json);
            }
            Question::Report { snapshots, output } => {
                report(&progress, snapshots, output).map(|()| written(json, output))?
            }
        };
        drop(progress);
        print(answer).map(|()| 0)
    }
}

fn text(json: bool, answer: &(impl Serialize + Display)) -> String {
    if json { versioned(answer) } else { answer.to_string() }
}

fn versioned(answer: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        #[serde(flatten)]
        answer: T,
    }
    let json = serde_json::to_string_pretty(&Versioned { version: JSON_VERSION, answer });
    // A terminal acts on some characters that JSON does not need escaped.
    let safe = |character: char| match character {
        '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            Some(format!("\\u{:04x}", u32::from(character)))
        }
        _ => None,
    };
    let mut text = String::new();
    for character in json.expect("an answer is a struct with plain fields").chars().chain(['\n']) {
        match safe(character) {
            Some(escape) => text.push_str(&escape),
            None => text.push(character),
        }
    }
    text
}

fn written(json: bool, file: &Path) -> String {
    if json {
        versioned(&json!({ "file": name(file) }))
    } else {
        format!("Wrote {}.\n", name(file))
    }
}

fn id(text: &str) -> Option<u32> {
    text.strip_prefix('@').unwrap_or(text).parse().ok()
}

fn node(snapshot: &Snapshot, text: &str) -> Result<Node, String> {
    let id = id(text).ok_or_else(|| format!("expected an id, such as @1234, and not {text}"))?;
    snapshot.node_with_id(id).ok_or_else(|| format!("the snapshot has no object @{id}"))
}

fn redact(progress: &Progress, input: &Path, output: &Path) -> Result<(), String> {
    check_writable(output, input)?;
    if input.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
        return Err(format!("{} must be a file, because it is read twice", name(input)));
    }
    let snapshot = progress.read(input)?;
    let copied = caroni_record::write_recording(output, |file| {
        let (source, mut sink) = (progress.watch(File::open(input)?, input), BufWriter::new(file));
        snapshot::redact(&snapshot, source, &mut sink).map_err(io::Error::other)?;
        sink.flush()
    });
    copied.map_err(|error| cannot_write(output, error))
}

fn report(progress: &Progress, snapshots: &[PathBuf], output: &Path) -> Result<(), String> {
    snapshots.iter().try_for_each(|snapshot| check_writable(output, snapshot))?;
    let (last, leaks) = match snapshots {
        [only] => (progress.read(only)?, None),
        _ => findings::hunt(progress, snapshots, None).map(|(last, leaks)| (last, Some(leaks)))?,
    };
    write_page(output, &name(&snapshots[snapshots.len() - 1]), &last, leaks.as_ref())
}

fn write_page(
    file: &Path,
    subject: &str,
    snapshot: &Snapshot,
    leaks: Option<&leaks::Report>,
) -> Result<(), String> {
    std::fs::write(file, page(subject, snapshot, leaks)).map_err(|error| cannot_write(file, error))
}
