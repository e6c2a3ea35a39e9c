//! An entry of the code cache gives back what the generator gave, or nothing.

use caroni_bytecode::cache::{Entry, Key, complete_entry, find_function};
use caroni_bytecode::*;

use crate::support::*;

const MODULE: &str = "import a, * as b from 'b' with { type: 'json' }; export * from 'c';
    export { d as e } from 'd'; export function f() { return () => a + 1n + f`x${b}` }";
/// Where the checksum is, after the magic, the version and the key.
const CHECKSUM: std::ops::Range<usize> = 28..36;

fn entry_of(text: &str, goal: Goal) -> (Source<'_>, Key, Vec<u8>) {
    let source = Source::Latin1(text.as_bytes());
    let bytes = complete_entry(source, goal, options(true), &|_| true).unwrap();
    (source, Key::new(source, goal, options(true)), bytes)
}

/// Calls `check` with what the table and the generator give for each lazy function.
fn for_each_lazy(
    (source, table): (Source<'_>, &[u8]),
    template: &FunctionTemplate,
    outer: &[&[u8]],
    check: &mut impl FnMut(Option<FunctionCode>, &FunctionCode),
) {
    let code = match &template.body {
        FunctionBody::Compiled(code) => (**code).clone(),
        FunctionBody::Lazy(lazy) => {
            let code = compile_lazy(source, lazy, outer, options(true)).unwrap();
            check(find_function(table, source, template.source.start, outer, options(true)), &code);
            code
        }
    };
    for (instruction, chain) in with_contexts(&code) {
        if let Instruction::CreateClosure { function } = instruction
            && let Constant::Function(inner) = &code.constants[function.0 as usize]
        {
            for_each_lazy((source, table), inner, &[&chain, outer].concat(), check);
        }
    }
}

#[test]
fn an_entry_has_all_that_was_compiled() {
    let scripts = SAMPLE.lines().map(|line| (line, Goal::Script));
    let mut functions = 0;
    for (text, goal) in scripts.chain([(MODULE, Goal::Module)]) {
        let (source, key, bytes) = entry_of(text, goal);
        let entry = Entry::read(&bytes, key, source, options(true)).unwrap();
        assert_eq!(entry.unit, compile_unit(source, goal, options(true)).unwrap());
        for_each_lazy((source, entry.table), &entry.unit.template, &[], &mut |cached, code| {
            assert_eq!(cached.as_ref(), Some(code), "{text}");
            functions += 1;
        });
    }
    assert!(functions > 20);
}

#[test]
fn an_entry_serves_only_its_own_text_goal_and_options() {
    let (source, _, bytes) = entry_of("1 + 1", Goal::Script);
    let other_keys = [
        Key::new(Source::Latin1(b"1 + 2"), Goal::Script, options(true)),
        Key::new(source, Goal::CommonJs, options(true)),
        Key::new(source, Goal::Script, options(false)),
        Key::new(source, Goal::Script, Options { natives: true, ..options(true) }),
    ];
    for key in other_keys {
        assert!(Entry::read(&bytes, key, source, options(true)).is_none());
    }
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    let scripts = SAMPLE.lines().map(|line| (line, Goal::Script));
    for (text, goal) in scripts.chain([(MODULE, Goal::Module)]) {
        let (source, key, mut bytes) = entry_of(text, goal);
        let is_refused = |bytes: &[u8]| Entry::read(bytes, key, source, options(true)).is_none();
        assert!((0..bytes.len()).all(|length| is_refused(&bytes[..length])));
        for bit in 0..8 * bytes.len() {
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(is_refused(&bytes), "bit {bit} of {text}");
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
    }
}

#[test]
fn damage_that_the_checksum_misses_does_not_upset_the_reader() {
    let mut random = fastrand::Rng::with_seed(0);
    let mut refused = 0;
    for text in SAMPLE.lines() {
        let (source, key, intact) = entry_of(text, Goal::Script);
        let unit = compile_unit(source, Goal::Script, options(true)).unwrap();
        for _ in 0..300 {
            let mut bytes = intact.clone();
            bytes[random.usize(CHECKSUM.end..intact.len())] = random.u8(..);
            let sum = xxhash_rust::xxh3::xxh3_64(&bytes[CHECKSUM.end..]);
            bytes[CHECKSUM].copy_from_slice(&sum.to_le_bytes());
            let Some(entry) = Entry::read(&bytes, key, source, options(true)) else {
                refused += 1;
                continue;
            };
            for_each_lazy(
                (source, entry.table),
                &unit.template,
                &[],
                &mut |cached, _| match cached {
                    Some(code) => assert_eq!(verify(&code), Ok(())),
                    None => refused += 1,
                },
            );
        }
    }
    assert!(refused > 1000);
}
