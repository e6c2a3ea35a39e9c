//! Modules, deferred work and rejections, as a host sees them.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use caroni_builtins::module::{self, Loader, Request};
use caroni_builtins::promise::{self, RejectionEvent};
use caroni_builtins::{LIBRARY, jobs};
use caroni_runtime::*;

/// Gives the source of the module of each name.
struct Sources(fn(&str) -> String);

impl Loader for Sources {
    fn resolve(&self, _: &mut Cx<'_>, request: Request<'_>) -> Result<String> {
        Ok(request.specifier.into())
    }

    fn load<'s>(
        &self,
        cx: &mut Cx<'s>,
        name: &str,
        kind: Option<&str>,
    ) -> Result<Local<'s, Module>> {
        let (source, name) = (cx.new_string(&self.0(name))?, cx.new_string(name)?.upcast());
        if kind == Some("json") {
            return module::parse_json_module(cx, name, source);
        }
        let script = cx.new_script(source.upcast(), name)?;
        module::parse_module(cx, script)
    }
}

fn with_isolate<R>(body: impl FnOnce(&mut Cx<'_>) -> Result<R>) -> R {
    Isolate::new(&LIBRARY, Options::default()).unwrap().enter(body).unwrap()
}

/// The default export of the module `0`, or the reason why importing it fails.
fn run(sources: fn(&str) -> String) -> String {
    with_isolate(|cx| {
        module::set_loader(cx, Sources(sources));
        let import =
            module::import(cx, Request { referrer: "", specifier: "0", module_type: None })?;
        jobs::run_jobs(cx)?;
        let outcome = promise::outcome_of(cx, import).expect("the import has settled");
        let result = outcome.map_or_else(Ok, |namespace| cx.get_v(namespace, "default"))?;
        Ok(cx.to_string(result)?.to_rust_string())
    })
}

#[test]
fn bindings_are_live_across_a_cycle_with_top_level_await() {
    let result = run(|name| {
        match name {
            "0" => {
                "import { count, bump } from 'counter';
                 import * as all from 'counter';
                 import data from 'data' with { type: 'json' };
                 export function step() { return 10 }
                 bump();
                 export default [count, data.x, Object.keys(all)].join()"
            }
            "counter" => {
                "import { step } from '0';
                 export let count = await step();
                 export const bump = () => count++"
            }
            _ => r#"{ "x": 5 }"#,
        }
        .into()
    });
    assert_eq!(result, "11,5,bump,count");
}

#[test]
fn a_missing_export_is_a_syntax_error() {
    assert_eq!(
        run(|name| if name == "0" { "import { x } from 'empty'" } else { "" }.into()),
        "SyntaxError: The requested module 'empty' does not provide an export named 'x'"
    );
}

#[test]
fn a_deep_chain_of_imports_is_a_range_error() {
    let result = run(|name| match name.parse::<u32>().unwrap() {
        30_000 => String::new(),
        depth => format!("import '{}'", depth + 1),
    });
    assert_eq!(result, "RangeError: Maximum call stack size exceeded");
}

type Log<T> = RefCell<Vec<T>>;

#[test]
fn deferred_work_runs_once_when_woken_or_due() {
    let note = |name: &'static str| {
        move |cx: &mut Cx<'_>| {
            cx.state::<Log<&str>>().borrow_mut().push(name);
            Ok(())
        }
    };
    let log = with_isolate(|cx| {
        let due = jobs::defer(cx, Some(Instant::now()), note("due"))?;
        let woken =
            jobs::defer(cx, Some(Instant::now() + Duration::from_secs(600)), note("woken"))?;
        jobs::run_jobs(cx)?;
        std::thread::spawn(|| [due, woken].map(jobs::Deferred::wake));
        while jobs::has_deferred_work(cx) {
            jobs::wait_for_work(cx, None);
            jobs::run_jobs(cx)?;
        }
        assert_eq!(jobs::next_deadline(cx), None);
        Ok(cx.state::<Log<&str>>().take())
    });
    assert_eq!(log, ["due", "woken"]);
}

#[test]
fn the_host_hears_of_rejections_without_handlers() {
    let log = with_isolate(|cx| {
        promise::set_rejection_tracker(cx, |cx, _, event| {
            cx.state::<Log<RejectionEvent>>().borrow_mut().push(event);
            Ok(())
        });
        let source = cx.new_string(
            "const late = Promise.reject(); late.catch(() => {}); late.catch(() => {});
             (async () => { throw await 1 })().catch(() => {})",
        )?;
        cx.eval(source.upcast(), SourceGoal::IndirectEval)?;
        jobs::run_jobs(cx)?;
        Ok(cx.state::<Log<RejectionEvent>>().take())
    });
    assert_eq!(log, [RejectionEvent::Unhandled, RejectionEvent::Handled]);
}
