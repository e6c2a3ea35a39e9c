//! Helpers that compile and look into templates.

use std::collections::HashMap;

use caroni_bytecode::*;

/// A program with every kind of function, scope and jump.
pub const SAMPLE: &str = include_str!("sample.js");

/// Lets the front end use half of a test thread's stack.
pub fn options(lazy: bool) -> Options<'static> {
    let marker = 0u8;
    Options {
        lazy,
        natives: false,
        stack_limit: (&raw const marker).addr() - 1024 * 1024,
        meter: &caroni_bytecode::Unmetered,
    }
}

pub fn script(text: &str, lazy: bool) -> Result<FunctionTemplate, CompileError> {
    compile(Source::Latin1(text.as_bytes()), Goal::Script, &[], options(lazy))
}

pub fn code(template: &FunctionTemplate) -> &FunctionCode {
    match &template.body {
        FunctionBody::Compiled(code) => code,
        FunctionBody::Lazy(_) => panic!("the function is not compiled"),
    }
}

pub fn inner(template: &FunctionTemplate) -> Vec<&FunctionTemplate> {
    let functions = code(template).constants.iter().filter_map(|constant| match constant {
        Constant::Function(function) => Some(&**function),
        _ => None,
    });
    functions.collect()
}

/// The first function of a script.
pub fn function(text: &str) -> FunctionTemplate {
    inner(&script(text, false).unwrap())[0].clone()
}

/// The instructions, separated by semicolons, without their jump distances and cache slots.
pub fn listing(template: &FunctionTemplate) -> String {
    let lines =
        instructions(&code(template).bytecode).map(|(_, instruction, end)| {
            match instruction.jump_target(end) {
                Some(_) => format!("{:?}", instruction.opcode()),
                None => instruction.to_string().split(", #").next().unwrap().to_owned(),
            }
        });
    lines.collect::<Vec<_>>().join("; ")
}

/// Each instruction with the scopes of the contexts that the function has pushed there, innermost
/// first. Checks that every instruction can be reached, and that all ways to it agree.
pub fn with_contexts(code: &FunctionCode) -> Vec<(Instruction, Vec<&[u8]>)> {
    let mut at: HashMap<usize, Vec<&[u8]>> = HashMap::from([(0, Vec::new())]);
    let mut result = Vec::new();
    for (offset, instruction, end) in instructions(&code.bytecode) {
        let mut chain = at.get(&offset).expect("there is no dead code").clone();
        result.push((instruction, chain.clone()));
        let mut reach = |offset, chain: &Vec<_>| {
            assert_eq!(at.entry(offset).or_insert_with(|| Vec::clone(chain)), chain)
        };
        for handler in code.handlers.iter().filter(|handler| handler.start as usize == offset) {
            reach(handler.target as usize, &chain);
        }
        match instruction {
            Instruction::PushContext { scope }
                if let Constant::Scope(bytes) = &code.constants[scope.0 as usize] =>
            {
                chain.insert(0, &**bytes);
            }
            Instruction::PopContext {} => drop(chain.remove(0)),
            Instruction::Switch { count, .. } => {
                (1..=count as usize).for_each(|entry| reach(end + 5 * entry, &chain))
            }
            _ => {}
        }
        let next = instruction.falls_through().then_some(end);
        next.into_iter()
            .chain(instruction.jump_target(end))
            .for_each(|offset| reach(offset, &chain));
    }
    result
}

/// Compiles every lazy function in a template as the runtime would, and verifies all the code.
pub fn compile_all(text: &str, template: &mut FunctionTemplate, outer: &[&[u8]]) {
    let mut code = match &template.body {
        FunctionBody::Lazy(lazy) => {
            compile_lazy(Source::Latin1(text.as_bytes()), lazy, outer, options(true)).unwrap()
        }
        FunctionBody::Compiled(code) => (**code).clone(),
    };
    assert_eq!(verify(&code), Ok(()), "{text}");
    for (instruction, chain) in with_contexts(&code.clone()) {
        if let Instruction::CreateClosure { function } = instruction
            && let Constant::Function(inner) = &mut code.constants[function.0 as usize]
        {
            compile_all(text, inner, &[&chain, outer].concat());
        }
    }
    template.body = FunctionBody::Compiled(Box::new(code));
}

/// Checks that both ways to compile give the same code or the same error; tells whether it was code.
pub fn assert_lazy_equals_eager(text: &str) -> bool {
    let mut lazy = script(text, true);
    if let Ok(template) = &mut lazy {
        compile_all(text, template, &[]);
        let verifier = Untrusted::new(Source::Latin1(text.as_bytes()), options(true));
        assert_eq!(verifier.check_template(template, &[]), Ok(()), "{text}");
    }
    assert!(lazy == script(text, false), "lazy and eager compilation differ on:\n{text}");
    lazy.is_ok()
}
