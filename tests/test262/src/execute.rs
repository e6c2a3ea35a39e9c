//! Running one test, and judging the result.

use std::fs;
use std::path::Path;
use std::time::Instant;

use caroni_builtins::module::{self, Request};
use caroni_builtins::{LIBRARY, binary, promise};
use caroni_runtime::*;

use crate::agents::Cluster;
use crate::metadata::{Metadata, Mode, Phase};
use crate::modules::FileLoader;
use crate::settings::Settings;
use crate::{host, worker};

pub type Outcome = Result<(), String>;

struct Run<'a> {
    settings: &'static Settings,
    path: &'a Path,
    source: &'a str,
    metadata: &'a Metadata<'a>,
    mode: Mode,
    /// How far the test itself has got.
    phase: Option<Phase>,
}

/// Runs a test in each of its modes, each time in a fresh isolate.
pub fn run_test(settings: &'static Settings, test: &str) -> Outcome {
    let path = &settings.suite.join("test").join(test);
    let source = &fs::read_to_string(path).map_err(|error| error.to_string())?;
    let metadata = &Metadata::parse(source).ok_or("the front matter is malformed")?;
    metadata.modes().iter().try_for_each(|&mode| {
        let mut isolate = Isolate::new(&LIBRARY, settings.isolate_options())
            .map_err(|error| error.to_string())?;
        let mut run = Run { settings, path, source, metadata, mode, phase: None };
        worker::within(settings.timeout, isolate.interrupts().clone(), || {
            isolate.enter(|cx| run.judge(cx)).map_err(|failure| format!("[{mode:?}] {failure}"))
        })
    })
}

impl Run<'_> {
    fn judge(&mut self, cx: &mut Cx<'_>) -> Outcome {
        let result = self.evaluate(cx);
        let exception = match (cx.catch(result), self.metadata.negative) {
            (Err(_), _) => {
                return Err(match cx.take_termination() {
                    Some(Termination::OutOfMemory) => "out of memory".into(),
                    _ => "timed out".into(),
                });
            }
            (Ok(Ok(())), Some((phase, name))) => {
                return Err(format!(
                    "expected a {name} in the phase {phase:?}, but none was thrown"
                ));
            }
            (Ok(Ok(())), None) if self.metadata.has_flag("async") => {
                return host::async_outcome(cx).unwrap_or(Err("$DONE was not called".into()));
            }
            (Ok(Ok(())), None) => return Ok(()),
            (Ok(Err(exception)), _) => exception,
        };
        let (name, description) = host::describe(cx, exception);
        match self.metadata.negative {
            Some((phase, expected)) if self.phase == Some(phase) && name == expected => Ok(()),
            Some((phase, expected)) => {
                Err(format!("expected a {expected} in the phase {phase:?}, not {description}"))
            }
            None => Err(description),
        }
    }

    fn evaluate(&mut self, cx: &mut Cx<'_>) -> Result<()> {
        let deadline = Instant::now() + self.settings.timeout;
        host::install(cx)?;
        module::set_loader(cx, FileLoader);
        binary::set_can_block(cx, !self.metadata.has_flag("CanBlockIsFalse"));
        Cluster::new(self.settings).join(cx);
        for name in self.metadata.harness() {
            let source = fs::read_to_string(self.settings.suite.join("harness").join(name))
                .map_err(|error| cx.type_error(format_args!("cannot read {name}: {error}")))?;
            host::run_script(cx, &source, name)?;
        }
        let run_loop = |cx: &mut Cx<'_>| {
            let is_async = self.metadata.has_flag("async");
            host::run_loop(cx, deadline, |cx| !is_async || host::async_outcome(cx).is_some())
        };
        let path = &*self.path.to_string_lossy();
        self.phase = Some(Phase::Parse);
        if self.mode == Mode::Module {
            let request = Request { referrer: "", specifier: path, module_type: None };
            let module = module::fetch(cx, request)?;
            self.phase = Some(Phase::Resolution);
            module::link(cx, module)?;
            self.phase = Some(Phase::Runtime);
            let evaluation = module::evaluate(cx, module)?;
            run_loop(cx)?;
            return match promise::outcome_of(cx, evaluation) {
                Some(outcome) => outcome.map(drop).map_err(|error| cx.rethrow(error)),
                None => Err(cx.type_error("a top-level await never settled")),
            };
        }
        let prologue = if self.mode == Mode::Strict { "\"use strict\";\n" } else { "" };
        let script = host::new_script(cx, &format!("{prologue}{}", self.source), path)?;
        script.define_for_host(script.name(cx));
        let function = cx.compile(script, SourceGoal::Script)?;
        self.phase = Some(Phase::Runtime);
        cx.call(function, cx.global_object(), &[])?;
        run_loop(cx)
    }
}
