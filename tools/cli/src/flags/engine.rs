//! The flags that choose how code runs, and that show the engine's work.

use std::path::{self, PathBuf};

use caroni::IsolateBuilder;
use caroni::internal::{Topics, Tracer};

use crate::print_trace;

#[derive(clap::Args)]
pub struct EngineFlags {
    /// Interpret everything
    #[arg(long)]
    jitless: bool,
    /// Compile every function before its first call
    #[arg(long, conflicts_with = "jitless")]
    always_jit: bool,
    /// Generate bytecode for inner functions at once
    #[arg(long)]
    no_lazy: bool,
    /// Keep the bytecode of modules in DIR between runs
    #[arg(long, value_name = "DIR")]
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
        let mut builder = builder.jitless(self.jitless);
        let options = builder.engine_options();
        options.always_compile = self.always_jit;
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
        Tracer {
            topics,
            bytecode_filter: self.print_bytecode_filter.clone(),
            hidden_scripts: Some("node:"),
            output: |line| print_trace(line),
        }
    }
}
