//! What all reports share: units, tables, charts, and their forms for a terminal and a browser.

mod chart;
mod document;
mod escape;
mod page;
mod table;
pub mod units;

pub use chart::{Axis, Chart, Mark, Point, Series};
pub use document::Document;
pub use escape::{Markup, printable};
pub use page::page;
pub use table::Table;
