//! Lazy compilation.

use caroni_bytecode::*;

use crate::support::*;

#[test]
fn lazy_and_eager_compilation_agree() {
    assert!(assert_lazy_equals_eager(SAMPLE));
    assert!(assert_lazy_equals_eager(&format!("function outer() {{ {SAMPLE} }}")));
}

#[test]
fn a_large_scope_is_searched_by_hash() {
    let names = (0..500).map(|index| format!("v{index}")).collect::<Vec<_>>().join(",");
    assert!(assert_lazy_equals_eager(&format!(
        "function f() {{ var {names}; return () => [{names}, v500] }}"
    )));
}

#[test]
fn only_functions_that_look_called_are_compiled_at_once() {
    let text = "(function () {})(); !function () {}(); (() => {})(); f(function () {}, x => x); ({ m() {} })";
    let script = script(text, true).unwrap();
    let compiled: Vec<_> = inner(&script)
        .iter()
        .map(|inner| matches!(inner.body, FunctionBody::Compiled(_)))
        .collect();
    assert_eq!(compiled, [true, true, true, false, false, false]);
}

#[test]
fn inner_functions_are_not_read_again() {
    let text = "function f(a, b) { function g() { return a + 1000 } return [g, (c = 2000) => b] }";
    let script = script(text, true).unwrap();
    let FunctionBody::Lazy(lazy) = &inner(&script)[0].body else { panic!("f is compiled") };
    let compile = |text: &str| {
        compile_lazy(Source::Latin1(text.as_bytes()), lazy, &[], options(true)).unwrap()
    };
    assert_eq!(compile(&text.replace("1000", "@@@@").replace("2000", "@@@@")), compile(text));
}

#[test]
fn a_template_describes_a_function_that_is_not_compiled() {
    let text = "Queue.prototype.push = function (a, b, c = 1, d) { this.x = this.y = 0; this.x++ };
                class P { a; #b; #m() {} constructor() { this.c = 1 } }";
    let script = script(text, true).unwrap();
    let [push, class, ..] = inner(&script)[..] else { panic!("functions are missing") };
    assert_eq!(String::from_utf16_lossy(&push.inferred_name), "Queue.push");
    assert_eq!((push.name.len(), push.length, push.expected_properties), (0, 2, 2));
    assert_eq!(
        (class.kind, class.strict, class.expected_properties),
        (FunctionKind::BaseConstructor, true, 4)
    );
    assert!(text[class.source.start as usize..].starts_with("class P"));
}
