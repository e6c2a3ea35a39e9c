//! Reads snapshots behind a progress bar, which shows only on a terminal.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use caroni_analyze::present::printable;
use caroni_analyze::snapshot::Snapshot;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// It is wiped when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {bar:20} {percent:>3}%  {wide_msg}");
        let bar = ProgressBar::new(1).with_finish(ProgressFinish::AndClear);
        bar.set_style(style.expect("the template is valid"));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self(bar)
    }

    pub fn read(&self, path: &Path) -> Result<Snapshot, String> {
        let file = File::open(path).map_err(Into::into);
        let snapshot = file.and_then(|file| Snapshot::read(self.watch(file, path)));
        self.0.set_message(format!("analysing {}", name(path)));
        snapshot.map_err(|error| format!("{}: {}", name(path), printable(&error.to_string())))
    }

    pub(super) fn watch(&self, file: File, path: &Path) -> impl Read + use<> {
        self.0.set_message(format!("reading {}", name(path)));
        self.0.set_position(0);
        self.0.set_length(file.metadata().map_or(0, |metadata| metadata.len()));
        self.0.wrap_read(file)
    }
}

pub(super) fn name(path: &Path) -> String {
    printable(&path.to_string_lossy()).into()
}
