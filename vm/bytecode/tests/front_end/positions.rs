//! The source positions of instructions.

use caroni_bytecode::*;

use crate::support::*;

#[test]
fn every_byte_of_an_instruction_has_its_position() {
    for (statement, opcode, from, subject) in [
        ("a.b.c(1)", Opcode::CallMethod, "c(1)", "a.b.c"),
        ("x = f(g)", Opcode::Call, "f(g)", "f"),
        ("a[0]()", Opcode::CallMethod, "()", "a[0]"),
        ("x = new a.B(1)", Opcode::Construct, "new a.B(1)", "a.B"),
        ("for (x of a.b);", Opcode::GetIterator, "a.b);", "a.b"),
        ("f().name", Opcode::GetNamed, "name", ""),
        ("a.b = 1", Opcode::SetNamed, "= 1", ""),
        ("x = { a: f() }", Opcode::CreateObject, "{ a: f() }", ""),
        ("x = [f()]", Opcode::CreateArray, "[f()]", ""),
        ("f(g(), () => 1)", Opcode::CreateClosure, "() => 1)", ""),
        ("f(); throw g()", Opcode::Throw, "throw g()", ""),
    ] {
        let template = script(statement, false).unwrap();
        let code = code(&template);
        let (start, _, end) =
            instructions(&code.bytecode).find(|(_, found, _)| found.opcode() == opcode).unwrap();
        for byte in start..end {
            let Position { offset, subject: range } = position_at(&code.positions, byte as u32);
            let found = (
                &statement[offset as usize..],
                &statement[range.start as usize..range.end as usize],
            );
            assert_eq!(found, (from, subject), "{statement}");
        }
    }
}
