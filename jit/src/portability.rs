//! Compiles for processors other than this one, to show that no tier assumes x86-64.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use caroni_runtime::optimized::{Broker, Placement, Settings, Timing};
use caroni_runtime::*;
use cranelift_codegen::isa;

use crate::backend::{Backend, Scratch};
use crate::{optimizer, pattern};

/// Its types change, so that both tiers emit their fast paths as well as their general ones.
const PROGRAM: &str = r"
    class Point { constructor(x, y) { this.x = x; this.y = y; } get sum() { return this.x + this.y; } }
    const arrays = [Int8Array, Uint16Array, Uint32Array, Float32Array, Uint8ClampedArray].map((it) => new it(4));
    function numbers(a, b) {
        return [a + b, a - b, a * b, a / b, a % b, a % 7, (a / 3) | 0, a >>> b, a << b, -a, a ** b, a < b, a == b, a === b,
            Math.floor(a), Math.round(a), Math.min(a, b), Math.sqrt(a), Math.fround(a), Math.clz32(a), Math.sin(a)];
    }
    function objects(a, object, typed) {
        const list = [a, object];
        list.push(new Point(a, 1).sum, () => a, object.x, `${a}`.charCodeAt(0), 'text'[a & 3], object instanceof Point);
        object.y = typed[a & 3] = typed[1] + list.pop();
        switch (a) { case 1: case 2: case 3: case 4: list.length = 1; }
        try { for (const item of list.map((it) => it)) if (item === 2) throw item; } catch { return arguments.length; }
    }
    for (let turn = 0; turn < 40; turn++) {
        numbers(turn < 20 ? turn * 6 + 6 : turn / 3, 2);
        objects(turn, turn < 20 ? new Point(1, 2) : { ['k' + turn]: 1, x: 2 }, arrays[turn >> 3]);
        %OptimizeFunctionOnNextCall(numbers);
        %OptimizeFunctionOnNextCall(objects);
    }
    for (const text of ['ab 12', 'αβ 12']) /\b(?:(a|b)+?|[^a]*)\s(?=\d{2}$)/u.test(text);
";

/// For each compilation, the tier and whether Cranelift made code of it.
type Outcomes = Arc<Mutex<Vec<(&'static str, bool)>>>;

/// Runs this processor's code, and compiles everything for another too.
struct Twin {
    native: Box<dyn Compiler>,
    foreign: Arc<Backend>,
    outcomes: Outcomes,
}

struct Drafts([Box<dyn Draft>; 2], Outcomes);

impl Draft for Drafts {
    fn finish(self: Box<Self>, placement: &Placement) -> Option<Box<dyn Output>> {
        let [native, foreign] = self.0.map(|draft| draft.finish(placement));
        self.1.lock().unwrap().push(("optimizer", foreign.is_some()));
        native
    }
}

// SAFETY: only the native compiler's code is handed on.
unsafe impl Compiler for Twin {
    fn compile(&self, job: Job) -> Option<Box<dyn Output>> {
        let foreign = self.foreign.compile(&job, &mut Scratch::default());
        self.outcomes.lock().unwrap().push(("baseline", foreign.is_some()));
        self.native.compile(job)
    }

    fn draft(&self, broker: &Broker<'_>) -> Option<Box<dyn Draft>> {
        let drafts = [self.native.draft(broker)?, optimizer::draft(&self.foreign, broker).unwrap()];
        Some(Box::new(Drafts(drafts, self.outcomes.clone())))
    }

    fn compile_pattern(&self, job: PatternJob) {
        let job = PatternJob { allowance: usize::MAX, ..job };
        let foreign = pattern::compile(&self.foreign, &job, &mut Scratch::default());
        self.outcomes.lock().unwrap().push(("pattern", foreign.is_some()));
    }

    fn submit(&self, _: Job, _: Arc<AtomicUsize>, _: Arc<Interrupts>) {}

    fn submit_draft(&self, _: Box<dyn Draft>, _: Placement, _: Arc<Interrupts>) {}

    fn take_finished(&self) -> Option<(u64, Option<Box<dyn Output>>)> {
        None
    }
}

fn compiles_for(triple: &str) {
    let (foreign, outcomes) = (
        Arc::new(Backend::new(isa::lookup_by_name(triple).unwrap()).unwrap()),
        Outcomes::default(),
    );
    for timing in [Timing::WhenHot, Timing::Always] {
        let twin = Twin {
            native: crate::compiler().unwrap(),
            foreign: foreign.clone(),
            outcomes: outcomes.clone(),
        };
        let options = Options {
            compiler: Some(Box::new(twin)),
            always_compile: true,
            optimizer: Settings { timing, stress: None },
            natives: true,
            ..Options::default()
        };
        let mut isolate = Isolate::new(&caroni_builtins::LIBRARY, options).unwrap();
        let outcome = isolate.enter(|cx| {
            let source = cx.new_string(PROGRAM)?;
            cx.eval(source.upcast(), SourceGoal::Script).map(drop)
        });
        assert!(outcome.is_ok());
    }
    let mut outcomes = outcomes.lock().unwrap().clone();
    outcomes.sort_unstable();
    outcomes.dedup();
    assert_eq!(outcomes, [("baseline", true), ("optimizer", true), ("pattern", true)]);
}

#[test]
fn every_tier_compiles_for_aarch64() {
    compiles_for("aarch64-unknown-linux-gnu");
}

#[test]
fn every_tier_compiles_for_riscv64() {
    compiles_for("riscv64gc-unknown-linux-gnu");
}
