//! What all reports share: units, tables, charts, and their forms for a terminal and a browser.

mod chart;
mod document;
mod escape;
mod page;
mod table;
pub mod units;

pub use chart::{Axis, Chart, Mark, Point, Series};
pub use document::Document;
pub(crate) use document::{prose, wrap};
pub use escape::{Markup, printable, shortened};
pub use page::{page, scripted_page};
pub use table::Table;
