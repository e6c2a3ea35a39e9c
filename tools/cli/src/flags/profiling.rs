//! The flags that ask for snapshots and profiles.

use std::path::PathBuf;
use std::time::Duration;

use caroni::Allocations;
use caroni_node::recordings::{Recordings, Signal};
use caroni_record::{allocations, cpu, default_file_name};

use super::values::count;

#[derive(clap::Args)]
pub struct ProfilingFlags {
    /// Write a heap snapshot whenever the process gets SIGNAL, such as SIGUSR2
    #[arg(long, value_name = "SIGNAL", value_parser = signal)]
    heapsnapshot_signal: Option<Signal>,
    /// Write a heap snapshot when the program ends
    #[arg(long, value_name = "FILE", require_equals = true)]
    heapsnapshot_on_exit: Option<Option<PathBuf>>,
    /// Leave the contents of strings out of heap snapshots
    #[arg(long)]
    heapsnapshot_redact: bool,
    /// Show in heap snapshots where each object was allocated
    #[arg(long)]
    track_heap_objects: bool,
    /// How `caroni leaks` has its program take snapshots
    #[arg(long, hide = true)]
    pub snapshot_series: Option<PathBuf>,

    /// Sample the CPU, and write a .cpuprofile when the program ends
    #[arg(long)]
    cpu_prof: bool,
    /// Its name, in which ${pid} stands for the process's id
    #[arg(long, value_name = "FILE", requires = "cpu_prof")]
    cpu_prof_name: Option<String>,
    /// Its folder
    #[arg(long, value_name = "FOLDER", requires = "cpu_prof")]
    cpu_prof_dir: Option<PathBuf>,
    /// The time between its samples [default: 1000]
    #[arg(long, value_name = "MICROSECONDS", requires = "cpu_prof", value_parser = microseconds)]
    cpu_prof_interval: Option<Duration>,

    /// Sample allocations, and write a .heapprofile of the live ones when the program ends
    #[arg(long)]
    heap_prof: bool,
    /// Count those that have been collected too
    #[arg(long, requires = "heap_prof")]
    heap_prof_all: bool,
    /// Its name, in which ${pid} stands for the process's id
    #[arg(long, value_name = "FILE", requires = "heap_prof")]
    heap_prof_name: Option<String>,
    /// Its folder
    #[arg(long, value_name = "FOLDER", requires = "heap_prof")]
    heap_prof_dir: Option<PathBuf>,
    /// The mean gap between its samples [default: 524288]
    #[arg(long, value_name = "BYTES", requires = "heap_prof", value_parser = count)]
    heap_prof_interval: Option<usize>,

    /// The folder for the snapshots and profiles that are not given a path
    #[arg(long, value_name = "FOLDER")]
    pub diagnostic_dir: Option<PathBuf>,
    /// Name compiled code for Linux perf, in /tmp/perf-PID.map
    #[arg(long)]
    perf_basic_prof: bool,
}

impl ProfilingFlags {
    pub fn recordings(&self) -> Recordings {
        let folder = self.diagnostic_dir.clone().unwrap_or_default();
        let path = |own: &Option<PathBuf>, name: &Option<String>, prefix, extension| {
            let name =
                name.as_ref().map(|it| it.replace("${pid}", &std::process::id().to_string()));
            let name = name.unwrap_or_else(|| default_file_name(prefix, extension));
            own.as_ref().unwrap_or(&folder).join(name)
        };
        let cpu_profile = self.cpu_prof.then(|| {
            let path = path(&self.cpu_prof_dir, &self.cpu_prof_name, "CPU", "cpuprofile");
            (path, self.cpu_prof_interval.unwrap_or(cpu::DEFAULT_INTERVAL))
        });
        let heap_profile = self.heap_prof.then(|| {
            let path = path(&self.heap_prof_dir, &self.heap_prof_name, "Heap", "heapprofile");
            let counted = if self.heap_prof_all { Allocations::All } else { Allocations::Live };
            (path, self.heap_prof_interval.unwrap_or(allocations::DEFAULT_INTERVAL), counted)
        });
        let last_snapshot = self.heapsnapshot_on_exit.clone().map(|name| {
            folder.join(name.unwrap_or_else(|| default_file_name("Heap", "heapsnapshot").into()))
        });
        Recordings {
            cpu_profile,
            heap_profile,
            last_snapshot,
            snapshot_signal: self.heapsnapshot_signal.map(|signal| (signal, folder)),
            track_allocations: self.track_heap_objects,
            redact_snapshots: self.heapsnapshot_redact,
            perf_map: self.perf_basic_prof,
        }
    }
}

fn signal(text: &str) -> Result<Signal, &'static str> {
    text.parse().map_err(|_| "expected the name of a signal, such as SIGUSR2")
}

fn microseconds(text: &str) -> Result<Duration, &'static str> {
    text.parse().map(Duration::from_micros).map_err(|_| "expected a whole number of microseconds")
}
