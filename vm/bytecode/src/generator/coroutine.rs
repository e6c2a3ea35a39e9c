//! Generators and async functions: `await`, `yield` and `yield*`.

use caroni_syntax::ast::Expr;

use super::Generator;
use super::assembler::Is;
use super::control::Exit;
use super::emit::{Value, single};
use super::iteration::IteratorRecord;
use crate::Instruction::*;
use crate::{Constant, ErrorKind, FunctionKind, Hint, Intrinsic, Register, ResumeMode};

// `Next` is the only falsy mode, and the other two index a jump table.
const _: () = assert!(
    ResumeMode::Next as i32 == 0 && ResumeMode::Return as i32 == ResumeMode::Throw as i32 + 1
);

impl<'a> Generator<'a> {
    /// Leaves the coroutine in the accumulator too.
    pub(super) fn create_coroutine(&mut self) {
        self.intrinsic(Intrinsic::CreateCoroutine, &[]);
        self.frame.coroutine = Some(self.spill());
    }

    fn coroutine(&self) -> Register {
        self.frame.coroutine.expect("the parser allows suspension only in a coroutine")
    }

    fn is_async_generator(&self) -> bool {
        self.frame.kind == FunctionKind::AsyncGenerator
    }

    /// Calls an intrinsic with the coroutine and the accumulator.
    fn tell_coroutine(&mut self, intrinsic: Intrinsic) {
        self.intrinsic(intrinsic, &[Value::In(self.coroutine()), Value::Accumulator]);
    }

    pub(super) fn suspend(&mut self, mode: Register) {
        // The list is filled in when the function is complete.
        let live = self.frame.constant(Constant::Registers(Vec::new()));
        self.emit(Suspend { coroutine: self.coroutine(), mode, live });
    }

    /// Runs `body`, which ends in a return, and settles the promise or request with its outcome.
    pub(super) fn settling(&mut self, body: impl FnOnce(&mut Self)) {
        let (resolve, reject) = if self.is_async_generator() {
            (Intrinsic::AsyncGeneratorResolve, Intrinsic::AsyncGeneratorReject)
        } else {
            (Intrinsic::AsyncFunctionResolve, Intrinsic::AsyncFunctionReject)
        };
        let region = self.protect(None, body);
        for &(_, label) in &region.exits {
            self.bind(label);
            self.tell_coroutine(resolve);
            self.emit(Return {});
        }
        self.handle(&region);
        self.tell_coroutine(reject);
        self.emit(Return {});
    }

    /// Returns the generator object, and runs `body` when that is first resumed.
    pub(super) fn generator_body(&mut self, body: impl FnOnce(&mut Self)) {
        self.create_coroutine();
        let resumed = |g: &mut Self| {
            g.suspend_for_request();
            body(g);
        };
        if self.is_async_generator() { self.settling(resumed) } else { resumed(self) }
    }

    /// Awaits the accumulator.
    pub(super) fn await_value(&mut self) {
        self.scoped(|g| {
            g.tell_coroutine(Intrinsic::Await);
            let mode = g.register();
            g.suspend(mode);
            let sent = g.spill();
            g.load(mode);
            g.when(Is::Truthy, |g| {
                g.load(sent);
                g.emit(Throw {});
            });
            g.load(sent);
        });
    }

    /// Suspends a generator, and carries out the `next`, `throw` or `return` that resumes it.
    fn suspend_for_request(&mut self) {
        self.scoped(|g| {
            let mode = g.register();
            g.suspend(mode);
            let sent = g.spill();
            g.load(mode);
            g.when(Is::Truthy, |g| {
                g.test_mode(mode, ResumeMode::Throw);
                g.when(Is::Truthy, |g| {
                    g.load(sent);
                    g.emit(Throw {});
                });
                g.load(sent);
                g.return_on_request();
            });
            g.load(sent);
        });
    }

    fn test_mode(&mut self, mode: Register, expected: ResumeMode) {
        self.emit(LoadSmi { value: expected as i32 });
        self.emit(StrictEqual { hint: Hint::default(), lhs: mode });
    }

    fn return_on_request(&mut self) {
        if self.is_async_generator() {
            self.await_value();
        }
        self.exit(Exit::Return);
    }

    /// Yields the accumulator.
    pub(super) fn yield_value(&mut self) {
        if self.is_async_generator() {
            self.await_value();
            self.tell_coroutine(Intrinsic::AsyncGeneratorYield);
        } else {
            self.scoped(|g| {
                let value = g.spill();
                g.intrinsic(Intrinsic::Yield, &[Value::In(g.coroutine())]);
                g.load(value);
            });
        }
        self.suspend_for_request();
    }

    /// `yield*`: passes each request on to the iterator, and each of its results back.
    pub(super) fn yield_all(&mut self, iterable: Expr<'a>) {
        self.value(iterable);
        let record = self.get_iterator(iterable.span, self.is_async_generator());
        let mode = self.register_with(Value::Smi(ResumeMode::Next as i32));
        let sent = self.register_with(Value::Undefined);
        let done = self.label();

        let header = self.frame.code.loop_header();
        self.forward_request(record, mode, sent);
        let result = self.check_iterator_result(record);
        self.jump_if(Is::Truthy, done);
        if record.is_async {
            self.get_literal(result, "value");
            self.tell_coroutine(Intrinsic::AsyncGeneratorYield);
        } else {
            self.load(result);
        }
        self.suspend(mode);
        self.store(sent);
        if record.is_async {
            self.await_returned_value(mode, sent);
        }
        self.frame.code.loop_back(header);

        self.bind(done);
        self.get_literal(result, "value");
        self.store(sent);
        self.test_mode(mode, ResumeMode::Return);
        self.when(Is::Truthy, |g| {
            g.load(sent);
            g.exit(Exit::Return);
        });
        self.load(sent);
    }

    /// Calls the iterator's method for `mode`.
    fn forward_request(&mut self, record: IteratorRecord, mode: Register, sent: Register) {
        let [on_throw, on_return, call] = std::array::from_fn(|_| self.label());
        self.load(mode);
        self.frame.code.switch(ResumeMode::Throw as i32, &[on_throw, on_return]);
        self.load(record.next());
        self.jump(call);

        self.bind(on_throw);
        self.get_literal(record.iterator, "throw");
        self.jump_unless(Is::Nullish, call);
        self.close_iterator(record);
        self.throw_error(ErrorKind::Type, "The iterator does not provide a 'throw' method");

        self.bind(on_return);
        self.get_literal(record.iterator, "return");
        self.jump_unless(Is::Nullish, call);
        self.load(sent);
        self.return_on_request();

        self.bind(call);
        self.call_on(record.iterator, single(sent));
    }

    /// AsyncGeneratorUnwrapYieldResumption: a `return` whose value rejects becomes a `throw`.
    fn await_returned_value(&mut self, mode: Register, sent: Register) {
        self.test_mode(mode, ResumeMode::Return);
        self.when(Is::Truthy, |g| {
            g.load(sent);
            g.tell_coroutine(Intrinsic::Await);
            g.suspend(mode);
            g.store(sent);
            g.load(mode);
            g.unless(Is::Truthy, |g| g.set(mode, Value::Smi(ResumeMode::Return as i32)));
        });
    }
}
