//! What baseline code counts and records for the optimizer.

use caroni_bytecode::CacheSlot;
use caroni_runtime::{CacheArray, CallFeedback, Code, JsFunction, abi};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Emitter;
use crate::assembler::Assembler;
use crate::shorthands::Shorthands;

/// A call or a turn of a loop is taken to run no more bytecode than this, since large ones branch.
const MAX_HEAT_PER_RUN: u32 = 300;

const _: () = assert!(Code::HEAT_OFFSET == Code::INVOCATIONS_OFFSET + size_of::<u32>());

impl Emitter<'_, '_> {
    /// Takes from the heat for a run through `bytes` of bytecode, counts `calls`, and leaves if the
    /// function is hot.
    pub(super) fn warm_up(&mut self, bytes: u32, calls: u32, hot: Block) {
        if !self.job.is_profiled {
            return;
        }
        let address = self.address(self.job.code + Code::INVOCATIONS_OFFSET);
        let before = self.load(I64, address, 0);
        let after = self
            .add(before, i64::from(calls) - (i64::from(bytes.min(MAX_HEAT_PER_RUN)) << u32::BITS));
        self.store(after, address, 0);
        self.guard_compare(IntCC::SignedGreaterThanOrEqual, after, 0, hot);
    }

    /// Does what `Site::note_call` does, for a callable `target`.
    pub(super) fn note_call(&mut self, target: Value, cache: CacheSlot) {
        if !self.job.is_profiled {
            return;
        }
        let view = self.site(cache).entry;
        let entry = self.address(view.address);
        if view.calls != CallFeedback::Many {
            let (other, covered) = (self.cold_block(), self.block());
            let known = self.load(I64, entry, CacheArray::WEAK_OFFSET);
            let is_by_info = view.calls == CallFeedback::Closures;
            let actual =
                if is_by_info { self.load(I64, target, JsFunction::SHARED_OFFSET) } else { target };
            let is_known = self.ins().icmp(IntCC::Equal, known, actual);
            self.ins().brif(is_known, covered, &[], other, &[]);
            self.defer(other, move |emitter| {
                let arguments = [emitter.frame, emitter.integer(I32, cache.0.into()), target];
                emitter.notify_runtime(abi::note_target as *const (), &arguments);
                emitter.ins().jump(covered, &[]);
            });
            self.builder.switch_to_block(covered);
        }
        let count = self.load(I32, entry, CacheArray::STRONG_OFFSET);
        let count = self.add(count, 1);
        self.store(count, entry, CacheArray::STRONG_OFFSET);
    }
}
