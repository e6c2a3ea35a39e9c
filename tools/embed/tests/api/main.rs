//! The public interface, as an embedder uses it.

mod classes;
mod conversion;
mod functions;
mod handles;
mod interrupts;
mod isolate;
mod modules;
mod profiles;
mod promises;

use caroni::{Call, Error, Isolate, Result, Scope, Value};

fn isolate() -> Isolate {
    Isolate::builder().build().unwrap()
}

/// An isolate that moves its objects at every allocation.
fn stressed() -> Isolate {
    let mut builder = Isolate::builder();
    builder.engine_options().heap.stress = true;
    builder.build().unwrap()
}

/// Defines a global function.
fn define<F>(isolate: &mut Isolate, name: &str, body: F)
where
    F: for<'s> Fn(&mut Scope<'s>, Call<'s>) -> Result<Value<'s>> + Send + 'static,
{
    let defined = isolate.scope(|scope| {
        let function = scope.function(name, body)?;
        scope.set(scope.global(), name, function)
    });
    defined.unwrap();
}

fn message<T: std::fmt::Debug>(result: Result<T>) -> String {
    match result {
        Err(Error::Exception(exception)) => exception.message,
        other => panic!("no exception: {other:?}"),
    }
}

/// The message of what `source` throws.
fn thrown(isolate: &mut Isolate, source: &str) -> String {
    message(isolate.evaluate::<()>("test.js", source))
}

fn snapshot(isolate: &mut Isolate) -> serde_json::Value {
    let mut text = Vec::new();
    isolate.write_heap_snapshot(&mut text).unwrap();
    serde_json::from_slice(&text).unwrap()
}

fn mentions(snapshot: &serde_json::Value, text: &str) -> bool {
    snapshot["strings"].as_array().unwrap().iter().any(|it| it.as_str().unwrap().contains(text))
}
