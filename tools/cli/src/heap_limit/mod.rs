//! The flags that set the heap limit, and what happens when it is reached.

mod sizes;
mod snapshots;

use std::path::Path;

use caroni::{Error, Isolate, IsolateBuilder};
use caroni_node::diagnostics;
use sizes::SizeFlags;

use crate::flags::values::count;
use crate::print_trace;

#[derive(clap::Args)]
pub struct LimitFlags {
    #[command(flatten)]
    sizes: SizeFlags,
    /// Print the heap's sizes, and where each comes from
    #[arg(long)]
    pub print_heap_config: bool,
    /// Write up to N heap snapshots as the heap fills, the last at its limit
    #[arg(long, value_name = "N", value_parser = count, default_value = "0", hide_default_value = true)]
    heapsnapshot_near_heap_limit: usize,
}

impl LimitFlags {
    pub fn build(
        &self,
        builder: IsolateBuilder,
        diagnostic_dir: Option<&Path>,
    ) -> Result<Isolate, Error> {
        let sizes = self.sizes.resolve().map_err(Error::InvalidOption)?;
        let isolate =
            snapshots::build(sizes.configure(builder), self.heapsnapshot_near_heap_limit)?;
        if let Some(directory) = diagnostic_dir {
            diagnostics::set_directory(directory).map_err(|error| {
                Error::InvalidOption(format!(
                    "cannot use {} as --diagnostic-dir: {error}",
                    directory.display()
                ))
            })?;
        }
        if self.print_heap_config {
            print_trace(sizes.to_string().trim_end());
        }
        Ok(isolate)
    }
}

/// What to say of an [`Error::HeapLimit`]. The report ends in a list of things to try.
pub fn explain(error: &Error) -> String {
    let Error::HeapLimit { limit, report: Some(report), .. } = error else {
        return format!("{error}; --max-old-space-size=MB raises it");
    };
    let larger = (2 * limit)
        .max(report.live.saturating_add(report.requested))
        .min(caroni_heap::Config::LARGEST_LIMIT);
    format!(
        "{error}\n\n{report}\n  \
         - If the program needs this much, raise the limit: --max-old-space-size={}.\n    \
         `caroni tune SCRIPT` finds the least that will do.\n  \
         - To see every object, run with --heapsnapshot-near-heap-limit=1 and open the file in\n    \
         Chrome's DevTools or with `caroni heap summary`.",
        larger.div_ceil(64 << 20) * 64
    )
}
