//! `await` in the Console, outside any function.

use caroni_runtime::*;

use super::evaluation;

/// Compiles the Console's input, and tells whether it had to become an async function for that.
///
/// A lone declaration is then made an assignment, which in sloppy code defines globals. Those among
/// other statements stay local.
pub(super) fn compile<'s>(cx: &mut Cx<'s>, input: &str) -> Result<(Local<'s, JsFunction>, bool)> {
    let plain = evaluation::compile(cx, input);
    let error = match cx.catch(plain)? {
        Ok(script) => return Ok((script, false)),
        Err(error) => error,
    };
    let bare = input.trim().trim_end_matches(';');
    let declared = ["const ", "let ", "var "].iter().find_map(|keyword| bare.strip_prefix(keyword));
    let bodies = [
        declared.map_or(format!("({bare}\n)"), |it| format!("void ({it}\n)")),
        format!("{{{input}\n}}"),
    ];
    for body in bodies.iter().filter(|_| input.contains("await")) {
        let wrapped = evaluation::compile(cx, &format!("(async () => {body})()"));
        if let Ok(script) = cx.catch(wrapped)? {
            return Ok((script, true));
        }
    }
    Err(cx.rethrow(error))
}
