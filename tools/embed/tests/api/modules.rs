//! ES modules and their loader.

use caroni::{Error, Isolate, ModuleLoader, Result};

use crate::{isolate, message};

fn load(name: &str) -> Result<String> {
    let source = match name {
        "app/main.js" => {
            "import { count } from './lib/../count.js';
             import settings from '../settings.json' with { type: 'json' };
             export const { url } = import.meta;
             export default count() + settings.base + (await import('./count.js')).count();"
        }
        "app/count.js" => "\u{FEFF}let calls = 0;\r\nexport const count = () => ++calls;",
        "settings.json" => "\u{FEFF}{ \"base\": 100 }",
        "broken.js" => "export const a = ;",
        _ => return Err(Error::other(format!("no module {name}"))),
    };
    Ok(source.into())
}

fn with_loader(loader: impl ModuleLoader) -> Isolate {
    Isolate::builder().module_loader(loader).build().unwrap()
}

fn import<T: serde::de::DeserializeOwned>(isolate: &mut Isolate, specifier: &str) -> Result<T> {
    isolate.scope(|scope| {
        let promise = scope.import(specifier)?;
        let exports = scope.wait(promise)?;
        scope.read(exports)
    })
}

#[test]
fn modules_are_found_relative_to_their_importer_and_run_once() {
    let exports: serde_json::Value = import(&mut with_loader(load), "app/main.js").unwrap();
    assert_eq!(exports, serde_json::json!({ "default": 103, "url": "app/main.js" }));
}

#[test]
fn failures_say_what_is_wrong() {
    let mut loaded = with_loader(load);
    assert_eq!(message(import::<()>(&mut loaded, "absent.js")), "Error: no module absent.js");
    let Err(Error::Exception(exception)) = import::<()>(&mut loaded, "broken.js") else { panic!() };
    assert_eq!(
        exception.site.map(|site| (site.script, site.column)),
        Some(("broken.js".into(), 18))
    );
    assert!(message(import::<()>(&mut isolate(), "a.js")).ends_with("there is no module loader"));
}

#[test]
fn a_loader_can_resolve_as_it_likes() {
    struct Echo;
    impl ModuleLoader for Echo {
        fn resolve(&self, specifier: &str, referrer: &str) -> Result<String> {
            Ok(format!("{referrer} wants {specifier}"))
        }
        fn load(&self, name: &str) -> Result<String> {
            Ok(format!("export default {name:?}"))
        }
    }
    let text = with_loader(Echo).scope(|scope| {
        let exports = scope.evaluate_module("main", "export { default as text } from './x'")?;
        let text = scope.get(exports, "text")?;
        scope.read::<String>(text)
    });
    assert_eq!(text.unwrap(), "main wants ./x");
}

#[test]
fn a_module_can_fail_or_wait_after_an_await() {
    let run = |source| isolate().scope(|scope| scope.evaluate_module("a.js", source).map(drop));
    assert_eq!(message(run("await 0; throw new RangeError('late')")), "RangeError: late");
    assert!(matches!(run("await new Promise(() => {})"), Err(Error::Pending)));
}
