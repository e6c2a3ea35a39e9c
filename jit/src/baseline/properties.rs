//! Named properties and globals.
//!
//! The code has each cache entry's handler built in, and reads the rest of the entry as it runs. So
//! it holds no shape, and goes on working when an entry is refilled with the same handler.

use caroni_bytecode::{CacheSlot, ConstantIndex, Register};
use caroni_heap::Header;
use caroni_runtime::*;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::{Emitter, Operand};
use crate::assembler::{Assembler, HIGH_HALF};
use crate::shorthands::Shorthands;

/// The entries of a site that `can_inline` accepts.
fn inlined_entries(site: &SiteView, can_inline: fn(Access) -> bool) -> Vec<EntryView> {
    let is_polymorphic = site.entry.handler.access() == Access::Polymorphic;
    let entries = if is_polymorphic { &site.overflow[..] } else { &[site.entry] };
    let is_inlined = |it: &EntryView| !it.handler.is_accessor() && can_inline(it.handler.access());
    entries.iter().copied().filter(is_inlined).collect()
}

fn inlined_loads(site: &SiteView) -> Vec<EntryView> {
    use Access::*;
    inlined_entries(site, |access| {
        matches!(access, InObject | OutOfLine | Table | StringTable | Missing)
            || matches!(access, ArrayLength | StringLength | FunctionPrototype)
    })
}

fn inlined_stores(site: &SiteView) -> Vec<EntryView> {
    use Access::*;
    inlined_entries(site, |access| matches!(access, InObject | OutOfLine | Table | AddInObject))
}

impl<'a> Emitter<'a, '_> {
    pub(super) fn site(&self, slot: CacheSlot) -> &'a SiteView {
        &self.job.sites[slot.0 as usize]
    }

    /// Checks that an entry has this shape, in 64 bits, and still its handler. Gives its address.
    pub(super) fn check_entry(&mut self, entry: &EntryView, shape_id: Value, exit: Block) -> Value {
        let address = self.address(entry.address);
        let expected = self.or(shape_id, u64::from(entry.handler.bits()) << 32);
        let actual = self.load(I64, address, 0);
        let matches = self.builder.ins().icmp(IntCC::Equal, expected, actual);
        self.guard(matches, exit);
        address
    }

    pub(super) fn check_validity(&mut self, entry: Value, exit: Block) {
        let cell = self.load(I64, entry, CacheArray::STRONG_OFFSET);
        let is_invalid = self.load(I8, cell, ValidityCell::IS_INVALID_OFFSET);
        self.exit_if(is_invalid, exit);
    }

    /// The table of an entry. The chain that a valid cell guards keeps it alive.
    fn valid_table(&mut self, entry: Value, exit: Block) -> Value {
        self.check_validity(entry, exit);
        self.load(I64, entry, CacheArray::WEAK_OFFSET)
    }

    /// The object, and the offset in it, of the value that an entry has matched.
    fn locate(
        &mut self,
        handler: Handler,
        entry: Value,
        object: Value,
        exit: Block,
    ) -> (Value, usize) {
        match handler.access() {
            Access::OutOfLine => {
                let mut array = self.first_store(object);
                if handler.is_behind_elements() {
                    let is_fast = self.has_kind_shape(array, Kind::Elements);
                    self.guard(is_fast, exit);
                    array = self.load(I64, array, Elements::LINK_OFFSET);
                }
                (array, PropertyArray::TAIL_OFFSET + handler.index() * 8)
            }
            Access::Table | Access::StringTable => {
                (self.valid_table(entry, exit), handler.index() * 8)
            }
            _ => (object, handler.index() * 8),
        }
    }

    /// Tries each entry in turn. `emit` goes on if its entry applies, and then this goes to `join`.
    fn try_entries(
        &mut self,
        entries: &[EntryView],
        exit: Block,
        mut emit: impl FnMut(&mut Self, &EntryView, Block) -> Option<Value>,
    ) -> Option<Value> {
        let (last, others) = entries.split_last()?;
        if others.is_empty() {
            return emit(self, last, exit);
        }
        let join = self.block();
        let mut has_result = false;
        for (index, entry) in entries.iter().enumerate() {
            let next = if index == others.len() { exit } else { self.block() };
            let result = emit(self, entry, next);
            has_result = result.is_some();
            self.builder.ins().jump(join, &Vec::from_iter(result.map(Into::into)));
            if next != exit {
                self.builder.switch_to_block(next);
            }
        }
        let result = has_result.then(|| self.builder.append_block_param(join, I64));
        self.builder.switch_to_block(join);
        result
    }

    pub(super) fn get_named(&mut self, object: Register, name: ConstantIndex, cache: CacheSlot) {
        let entries = inlined_loads(self.site(cache));
        let miss = move |emitter: &mut Self| {
            let [name, cache] =
                [name.0, cache.0].map(|operand| emitter.integer(I32, operand.into()));
            let arguments =
                [emitter.frame, emitter.load_register(object), emitter.start_offset(), name, cache];
            let result = emitter.call_runtime(abi::get_named as *const (), &arguments);
            emitter.checked(result)
        };
        let result = if entries.is_empty() {
            self.forget_copies();
            miss(self)
        } else {
            let receiver = self.get(object);
            self.either(|emitter, exit| emitter.load_by(&entries, receiver, exit), miss)
        };
        self.set_acc(Operand::Tagged(result));
    }

    /// A keyed load whose site has met no elements.
    pub(super) fn get_by_name(&mut self, object: Register, cache: CacheSlot) {
        let site = self.site(cache);
        let entries = site.named.as_deref().map(inlined_loads).unwrap_or_default();
        if entries.is_empty() {
            return self.always_slow();
        }
        let receiver = self.get(object);
        self.with_slow_path(|emitter, slow| {
            emitter.check_name(site, emitter.acc, slow);
            emitter.load_by(&entries, receiver, slow)
        });
    }

    /// A keyed assignment or definition whose site has met no elements.
    pub(super) fn set_by_name(&mut self, object: Register, key: Register, cache: CacheSlot) {
        let site = self.site(cache);
        let entries = site.named.as_deref().map(inlined_stores).unwrap_or_default();
        if entries.is_empty() {
            return self.always_slow();
        }
        let (receiver, key) = (self.get(object), self.get(key));
        self.effect_with_slow_path(|emitter, slow| {
            emitter.check_name(site, key, slow);
            emitter.store_by(&entries, receiver, slow);
        });
    }

    fn check_name(&mut self, site: &SiteView, key: Operand, exit: Block) {
        let name = self.load_absolute(I64, site.entry.address + CacheArray::WEAK_OFFSET);
        let key = self.boxed(key);
        let matches = self.builder.ins().icmp(IntCC::Equal, key, name);
        self.guard(matches, exit);
    }

    fn load_by(&mut self, entries: &[EntryView], receiver: Operand, exit: Block) -> Value {
        let object = self.pointer(receiver, exit);
        let shape_id = self.shape_id(object);
        let load = |emitter: &mut Self, entry: &EntryView, next| {
            Some(emitter.load_entry(entry, object, shape_id, next, exit))
        };
        self.try_entries(entries, exit, load).expect("there is an entry")
    }

    fn load_entry(
        &mut self,
        view: &EntryView,
        object: Value,
        shape_id: Value,
        next: Block,
        exit: Block,
    ) -> Value {
        let (handler, access) = (view.handler, view.handler.access());
        if let Access::ArrayLength | Access::StringLength | Access::StringTable = access {
            let kind = self.kind_of(object);
            let (condition, bound) = if access == Access::ArrayLength {
                (IntCC::Equal, Kind::JsArray)
            } else {
                (IntCC::UnsignedLessThan, Kind::Symbol)
            };
            self.guard_compare(condition, kind, bound as i64, next);
        }
        let entry = match access {
            Access::ArrayLength | Access::StringLength => {
                let length = self.load(
                    I32,
                    object,
                    if access == Access::ArrayLength { JsArray::LENGTH_OFFSET } else { HIGH_HALF },
                );
                self.guard_compare(IntCC::SignedGreaterThanOrEqual, length, 0, exit);
                return self.boxed(Operand::Integer(length));
            }
            Access::StringTable => {
                let no_shape = self.integer(I64, 0);
                self.check_entry(view, no_shape, next)
            }
            _ => self.check_entry(view, shape_id, next),
        };
        match access {
            Access::Missing => {
                self.check_validity(entry, exit);
                self.word(Word::UNDEFINED)
            }
            Access::FunctionPrototype => self.function_prototype(object, exit),
            _ => {
                let (holder, offset) = self.locate(handler, entry, object, exit);
                self.load(I64, holder, offset)
            }
        }
    }

    /// An assignment to `name` or, without that, a definition.
    pub(super) fn set_named(
        &mut self,
        object: Register,
        name: Option<ConstantIndex>,
        cache: CacheSlot,
    ) {
        let entries = inlined_stores(self.site(cache));
        let miss = move |emitter: &mut Self, value: Operand| {
            let Some(name) = name else { return emitter.execute(value) };
            let operands =
                emitter.integer(I64, (u64::from(cache.0) << 32 | u64::from(name.0)) as i64);
            let arguments = [
                emitter.frame,
                emitter.boxed(value),
                emitter.start_offset(),
                emitter.load_register(object),
                operands,
            ];
            let result = emitter.call_runtime(abi::set_named as *const (), &arguments);
            emitter.checked(result)
        };
        if entries.is_empty() {
            self.forget_copies();
            self.acc = Operand::Tagged(miss(self, self.acc));
            return;
        }
        let receiver = self.get(object);
        self.effect_with(|emitter, exit| emitter.store_by(&entries, receiver, exit), miss);
    }

    fn store_by(&mut self, entries: &[EntryView], receiver: Operand, exit: Block) {
        let object = self.pointer(receiver, exit);
        let shape_id = self.shape_id(object);
        self.try_entries(entries, exit, |emitter, view, next| {
            let entry = emitter.check_entry(view, shape_id, next);
            if view.handler.access() == Access::AddInObject {
                emitter.take_next_shape(entry, object, exit);
            }
            let (holder, offset) = emitter.locate(view.handler, entry, object, exit);
            emitter.store_with_barrier(holder, holder, offset, emitter.acc);
            None
        });
    }

    /// The header of an old object is changed by the heap, since the marker may be reading it.
    fn take_next_shape(&mut self, entry: Value, object: Value, exit: Block) {
        self.check_validity(entry, exit);
        let shape = self.load(I64, entry, CacheArray::WEAK_OFFSET);
        self.guard_occupied(shape, exit);
        let (old, join) = (self.cold_block(), self.block());
        let is_old = self.is_old(object);
        self.exit_if(is_old, old);
        let (header, id) = (self.load(I64, object, 0), self.compress(shape));
        let kept = self.and(header, !u64::from(Header::SHAPE_ID_MASK));
        let header = self.builder.ins().bor(kept, id);
        self.store(header, object, 0);
        self.builder.ins().jump(join, &[]);
        self.defer(old, move |emitter| {
            emitter.notify_runtime(abi::set_shape as *const (), &[object, shape]);
            emitter.builder.ins().jump(join, &[]);
        });
        self.builder.switch_to_block(join);
    }

    /// The table of a global's entry, and the address of its value. An entry that was once filled
    /// stays so, but its index changes when the table is rebuilt.
    fn locate_global(&mut self, view: EntryView, exit: Block) -> (Value, Value) {
        let entry = self.address(view.address);
        let table = self.valid_table(entry, exit);
        let handler = self.load(I32, entry, HIGH_HALF);
        let index = self.shift_right(handler, Handler::INDEX_SHIFT);
        let index = self.widen(index);
        (table, self.indexed(table, index))
    }

    pub(super) fn load_global(&mut self, cache: CacheSlot) {
        let entry = self.site(cache).entry;
        if entry.handler.access() != Access::Table {
            return self.always_slow();
        }
        self.with_slow_path(|emitter, slow| {
            let (_, slot) = emitter.locate_global(entry, slow);
            emitter.load(I64, slot, 0)
        });
    }

    pub(super) fn store_global(&mut self, cache: CacheSlot) {
        let entry = self.site(cache).entry;
        if entry.handler.access() != Access::Table {
            return self.always_slow();
        }
        self.effect_with_slow_path(|emitter, slow| {
            let (table, slot) = emitter.locate_global(entry, slow);
            emitter.store_with_barrier(table, slot, 0, emitter.acc);
        });
    }
}
