//! Rust values as objects.

use std::sync::Arc;

use caroni::{Class, Error, Isolate, Members, Traced};

use crate::{isolate, mentions, snapshot, stressed, thrown};

#[derive(Default)]
struct Blob {
    bytes: Vec<u8>,
    listener: Option<Traced>,
    _token: Arc<()>,
}

impl Class for Blob {
    const NAME: &str = "Blob";

    fn define(members: &mut Members<Self>) {
        members.constructor(|scope, call| {
            Ok(Blob { bytes: vec![0; scope.read(call.argument(0))?], ..Blob::default() })
        });
        members.getter("length", |blob, scope| scope.value(blob.bytes.len()));
        members.setter("length", |blob, scope, call| {
            blob.bytes = vec![0; scope.read(call.argument(0))?];
            Ok(())
        });
        members.method_mut("listen", |blob, scope, call| {
            blob.listener = Some(scope.trace(call.this(), "blobListener", call.argument(0))?);
            Ok(call.this())
        });
        members.method("notify", |blob, scope, _| {
            let listener = blob.listener.as_ref().ok_or_else(|| Error::other("no listener"))?;
            scope.call(listener.get(scope)?, ())
        });
    }

    fn size(&self) -> usize {
        self.bytes.capacity()
    }
}

struct Opaque;

impl Class for Opaque {
    const NAME: &str = "Opaque";
}

impl Drop for Opaque {
    fn drop(&mut self) {
        panic!("a destructor's panic stays with it");
    }
}

fn with_blob(mut isolate: Isolate) -> Isolate {
    let defined = isolate.scope(|scope| {
        let class = scope.class::<Blob>()?;
        scope.set(scope.global(), "Blob", class)
    });
    defined.map(|()| isolate).unwrap()
}

#[test]
fn a_class_behaves_as_one_of_javascript() {
    let mut isolate = with_blob(stressed());
    let source = "class Twice extends Blob { get twice() { return this.length * 2; } }
        var blob = new Twice(3);
        blob.length += 1;
        [blob.twice, blob instanceof Blob, `${blob}`, Reflect.ownKeys(blob), blob.listen(() => blob.length).notify()]";
    let result: (u8, bool, String, Vec<String>, u8) = isolate.evaluate("a.js", source).unwrap();
    assert_eq!(result, (8, true, "[object Blob]".into(), vec![], 4));
    assert_eq!(thrown(&mut isolate, "Blob(1)"), "TypeError: Constructor Blob requires 'new'");
    for receiver in ["{}", "1", "Object.create(blob)", "new Proxy(blob, {})"] {
        let message = thrown(&mut isolate, &format!("blob.notify.call({receiver})"));
        assert!(message.starts_with("TypeError: expected an instance of Blob"), "{message}");
    }
    let reentrant = "blob.listen(() => blob.length = 0).notify()";
    assert_eq!(thrown(&mut isolate, reentrant), "Error: this Blob is already in use");
}

#[test]
fn rust_wraps_borrows_and_updates_values() {
    let mut isolate = isolate();
    let checked = isolate.scope(|scope| {
        let (blob, opaque) = (scope.wrap(Blob::default())?, scope.wrap(Opaque)?);
        scope.update(blob, |blob: &mut Blob, _| {
            blob.bytes.push(9);
            Ok(())
        })?;
        assert_eq!(scope.borrow::<Blob>(blob)?.bytes, [9]);
        assert!(matches!(scope.borrow::<Blob>(opaque), Err(Error::Type(_))));
        scope.set(scope.global(), "opaque", opaque)
    });
    checked.unwrap();
    assert_eq!(thrown(&mut isolate, "new opaque.constructor"), "TypeError: Illegal constructor");
    isolate.evaluate::<()>("a.js", "opaque = null").unwrap();
    isolate.collect_garbage();
}

#[test]
fn a_cycle_through_a_rust_value_is_collected() {
    let (mut isolate, token) = (isolate(), Arc::new(()));
    let made = isolate.scope(|scope| {
        let blob = scope.wrap(Blob { _token: token.clone(), ..Blob::default() })?;
        let tie = scope.evaluate("a.js", "(blob) => blob.listen(() => blob)")?;
        scope.call(tie, (blob,)).map(drop)
    });
    made.unwrap();
    isolate.collect_garbage();
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn sizes_count_against_the_limit() {
    let mut isolate = with_blob(Isolate::builder().max_old_space(16 << 20).build().unwrap());
    isolate
        .evaluate::<()>("garbage.js", "for (let i = 0; i < 200; i++) new Blob(1 << 20)")
        .unwrap();
    for grow in
        ["kept.push(new Blob(1 << 20))", "kept[kept.push(new Blob(0)) - 1].length = 1 << 20"]
    {
        let source = format!("{{ const kept = []; for (let i = 0; i < 200; i++) {grow}; }}");
        let result = isolate.evaluate::<()>("leak.js", &source);
        assert!(matches!(result, Err(Error::HeapLimit { .. })), "{result:?}");
    }
}

#[test]
fn snapshots_show_the_name_the_size_and_the_references() {
    let mut isolate = with_blob(isolate());
    isolate.evaluate::<()>("a.js", "var blob = new Blob(500_000).listen(() => {})").unwrap();
    let snapshot = snapshot(&mut isolate);
    let fields = snapshot["snapshot"]["meta"]["node_fields"].as_array().unwrap();
    let field = |name| fields.iter().position(|field| field == name).unwrap();
    let nodes = snapshot["nodes"].as_array().unwrap().chunks(fields.len());
    let largest = nodes.max_by_key(|node| node[field("self_size")].as_u64()).unwrap();
    let name = &snapshot["strings"][largest[field("name")].as_u64().unwrap() as usize];
    assert!(name.as_str().unwrap().contains("api::classes::Blob"), "{name}");
    assert!((500_000..501_000).contains(&largest[field("self_size")].as_u64().unwrap()));
    assert!(mentions(&snapshot, "blobListener"));
}
