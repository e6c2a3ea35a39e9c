//! Eval code, compiled against the scopes of its caller.

use caroni_bytecode::*;

use crate::support::*;

/// Compiles `text` for the first direct eval in the function `caller`.
fn direct_eval(caller: &str, text: &str) -> Result<String, String> {
    let caller = function(caller);
    let steps = with_contexts(code(&caller));
    let is_eval = |(instruction, _): &(Instruction, _)| {
        matches!(
            instruction,
            Instruction::CallIntrinsic { intrinsic: Intrinsic::CallPossiblyEval, .. }
        )
    };
    let call = steps.iter().position(is_eval).expect("there is an eval");
    let Instruction::LoadSmi { value: flags } = steps[call - 2].0 else {
        panic!("the flags come last")
    };
    let goal = Goal::DirectEval { flags: flags as u32 };
    let template = compile(Source::Latin1(text.as_bytes()), goal, &steps[call].1, options(true));
    template.map(|template| listing(&template)).map_err(|error| error.to_string())
}

#[test]
fn it_reaches_the_callers_variables_through_contexts() {
    let listing =
        direct_eval("function f(a) { 'use strict'; { let b; eval('') } }", "a, b").unwrap();
    assert_eq!(
        listing,
        "LoadContextSlot 1, 0; LoadContextSlot 0, 0; ThrowIfHole [0]; Store r4; Return"
    );
}

#[test]
fn a_var_may_not_hoist_past_a_lexical_declaration() {
    let conflict = Err("Identifier 'a' has already been declared".to_owned());
    assert_eq!(direct_eval("function f() { let a; { eval('') } }", "var a"), conflict);
    assert_eq!(direct_eval("function f(a = eval('')) {}", "var a"), conflict);
    assert!(direct_eval("function f(a) { eval('') }", "var a").is_ok());
    assert!(direct_eval("function f() { let a; eval('') }", "'use strict'; var a").is_ok());
    assert!(direct_eval("function f() { let a; eval('') }", "{ function a() {} }").is_ok());
}

#[test]
fn it_may_do_what_its_caller_may() {
    let caller = "function f() { eval('') }";
    assert!(direct_eval(caller, "new.target").is_ok());
    assert_eq!(direct_eval(caller, "super.x").unwrap_err(), "'super' keyword unexpected here");
    assert_eq!(
        direct_eval(caller, "() => a.#p").unwrap_err(),
        "Private field '#p' must be declared in an enclosing class"
    );
    assert!(direct_eval("function f() { class A { #p; [eval('')] } }", "() => a.#p").is_ok());
}
