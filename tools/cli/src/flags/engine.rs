//! The flags that choose how code runs, and that show the engine's work.

use std::num::NonZeroU32;
use std::path::{self, PathBuf};

use caroni::IsolateBuilder;
use caroni::internal::{Topics, Tracer};
use caroni_runtime::optimized::{Settings, Timing};

use crate::print_trace;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Tier {
    Interpreter,
    Baseline,
    Optimizer,
}

#[derive(clap::Args)]
pub struct EngineFlags {
    /// Interpret everything
    #[arg(long)]
    jitless: bool,
    /// Compile every function before its first call
    #[arg(long, conflicts_with = "jitless")]
    always_jit: bool,
    /// Optimize every function at its first call
    #[arg(long, conflicts_with_all = ["jitless", "max_tier"])]
    always_opt: bool,
    /// Stop at the interpreter, the baseline or the optimizer
    #[arg(long, value_name = "TIER", hide_possible_values = true)]
    max_tier: Option<Tier>,
    /// Deoptimize at every Nth check (default 13)
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "13")]
    deopt_stress: Option<NonZeroU32>,
    /// Print each optimization
    #[arg(long)]
    trace_opt: bool,
    /// Print each deoptimization, with its reason
    #[arg(long)]
    trace_deopt: bool,
    /// Print the graph of each optimized function
    #[arg(long)]
    print_opt_graph: bool,
    /// Generate bytecode for inner functions at once
    #[arg(long)]
    no_lazy: bool,
    /// Keep the bytecode of modules in DIR between runs
    #[arg(long, value_name = "FOLDER")]
    code_cache_dir: Option<PathBuf>,
    /// Print whether each module is cold, warm or hot
    #[arg(long)]
    trace_code_cache: bool,
    /// Print the syntax tree as ESTree JSON, and do not run
    #[arg(long)]
    pub print_ast: bool,
    /// Print each function's bytecode as it is generated
    #[arg(long)]
    print_bytecode: bool,
    /// Print it only for NAME, which may end in *
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    print_bytecode_filter: Option<String>,
    /// Print each change of an inline cache
    #[arg(long, aliases = ["log-ic", "log_ic"])]
    trace_ic: bool,
    /// Print each new hidden class
    #[arg(long, aliases = ["log-maps", "log_maps"])]
    trace_maps: bool,
    /// Allow %DebugPrint(value) and its relatives
    #[arg(long)]
    pub allow_natives_syntax: bool,
    /// Collect and move at every allocation
    #[arg(long)]
    gc_stress: bool,
    /// Check the heap around every collection
    #[arg(long)]
    verify_heap: bool,
}

impl EngineFlags {
    pub fn configure(&self, builder: IsolateBuilder) -> IsolateBuilder {
        let mut builder = builder.jitless(self.jitless || self.max_tier == Some(Tier::Interpreter));
        let options = builder.engine_options();
        options.always_compile = self.always_jit;
        let timing = match self.max_tier {
            Some(Tier::Interpreter | Tier::Baseline) => Timing::Never,
            _ if self.always_opt => Timing::Always,
            _ => Timing::WhenHot,
        };
        options.optimizer = Settings { timing, stress: self.deopt_stress };
        options.eager = self.no_lazy;
        options.heap.stress = self.gc_stress;
        options.heap.verify = self.verify_heap;
        options.natives = self.allow_natives_syntax;
        // The program may change its directory.
        options.code_cache = self.code_cache_dir.as_ref().and_then(|it| path::absolute(it).ok());
        options.tracer = self.tracer();
        builder
    }

    fn tracer(&self) -> Tracer {
        let mut topics = Topics::empty();
        topics.set(Topics::BYTECODE, self.print_bytecode || self.print_bytecode_filter.is_some());
        topics.set(Topics::CODE_CACHE, self.trace_code_cache);
        topics.set(Topics::INLINE_CACHES, self.trace_ic);
        topics.set(Topics::SHAPES, self.trace_maps);
        topics.set(Topics::OPTIMIZATION, self.trace_opt);
        topics.set(Topics::DEOPTIMIZATION, self.trace_deopt);
        topics.set(Topics::GRAPHS, self.print_opt_graph);
        Tracer {
            topics,
            bytecode_filter: self.print_bytecode_filter.clone(),
            hidden_scripts: Some("node:"),
            output: |line| print_trace(line),
        }
    }
}
