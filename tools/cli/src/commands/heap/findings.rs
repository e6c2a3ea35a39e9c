//! What `caroni heap leaks` and `caroni leaks` share.

use std::path::{Path, PathBuf};

use caroni_analyze::heap::leaks::{self, LEAST_SNAPSHOTS, Report};
use caroni_analyze::snapshot::Snapshot;

pub use super::input::Progress;
use super::input::name;
use super::{text, write_page};
use crate::commands::report_output::{check_writable, print};

/// The exit status when a leak is found.
pub const LEAKS: i32 = 1;

#[derive(clap::Args)]
pub struct FindingOptions {
    /// Pass over what grows by less than KB from the first snapshot to the last
    #[arg(long, value_name = "KB")]
    min_growth: Option<u32>,
    /// Also write the page of `caroni heap report` to FILE
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl FindingOptions {
    /// Finds out, before the work is done, whether its result can be kept.
    pub fn check(&self, input: &Path) -> Result<(), String> {
        self.html.iter().try_for_each(|page| check_writable(page, input))
    }

    /// Prints the findings, and gives the exit status. The page is about `subject`, or else about
    /// the last snapshot.
    pub fn find(
        &self,
        progress: Progress,
        snapshots: &[PathBuf],
        subject: Option<String>,
        json: bool,
    ) -> Result<i32, String> {
        let least_growth = self.min_growth.map(|kilobytes| u64::from(kilobytes) << 10);
        let (last, report) = hunt(&progress, snapshots, least_growth)?;
        let subject = subject.unwrap_or_else(|| name(&snapshots[snapshots.len() - 1]));
        let written =
            self.html.iter().try_for_each(|page| write_page(page, &subject, &last, Some(&report)));
        drop(progress);
        print(text(json, &report))?;
        written.map(|()| if report.has_leaks() { LEAKS } else { 0 })
    }
}

/// Gives the last snapshot too.
pub(super) fn hunt(
    progress: &Progress,
    snapshots: &[PathBuf],
    least_growth: Option<u64>,
) -> Result<(Snapshot, Report), String> {
    if snapshots.len() < LEAST_SNAPSHOTS {
        return Err(format!(
            "it takes {LEAST_SNAPSHOTS} snapshots or more to tell a leak from something that is set \
             up once; `caroni heap diff` compares two"
        ));
    }
    let mut files = Vec::new();
    for path in snapshots {
        path.metadata().map_err(|error| format!("{}: {error}", name(path)))?;
        let file = path.canonicalize().unwrap_or_else(|_| path.clone());
        if files.contains(&file) {
            return Err(format!("{} is given twice", name(path)));
        }
        files.push(file);
    }
    let names: Vec<_> = snapshots.iter().map(|path| name(path)).collect();
    let last = progress.read(&snapshots[snapshots.len() - 1])?;
    let report =
        leaks::find(&names, &last, |index| progress.read(&snapshots[index]), least_growth)?;
    Ok((last, report))
}
