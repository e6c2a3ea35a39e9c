//! `--trace-gc`: a line for each collection, in the form that Node prints.

use std::time::Duration;

use caroni::{GcEvent, GcKind};

/// The share of time that full collections leave to the program, which V8 calls `mu`.
#[derive(Default)]
struct Utilization {
    last_end: Duration,
    current: Period,
    /// Each collection halves the weight of those before it.
    average: Period,
}

#[derive(Clone, Copy, Default)]
struct Period {
    elapsed: Duration,
    collecting: Duration,
}

impl Utilization {
    fn record(&mut self, event: &GcEvent) {
        let end = event.start + event.pause;
        let elapsed = end.saturating_sub(std::mem::replace(&mut self.last_end, end));
        self.current = Period { elapsed, collecting: event.pause + event.incremental };
        self.average = Period {
            elapsed: (self.average.elapsed + self.current.elapsed) / 2,
            collecting: (self.average.collecting + self.current.collecting) / 2,
        };
    }
}

impl Period {
    fn utilization(self) -> f64 {
        let elapsed = self.elapsed.max(self.collecting);
        if elapsed.is_zero() { 1.0 } else { 1.0 - self.collecting.div_duration_f64(elapsed) }
    }
}

pub fn listener() -> impl FnMut(&GcEvent) + Send {
    let mut utilization = Utilization::default();
    move |event| {
        let name = match event.kind {
            GcKind::Scavenge => "Scavenge",
            GcKind::MarkSweep => "Mark-Sweep",
            GcKind::MarkCompact => "Mark-Compact",
            _ => return,
        };
        if event.kind != GcKind::Scavenge {
            utilization.record(event);
        }
        crate::print_trace(line(name, event, &utilization));
    }
}

fn line(name: &str, event: &GcEvent, utilization: &Utilization) -> String {
    let ms = |duration: Duration| duration.as_secs_f64() * 1e3;
    let mb = |bytes: usize| bytes as f64 / f64::from(1 << 20);
    let [before, after] = [event.before, event.after]
        .map(|sizes| format!("{:.1} ({:.1})", mb(sizes.used), mb(sizes.committed)));
    let marking = match event.steps {
        0 => String::new(),
        steps => format!(
            "(+ {:.1} ms in {steps} steps since start of marking, biggest step {:.1} ms, \
             walltime since start of marking {:.0} ms) ",
            ms(event.incremental),
            ms(event.longest_step),
            ms(event.since_marking_start),
        ),
    };
    format!(
        "[{}:0x1] {:8.0} ms: {name} {before} -> {after} MB, {:.2} / 0.00 ms \
         {marking}(average mu = {:.3}, current mu = {:.3}) {};",
        std::process::id(),
        ms(event.start + event.pause),
        ms(event.pause),
        utilization.average.utilization(),
        utilization.current.utilization(),
        event.cause.name(),
    )
}
