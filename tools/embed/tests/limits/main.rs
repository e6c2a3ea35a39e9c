//! The heap limit as a guarantee. These tests have a binary of their own, because they count what
//! the system's allocator hands out.

mod accounting;
mod callback;
#[path = "../common/mod.rs"]
mod common;
mod neighbours;
mod report;

use caroni::{Error, OutOfMemoryReport, Result};

use common::{MB, builder, programs};

#[track_caller]
fn report_of<T: std::fmt::Debug>(result: Result<T>) -> OutOfMemoryReport {
    match result {
        Err(Error::HeapLimit { report: Some(report), .. }) => *report,
        other => panic!("not out of memory: {other:?}"),
    }
}
