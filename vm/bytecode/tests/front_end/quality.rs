//! The shape of the code for common constructs.

use caroni_bytecode::*;

use crate::support::*;

/// The listing of a function of `a`, `b` and `c`, which are in `r4`, `r5` and `r6`.
fn body(text: &str) -> String {
    listing(&function(&format!("function f(a, b, c) {{ {text} }}")))
}

#[test]
fn variables_are_operands_unless_they_may_change_meanwhile() {
    assert_eq!(body("return a + b"), "Load r5; Add r4; Return");
    assert_eq!(body("return a + (a = b)"), "Load r4; Store r7; Load r5; Store r4; Add r7; Return");
    assert_eq!(
        body("return a.m(b, c)"),
        "GetNamed r4, [0]; Store r7; CallMethod r7, r4, (r5-r6); Return"
    );
    assert_eq!(body("a = b; return a"), "Move r5, r4; Load r4; Return");
}

#[test]
fn literals_become_immediates() {
    assert_eq!(
        body("return 2 * a - -1 | 0"),
        "Load r4; MultiplySmi 2; SubtractSmi -1; BitOrSmi 0; Return"
    );
    assert_eq!(body("a++; return a"), "Load r4; Increment; Store r4; Return");
    assert_eq!(body("return [1, -2.5, 's']"), "CreateArrayFromConstant [0]; Return");
    assert_eq!(body("return a & (1 << 36) - 1"), "Load r4; BitAndSmi 15; Return");
    assert_eq!(body("return undefined"), "LoadUndefined; Return");
}

#[test]
fn conditions_jump_without_making_booleans() {
    assert_eq!(
        body("if (a != b && !(null == c || typeof a === 'string')) return 1; return 2"),
        "Load r5; Equal r4; JumpIfTrue; Load r6; JumpIfNullish; Load r4; TestTypeof String; JumpIfTrue; \
         LoadSmi 1; Return; LoadSmi 2; Return"
    );
    assert_eq!(
        body("while (true) if (a) break; return a; b()"),
        "Load r4; JumpIfTrue; Loop; Load r4; Return"
    );
}

#[test]
fn only_dense_cases_get_a_table() {
    assert!(body("switch (a) { case -1: case 0: case 2: case 3: b() }").contains("Switch -1, 5"));
    assert!(!body("switch (a) { case 0: case 1: case 2: case 1000: b() }").contains("Switch"));
}

#[test]
fn dead_zones_are_checked_only_where_they_can_be_seen() {
    let checks = |text: &str| {
        let outer = function(&format!("function f(a) {{ {text} }}"));
        inner(&outer)
            .into_iter()
            .chain([&outer])
            .any(|function| listing(function).contains("ThrowIfHole"))
    };
    assert!(!checks("let x = 1; return [x, () => x]"));
    assert!(!checks("let x = 1; { function g() { return x } }"));
    assert!(checks("let x = () => x"));
    assert!(checks("g(); let x = 1; function g() { return x }"));
    assert!(checks("switch (a) { case 0: let x = 1; case 1: return x }"));
}

#[test]
fn arguments_are_mapped_only_if_that_shows() {
    for text in [
        "return arguments.length + arguments[a]",
        "return b.apply(c, arguments)",
        "'use strict'; b(arguments)",
    ] {
        assert!(
            body(text).contains("CreateArguments") && !body(text).contains("MapArguments"),
            "{text}"
        );
    }
    for text in [
        "a = 1; return arguments[0]",
        "arguments[0]++",
        "arguments[0]()",
        "b(arguments)",
        "eval('')",
    ] {
        assert!(body(text).contains("MapArguments"), "{text}");
    }
}

#[test]
fn contexts_hold_only_what_is_captured() {
    let function = function(
        "function f(a, b) { for (let i = 0;;) for (let j;;) g(b, j, () => [this, a, i]) }",
    );
    let scopes: Vec<_> = code(&function)
        .constants
        .iter()
        .filter(|constant| matches!(constant, Constant::Scope(_)))
        .map(Constant::to_string)
        .collect();
    assert_eq!(scopes, ["<Scope a, this>", "<Scope i>"]);
    assert!(!body("for (let i = 0;; i++) a(i)").contains("Context"));
}

#[test]
fn blocks_share_registers() {
    assert_eq!(code(&function("function f() { { let a, b } { let c, d } }")).register_count, 6);
}

#[test]
fn a_suspended_generator_keeps_only_what_it_will_use() {
    let generator = function(
        "function* f(a, b, c) { yield; g(a); try { yield } catch { g(b) } for (;;) yield c }",
    );
    let saved_parameters =
        code(&generator).constants.iter().filter_map(|constant| match constant {
            Constant::Registers(live) => {
                Some(live.iter().copied().filter(|number| (4..7).contains(number)).collect())
            }
            _ => None,
        });
    assert_eq!(
        saved_parameters.collect::<Vec<Vec<_>>>(),
        [vec![4, 5, 6], vec![4, 5, 6], vec![5, 6], vec![6]]
    );
}
