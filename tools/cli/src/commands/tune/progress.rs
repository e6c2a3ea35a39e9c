//! The progress bar, which shows only on a terminal.

use std::time::Duration;

use caroni_analyze::tune::{Setting, Stage};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub struct Progress {
    bar: ProgressBar,
    runs: u32,
}

impl Progress {
    pub fn new(budget: Duration) -> Self {
        let style = ProgressStyle::with_template("{bar:20} {pos} of {len} s at most  {wide_msg}");
        let bar = ProgressBar::new(budget.as_secs()).with_finish(ProgressFinish::AndClear);
        Self { bar: bar.with_style(style.expect("the template is valid")), runs: 0 }
    }

    pub fn start_run(&mut self, stage: Stage, setting: Setting) {
        self.runs += 1;
        let aim = match stage {
            Stage::Baseline => "with the default sizes",
            Stage::Minimum => "seeking the minimum",
            Stage::Curves => "comparing sizes",
            Stage::Confirmation => "confirming",
        };
        let sizes = [("old", setting.old_space_mb), ("semi", setting.semi_space_mb)];
        let sizes = sizes.map(|(name, size)| size.map(|it| format!(", {name} {it} MB")));
        let sizes = String::from_iter(sizes.into_iter().flatten());
        self.bar.set_message(format!("run {}: {aim}{sizes}", self.runs));
    }

    pub fn show(&self, elapsed: Duration) {
        if self.bar.position() != elapsed.as_secs() {
            self.bar.set_position(elapsed.as_secs());
        }
    }
}
