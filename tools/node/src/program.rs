//! A program's life: the globals, the main script, the event loop, and the exit.

use caroni::internal;
use caroni_runtime::*;

use crate::bindings::modules::{es, resolve};
use crate::bindings::tty;
use crate::event_loop::{self, callback};
use crate::inspector::Inspection;
use crate::source_maps::SourceMaps;
use crate::stdio::Stream;
use crate::{Entry, Format, entry, globals, process, rejections};

/// Node's exit status for a main module that waits for ever.
const UNSETTLED_AWAIT: i32 = 13;

pub struct Program {
    pub entry: Entry,
    /// What `process.argv` has after the script.
    pub arguments: Vec<String>,
    /// How to take code that is in no file, if its syntax is not to decide.
    pub format: Option<Format>,
    /// The modules to `require` before the entry, and then those to `import`.
    pub requires: Vec<String>,
    pub imports: Vec<String>,
    /// More conditions for the `exports` and `imports` of packages.
    pub conditions: Vec<String>,
    pub hides_warnings: bool,
    pub uses_source_maps: bool,
    pub expose_gc: bool,
    pub inspection: Option<Inspection>,
}

impl Program {
    /// Runs the program to its end, and gives its exit status. An uncaught exception is reported
    /// here, so an error is one of the engine's.
    pub fn run(&self, isolate: &mut caroni::Isolate) -> Result<i32, caroni::Error> {
        internal::enter(isolate, |cx| {
            let ended = callback::contain(cx, |cx| self.run_to_end(cx));
            tty::restore(cx);
            match ended.map_err(|_| cx.take_termination()) {
                Ok(_) => Ok(process::exit_code(cx).unwrap_or(0)),
                Err(Some(Termination::Exit(status))) => Ok(status),
                Err(other) => Err(internal::termination_error(cx, other)),
            }
        })
    }

    fn run_to_end(&self, cx: &mut Cx<'_>) -> Result<()> {
        globals::install(cx, self.expose_gc)?;
        event_loop::open(cx)?;
        rejections::track(cx);
        es::install_loader(cx);
        resolve::add_conditions(cx, &self.conditions);
        cx.state::<process::Process>().hides_warnings.set(self.hides_warnings);
        cx.state::<SourceMaps>().is_enabled.set(self.uses_source_maps);
        if let Some(inspection) = &self.inspection {
            callback::run(cx, |cx| inspection.start(cx, &self.entry))?;
        }
        callback::run(cx, |cx| entry::start(cx, self))?;
        loop {
            event_loop::run(cx)?;
            callback::run(cx, process::emit_before_exit)?;
            if !event_loop::is_alive(cx)? {
                break;
            }
        }
        let is_stuck = es::is_main_unsettled(cx) && process::exit_code(cx).is_none();
        if is_stuck && !self.hides_warnings {
            Stream::Error.complain("caroni: the program ended in an unsettled top-level await\n");
        }
        process::emit_exit(cx, is_stuck.then_some(UNSETTLED_AWAIT))
    }
}
