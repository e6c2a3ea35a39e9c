//! Long and deep programs.

use caroni_bytecode::*;

use crate::support::*;

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), core.to_owned(), close.repeat(depth)].concat()
}

const NESTINGS: &[(&str, &str, &str)] = &[
    ("(", "a", ")"),
    ("[", "a", "]"),
    ("({a:", "a", "})"),
    ("{", "", "}"),
    ("f(", "", ")"),
    ("`${", "a", "}`"),
    ("!", "a", ""),
    ("new ", "a", ""),
    ("a = ", "a", ""),
    ("a ** ", "a", ""),
    ("a ? a : ", "a", ""),
    ("(", "a", "())()"),
    ("(", "a", " && a)"),
    ("a => ", "a", ""),
    ("if (a) ", ";", ""),
    ("for (a of a) ", ";", ""),
    ("try {", "", "} finally {}"),
    ("function f() {", "", "}"),
    ("(function () {", "", "})"),
    ("(class extends ", "a", "{})"),
    ("(class { a = ", "a", "})"),
];

#[test]
fn nesting_compiles_until_it_is_too_deep() {
    for &(open, core, close) in NESTINGS {
        for lazy in [false, true] {
            let result = |depth| script(&nest(open, core, close, depth), lazy).map(drop);
            assert_eq!(result(100), Ok(()), "{open}");
            // Somewhere among these the generator is the first to reach the limit.
            for depth in (8..17).map(|exponent| 1 << exponent) {
                assert!(matches!(result(depth), Ok(()) | Err(CompileError::TooDeep)), "{open}");
            }
            assert_eq!(result(200_000), Err(CompileError::TooDeep), "{open}");
        }
    }
    assert_eq!(
        script(&format!("let {} = a", nest("[", "b", "]", 200_000)), false),
        Err(CompileError::TooDeep)
    );
}

#[test]
fn chains_take_no_stack() {
    for (first, link) in [
        ("a", "+a"),
        ("a", ".x"),
        ("a", "?.x()"),
        ("a", "&&a"),
        ("a", ",a"),
        ("if(a);", "else if(a);"),
    ] {
        let template = script(&(first.to_owned() + &link.repeat(100_000)), false).unwrap();
        assert!(code(&template).register_count < 8, "{link}");
    }
}

/// Each level is read twice, which must not double the work of the levels inside it.
#[test]
fn nested_patterns_take_no_exponential_time() {
    for (open, close) in
        [("[a = ", "] = a"), ("(a = ", ") => a"), ("[a = () => { for ([a = ", "] of a); }] = a")]
    {
        assert!(script(&nest(open, "a", close, 50), true).is_ok(), "{open}");
    }
    assert!(script(&(nest("[", "a", "]", 100) + " = a"), true).is_ok());
}

/// Allows so many audits, and then none.
#[derive(Debug)]
struct Countdown(std::cell::Cell<usize>);

impl Meter for Countdown {
    fn allows(&self, _: usize) -> bool {
        self.0.replace(self.0.get().saturating_sub(1)) > 0
    }
}

#[test]
fn a_meter_can_stop_compiling_at_any_audit() {
    let text: Vec<_> = include_str!("sample.js").encode_utf16().collect();
    let compile = |audits| {
        let meter = &Countdown(std::cell::Cell::new(audits));
        compile_unit(Source::Utf16(&text), Goal::Script, Options { meter, ..options(false) })
    };
    let refused = |&audits: &usize| matches!(compile(audits), Err(CompileError::TooLarge { .. }));
    let audits = (0..).take_while(refused).count();
    assert!(audits > 5, "only {audits} audits");
    assert_eq!(compile(audits).unwrap(), compile(usize::MAX).unwrap());
}
