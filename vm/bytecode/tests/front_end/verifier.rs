//! The verifier notices each kind of mistake.

use caroni_bytecode::*;

use crate::support::*;

#[test]
fn damaged_code_is_refused() {
    let template = function("function f(a) { if (a) try { let b = a.x } catch {} }");
    let problem = |damage: fn(&mut FunctionCode)| {
        let mut code = code(&template).clone();
        damage(&mut code);
        verify(&code).err().map(|error| error.problem)
    };
    assert_eq!(problem(|_| {}), None);
    assert_eq!(problem(|code| code.register_count -= 1), Some("a register is out of range"));
    assert_eq!(problem(|code| code.cache_count = 0), Some("a cache slot is out of range"));
    assert_eq!(
        problem(|code| code.constants[0] = Constant::Number(0.5)),
        Some("a constant is missing or of the wrong kind")
    );
    assert_eq!(
        problem(|code| code.bytecode[3] = 1),
        Some("a jump does not land on an instruction")
    );
    assert_eq!(
        problem(|code| code.handlers[0].start += 1),
        Some("a handler is not on instructions")
    );
    assert_eq!(
        problem(|code| code.bytecode.push(Opcode::LoadNull as u8)),
        Some("control runs off the end")
    );
}
