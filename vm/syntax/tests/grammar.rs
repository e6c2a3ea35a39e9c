//! What the grammar accepts and refuses, in the parser and in the pre-parser alike.

use caroni_syntax::ast::{ExpressionKind, Program, StatementKind};
use caroni_syntax::{Arena, Error, Goal, Options, Source, StackLimit, Tree, parse};

fn with_tree<T>(
    text: &str,
    goal: Goal,
    lazy: bool,
    inspect: impl FnOnce(&Tree<'_>) -> T,
) -> Result<T, Error> {
    let (arena, units) = (Arena::new(), text.encode_utf16().collect::<Vec<_>>());
    let options = Options {
        lazy,
        natives: false,
        stack_limit: StackLimit::new(0),
        meter: &caroni_syntax::Unmetered,
    };
    parse(&arena, Source::Utf16(&units), goal, options).map(|tree| inspect(&tree))
}

/// The error and the text that it points at, which must be the same in both parsers.
fn error_in(body: &str) -> Option<(String, String)> {
    let text = format!("function wrapper() {{ {body}\n}}");
    let [parsed, preparsed] =
        [false, true].map(|lazy| with_tree(&text, Goal::Script, lazy, |_| ()).err());
    assert_eq!(parsed, preparsed, "{body}");
    parsed.map(|error| match error {
        Error::Syntax { message, range } => {
            (message, text[range.start as usize..range.end as usize].to_owned())
        }
        other => panic!("{body}: {other}"),
    })
}

#[test]
fn early_errors_have_v8s_wording_and_point_at_the_offender() {
    for (body, message, offender) in [
        ("a b", "Unexpected identifier 'b'", "b"),
        ("1 +* 2", "Unexpected token '*'", "*"),
        ("f(1 2)", "missing ) after argument list", "2"),
        ("'abc", "Invalid or unexpected token", "'abc"),
        ("/(/", "Invalid regular expression: /(/: Unterminated group", "/(/"),
        ("/a/gg", "Invalid regular expression flags", "/a/gg"),
        ("`\\01`", "Octal escape sequences are not allowed in template strings", "\\0"),
        ("1__0", "Only one underscore is allowed as numeric separator", "_"),
        ("v\\u0061r x", "Keyword must not contain escaped characters", "v\\u0061r"),
        ("let a; { var a }", "Identifier 'a' has already been declared", "a"),
        ("try {} catch ([e]) { var e }", "Identifier 'e' has already been declared", "e"),
        ("(a = 1) => { let a }", "Identifier 'a' has already been declared", "a"),
        ("const a;", "Missing initializer in const declaration", "a"),
        ("({a = 1})", "Invalid shorthand property initializer", "="),
        ("[{a = 1}.b] = c", "Invalid shorthand property initializer", "="),
        ("[(a = 1)] = b", "Invalid destructuring assignment target", "(a = 1)"),
        ("a + b = c", "Invalid left-hand side in assignment", "a + b"),
        ("a?.b++", "Invalid left-hand side expression in postfix operation", "a?.b"),
        ("a + b => c", "Malformed arrow function parameter list", "a + b"),
        ("(a, a) => 1", "Duplicate parameter name not allowed in this context", "a"),
        ("(a, ...b)", "Unexpected token '...'", "..."),
        ("a ?? b || c", "Unexpected token '||'", "||"),
        (
            "function f(eval) { 'use strict' }",
            "Unexpected eval or arguments in strict mode",
            "eval",
        ),
        (
            "'\\07'; 'use strict'",
            "Octal escape sequences are not allowed in strict mode.",
            "'\\07'",
        ),
        ("function* g(a = yield) {}", "Yield expression not allowed in formal parameter", "yield"),
        (
            "await f()",
            "await is only valid in async functions and the top level bodies of modules",
            "await",
        ),
        (
            "a: { continue a }",
            "Illegal continue statement: 'a' does not denote an iteration statement",
            "a",
        ),
        ("a: while (1) () => { break a }", "Undefined label 'a'", "a"),
        ("super.x", "'super' keyword unexpected here", "super"),
        (
            "class A extends (a.#p, B) { #p }",
            "Private field '#p' must be declared in an enclosing class",
            "#p",
        ),
        (
            "class A { get #p() {} static set #p(v) {} }",
            "Identifier '#p' has already been declared",
            "#p",
        ),
        ("for (async of x);", "The left-hand side of a for-of loop may not be 'async'.", "async"),
    ] {
        assert_eq!(error_in(body), Some((message.to_owned(), offender.to_owned())), "{body}");
    }
}

#[test]
fn what_only_looks_wrong_is_accepted() {
    for body in [
        "({a = 1, __proto__: b, __proto__: c} = d)",
        "[[a][0], {}.b, (c), ...[d]] = e",
        "async ({a = 1}, ...[b]) => a; async(a, ...b); async => async",
        "for (async of => 1;;); for (let in a); for (using of of); for ({a = 1} of b);",
        "for (var a = 0 in b); f() = 1",
        "a\n++\nb; do ; while (0) c",
        "a = b / c / d; if (a) /=/.test(b)",
        "a?.5:1; a?.[0]?.(1).class",
        "var yield, await, let, static; let\nb",
        "{ function f() {} function f() {} } try {} catch (e) { var e }",
        "class A { get\nx() {} static; async\ny() {} static static() {} get\n*z() {} m() { #p in this } #p }",
        "tag`\\u{` <!-- comment\n--> comment",
        "\u{1d49c}\\u{62} = '\u{2028}'",
    ] {
        assert_eq!(error_in(body), None, "{body}");
    }
}

#[test]
fn modules_check_their_exports() {
    let error =
        |text| with_tree(text, Goal::Module, true, |_| ()).err().map(|error| error.to_string());
    assert_eq!(error("export { a as 'b c' }; { var a } await 1"), None);
    assert_eq!(error("export { a }").unwrap(), "Export 'a' is not defined in module");
    assert_eq!(
        error("export let [a] = []; export * as a from 'm'").unwrap(),
        "Duplicate export of 'a'"
    );
}

#[test]
fn the_parts_of_a_dynamic_function_cannot_reach_into_each_other() {
    let accepts = |parameters: &str, body: &str| {
        let head = format!("function anonymous({parameters}\n");
        let goal = Goal::DynamicFunction { parameters_end: head.len() as u32 };
        with_tree(&format!("{head}) {{\n{body}\n}}"), goal, true, |_| ()).is_ok()
    };
    assert!(accepts("a = function (b) {} // c", "return a"));
    assert!(!accepts("/*", "*/) {"));
    assert!(!accepts("", "}; function other() {"));
}

#[test]
fn numbers_are_rounded_correctly() {
    let value = |text| {
        let literal = with_tree(text, Goal::Script, false, |tree| match tree.program {
            Program::Script { body, .. }
                if let StatementKind::Expression(literal) = body.statements[0].kind
                    && let ExpressionKind::Number(value) = literal.kind =>
            {
                value
            }
            _ => panic!("{text} is no number"),
        });
        literal.unwrap()
    };
    assert_eq!(
        ["1_000", "017", "019.5", "0b11", ".5e1", "1.e-1"].map(value),
        [1000.0, 15.0, 19.5, 3.0, 5.0, 0.1]
    );
    // A tie goes to the even neighbour, unless any later digit breaks it.
    assert_eq!(value("0x20000000000001000000"), 2f64.powi(77));
    assert_eq!(value("0x20000000000001000001"), 2f64.powi(77) + 2f64.powi(25));
}

#[test]
fn a_variable_is_captured_only_if_another_function_may_use_it() {
    for (text, expected) in [
        ("let a, b, c; (() => a); { let b; (() => b) } c", vec!["a"]),
        ("let a, b; (a => a); ({a} = {}); (({b}) => b)", vec![]),
        ("let a, b; (function () { a; var a; b })", vec!["b"]),
        ("let a, b; { (() => eval('')) }", vec!["b", "a"]),
    ] {
        for lazy in [false, true] {
            let captured = with_tree(text, Goal::Script, lazy, |tree| {
                let Program::Script { body, .. } = tree.program else {
                    panic!("the goal is a script")
                };
                let captured =
                    tree.scopes.variables(body.scope).filter(|variable| variable.captured);
                captured.map(|variable| tree.names.display(variable.name)).collect::<Vec<_>>()
            });
            assert_eq!(captured.unwrap(), expected, "{text}");
        }
    }
}
