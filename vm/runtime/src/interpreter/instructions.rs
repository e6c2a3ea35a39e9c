//! The general path of every instruction that is no jump or move.

use caroni_bytecode::{
    CacheSlot, ConstantIndex, ErrorKind, Hint, Instruction, Register, RegisterList,
};
use caroni_heap::Space;

use crate::*;

/// The running function, as an instruction sees it.
#[derive(Clone, Copy)]
pub(super) struct Running<'s> {
    isolate: &'s Isolate,
    frame: Frame,
    /// Where the registers are. Optimized code has them in a window of its frame.
    registers: Frame,
    /// Pinned, and kept alive by the frame.
    pub(super) code: Raw<'s, Code>,
    /// The offset of the instruction.
    pub(super) start: u32,
    pub(super) acc: Local<'s>,
}

/// Runs the instruction at `start`: see [`abi::execute`].
///
/// # Safety
/// The frame is started and the top one, `accumulator` is current, and no `Raw` is in use.
#[inline(never)]
pub(crate) unsafe fn execute<const IS_COMPILED: bool>(
    isolate: &Isolate,
    frame: Frame,
    accumulator: Word,
    start: u32,
) -> Word {
    // SAFETY: the caller's contract.
    let (mut cx, running, instruction) = unsafe {
        let (cx, code) = (Cx::open(isolate), frame.code(isolate));
        let (instruction, end) = code.trusted_instruction_at(start);
        (*frame.0).offset = end;
        isolate.stack.top.set(frame);
        let acc = cx.root_word(accumulator);
        (cx, Running { isolate, frame, registers: frame, code, start, acc }, instruction)
    };
    if IS_COMPILED
        && running.code.awaits_recompilation()
        && cx.note_slow_path(cx.root(running.code), 1).is_err()
    {
        return Word::EXCEPTION;
    }
    running.run(&mut cx, instruction).map_or(Word::EXCEPTION, Handle::word)
}

/// An instruction of an optimized function, whose registers are at an offset in the frame.
#[derive(Clone, Copy)]
pub(crate) struct Window<'h> {
    pub(crate) code: Raw<'h, Code>,
    pub(crate) start: u32,
    pub(crate) instruction: &'h Instruction,
    pub(crate) first_slot: u32,
}

impl Window<'_> {
    /// # Safety
    /// As for [`execute`]. The registers that the instruction reads are in the window, and are roots.
    #[inline(always)]
    pub(crate) unsafe fn execute(self, frame: Frame, accumulator: Word) -> Word {
        let (isolate, Self { code, start, .. }) = (self.code.isolate, self);
        let registers =
            Frame(frame.0.wrapping_byte_add(self.first_slot as usize * size_of::<Word>()));
        // SAFETY: the caller's contract.
        unsafe {
            let get = |register| Raw::<Value>::from_word(isolate, registers.get(register));
            let (acc, key) =
                (Raw::from_word(isolate, accumulator), |name| code.constant(name).cast_unchecked());
            let cached = match *self.instruction {
                Instruction::GetNamed { object, name, cache } => {
                    get(object).load_cached(code.site(cache), key(name))
                }
                Instruction::GetKeyed { object, cache } => {
                    get(object).load_keyed_quickly(code.site(cache), acc)
                }
                Instruction::SetNamed { object, name, cache } => {
                    get(object).store_cached(code.site(cache), key(name), acc, false).map(|()| acc)
                }
                Instruction::SetKeyed { object, key, cache } => get(object)
                    .store_keyed_quickly(code.site(cache), get(key), acc, false)
                    .map(|()| acc),
                _ => None,
            };
            if let Some(value) = cached {
                return value.word();
            }
            let cx = &mut Cx::open(isolate);
            let running =
                Running { isolate, frame, registers, code, start, acc: cx.root_word(accumulator) };
            running.run(cx, *self.instruction).map_or(Word::EXCEPTION, Handle::word)
        }
    }
}

impl<'s> Running<'s> {
    #[inline(always)]
    pub(super) fn get(self, register: Register) -> Local<'s> {
        // SAFETY: the operand is from the frame's bytecode, and a register always holds a value.
        unsafe { self.registers.local(self.isolate, register) }
    }

    /// Writes a register. No handle to it is used afterwards as anything but a value.
    #[inline(always)]
    fn set(self, register: Register, value: impl Is<Value>) {
        // SAFETY: the operand is from the frame's bytecode.
        unsafe { self.registers.set(register, value.to_word()) }
    }

    /// Their callee is the function that the instruction is of, which may be inlined in the frame's.
    #[inline(always)]
    pub(super) fn list(self, list: RegisterList) -> Args<'s> {
        // SAFETY: the operand is from the frame's bytecode. Of the fixed registers only intrinsics
        // ask for one, the callee, and their windows have it.
        unsafe {
            Args::new(self.isolate, self.registers, self.registers.register(list.first), list.count)
        }
    }

    pub(super) fn actual_arguments(self) -> Args<'s> {
        // SAFETY: the frame is on the stack.
        unsafe { Args::of_frame(self.isolate, self.frame) }
    }

    #[inline(always)]
    pub(super) fn constant<T: Type>(self, cx: &Cx<'s>, index: ConstantIndex) -> Local<'s, T> {
        cx.root(self.code.constant(index).expect())
    }

    #[inline(always)]
    fn key(self, cx: &Cx<'s>, name: ConstantIndex) -> Key<'s> {
        // SAFETY: a constant string is interned, and a name is no array index.
        unsafe { self.constant::<FlatString>(cx, name).cast_unchecked() }
    }

    #[inline(always)]
    pub(super) fn site(self, slot: CacheSlot) -> Option<Site<'s>> {
        self.code.site(slot)
    }

    pub(super) fn is_strict(self) -> bool {
        self.code.info().is_strict()
    }

    fn assignment(self, addition: Addition) -> StoreKind {
        StoreKind::Assign { strict: self.is_strict(), addition }
    }

    fn context<'h>(self, cx: &'h Cx<'s>, depth: u32) -> Raw<'h, Context> {
        let innermost = cx.raw(self.get(Register::CONTEXT)).expect::<Context>();
        (0..depth).fold(innermost, |context, _| {
            context.previous().expect("the context is nested").expect()
        })
    }

    fn cell(self, cx: &Cx<'s>, depth: u32, index: u32) -> Local<'s, ValueCell> {
        cx.root(self.context(cx, depth).at(index as usize).expect())
    }

    /// Stores to a context slot that may have been a constant so far.
    fn store_slot(self, cx: &mut Cx<'s>, depth: u32, index: u32) -> Result<()> {
        let raw = self.context(cx, depth);
        let is_first = is_initialization(raw.slot(index as usize).word(), self.acc.word());
        let (may_stay, context) =
            (is_first && !raw.scope_shape().slot_changes(index), cx.root(raw));
        if !may_stay {
            cx.note_changing_slot(context, index)?;
            self.add_hint(Hint::PLAIN.0);
        }
        context.set_at(index as usize, self.acc);
        Ok(())
    }

    /// Notes whether an iterator is one that optimized code steps by itself.
    fn note_iterator(self, iterator: Raw<'_>) {
        let array = iterator
            .cast::<JsArrayIterator>()
            .filter(|it| !it.yields_keys())
            .and_then(|it| it.iterated());
        let is_plain = array.is_some_and(|it| it.is::<JsArray>() && it.elements_kind().is_fast());
        self.add_hint(if is_plain { Hint::PLAIN.0 } else { Hint::OTHER.0 });
    }

    #[inline(always)]
    fn run(self, cx: &mut Cx<'s>, instruction: Instruction) -> Result<Local<'s>> {
        use Instruction::*;
        let acc = self.acc;
        let keep = |()| acc;
        match instruction {
            PushContext { scope } => {
                let shape = self.constant::<Shape>(cx, scope);
                self.enter_context(cx, shape, self.get(Register::CONTEXT)).map(|_| acc)
            }
            StoreContextSlot { depth, index, .. } => self.store_slot(cx, depth, index).map(keep),
            CloneContext { scope } => {
                let original = cx.root(self.get(Register::CONTEXT).expect::<Context>());
                let shape = self.constant::<Shape>(cx, scope);
                let copy =
                    self.enter_context(cx, shape, original.previous(cx).unwrap_or(cx.undefined()))?;
                copy.copy_slots(0, original, 0, original.slot_count());
                Ok(acc)
            }
            LoadCellSlot { depth, index } => {
                Ok(self.cell(cx, depth, index).value(cx).unwrap_or_else(|| cx.hole()))
            }
            StoreCellSlot { depth, index } => {
                self.cell(cx, depth, index).set_value(acc);
                Ok(acc)
            }
            LoadGlobal { name, cache } => cx
                .load_global(self.site(cache), self.key(cx, name))?
                .ok_or_else(|| cx.not_defined(self.key(cx, name))),
            LoadGlobalForTypeof { name, cache } => {
                Ok(cx.load_global(self.site(cache), self.key(cx, name))?.unwrap_or(cx.undefined()))
            }
            StoreGlobal { name, cache } => cx
                .store_global(self.site(cache), self.key(cx, name), acc, self.is_strict())
                .map(keep),
            ThrowIfHole { name } => Err(cx.uninitialized(self.key(cx, name))),

            GetNamed { object, name, cache } => {
                cx.load_named(self.site(cache), self.get(object), self.key(cx, name))
            }
            GetKeyed { object, cache } => cx.load_keyed(self.site(cache), self.get(object), acc),
            SetNamed { object, name, cache } => cx
                .store_named(
                    self.site(cache),
                    self.get(object),
                    self.key(cx, name),
                    acc,
                    self.assignment(Addition::Named),
                )
                .map(keep),
            SetKeyed { object, key, cache } => cx
                .store_keyed(
                    self.site(cache),
                    self.get(object),
                    self.get(key),
                    acc,
                    self.assignment(Addition::Keyed),
                )
                .map(keep),
            DefineNamed { object, name, cache } => cx
                .store_named(
                    self.site(cache),
                    self.get(object),
                    self.key(cx, name),
                    acc,
                    StoreKind::Define,
                )
                .map(keep),
            DefineKeyed { object, key, cache } => cx
                .store_keyed(
                    self.site(cache),
                    self.get(object),
                    self.get(key),
                    acc,
                    StoreKind::Define,
                )
                .map(keep),
            Delete { object } => {
                let object = cx.to_object(self.get(object))?;
                let deleted = if self.is_strict() {
                    cx.delete_or_throw(object, acc).map(|()| true)
                } else {
                    cx.delete(object, acc)
                };
                deleted.map(|deleted| cx.value(deleted))
            }

            CallMethod { callee, .. } | Call { callee, .. } => {
                Err(self.misused(cx, self.get(callee), "is not a function"))
            }
            Construct { callee, .. } if !self.get(callee).is_constructor() => {
                Err(self.misused(cx, self.get(callee), "is not a constructor"))
            }
            Construct { callee, new_target, cache, .. } => cx.receiver_for_construction(
                self.get(callee).expect(),
                self.get(new_target).expect(),
                self.site(cache),
            ),
            CallIntrinsic { intrinsic, arguments } => {
                self.intrinsic(cx, intrinsic, self.list(arguments))
            }
            Throw {} => Err(cx.throw(acc)),
            Rethrow {} => Err(cx.rethrow(acc)),
            ThrowError { kind, message } => {
                let error_type = match kind {
                    ErrorKind::Type => ErrorType::Type,
                    ErrorKind::Reference => ErrorType::Reference,
                    ErrorKind::Syntax => ErrorType::Syntax,
                };
                Err(cx.throw_error(error_type, &self.constant::<JsString>(cx, message)))
            }
            CoerceThis {} => {
                let this = self.get(Register::THIS);
                self.set(
                    Register::THIS,
                    if this.is_nullish() { cx.global_object() } else { cx.to_object(this)? },
                );
                Ok(acc)
            }
            RequireNewTarget {} => {
                let name = self.code.info().name().to_string();
                Err(match name.as_str() {
                    "" => cx.type_error("Class constructors cannot be invoked without 'new'"),
                    _ => cx.type_error(format_args!(
                        "Class constructor {name} cannot be invoked without 'new'"
                    )),
                })
            }

            CreateClosure { function } => cx
                .close_over(self.constant(cx, function), self.get(Register::CONTEXT))
                .map(Handle::upcast),
            CreateObject { keys, values, site } => {
                cx.object_literal(self.site(site), self.constant(cx, keys), self.list(values))
            }
            CreateArray { values, site } => cx.array_literal(self.site(site), self.list(values)),
            CreateArrayFromConstant { elements, site } => {
                cx.array_literal(self.site(site), self.constant::<FixedArray>(cx, elements))
            }
            AppendElement { array } => self.get(array).expect::<JsArray>().push(cx, acc).map(keep),
            CreateRegExp { pattern, flags } => (self.isolate.library.create_regexp)(
                cx,
                self.constant(cx, pattern),
                self.constant(cx, flags),
            )
            .map(Handle::upcast),
            CreateArguments { sloppy } => {
                let args = self.actual_arguments();
                cx.new_arguments(args.callee().upcast(), args, sloppy != 0).map(Handle::upcast)
            }
            CreateRest { first } => {
                cx.array_literal(None, self.actual_arguments().skip(first as usize))
            }
            GetTemplateObject { template } => self.template_object(cx, template),

            GetIterator { record, .. } => {
                let IteratorRecord { iterator, next } = self.iterator_of(cx, acc)?;
                self.note_iterator(cx.raw(iterator));
                self.set(record, iterator);
                self.set(record.plus(1), next);
                Ok(cx.undefined())
            }
            IteratorStep { record, .. } => {
                self.note_iterator(cx.raw(self.get(record)));
                let record =
                    IteratorRecord { iterator: self.get(record), next: self.get(record.plus(1)) };
                Ok(cx.iterator_step_value(record)?.unwrap_or_else(|| cx.hole()))
            }
            ForInNext { enumerator } => {
                Ok(cx.next_enumerated(self.get(enumerator).expect())?.unwrap_or_else(|| cx.hole()))
            }
            Suspend { coroutine, live, .. } => {
                // SAFETY: the operands are from the frame's bytecode.
                unsafe {
                    cx.suspend(
                        self.get(coroutine).expect(),
                        self.frame,
                        self.start,
                        self.constant(cx, live),
                    )
                }
                .map(keep)
            }
            operator => self.operator(cx, operator),
        }
    }

    fn enter_context(
        self,
        cx: &mut Cx<'s>,
        shape: Local<'_, Shape>,
        previous: Local<'_>,
    ) -> Result<Local<'s, Context>> {
        let slots = cx.raw(shape).context_slot_count();
        // SAFETY: only the shapes of contexts have a slot count.
        let context: Local<'s, Context> =
            unsafe { cx.allocate_with_shape(shape, slots, Space::Young) }?;
        cx.raw(shape).count_context(self.code);
        context.set_previous(previous);
        self.set(Register::CONTEXT, context);
        Ok(context)
    }

    /// GetIterator(value, sync), with an error that quotes the source.
    pub(super) fn iterator_of(
        self,
        cx: &mut Cx<'s>,
        value: Local<'_>,
    ) -> Result<IteratorRecord<'s>> {
        let method =
            cx.iterator_method(value)?.ok_or_else(|| self.misused(cx, value, "is not iterable"))?;
        cx.get_iterator_from_method(value, method)
    }

    #[cold]
    pub(super) fn misused(
        self,
        cx: &mut Cx<'s>,
        operand: Local<'_>,
        complaint: &str,
    ) -> crate::Throw {
        cx.type_error(format_args!("{} {complaint}", self.subject(operand)))
    }

    /// The instruction's operand as the source names it, or else by its value.
    pub(super) fn subject(self, operand: Local<'_>) -> String {
        const MAX_QUOTED: usize = 120;
        let subject = self.code.position_at(self.start).subject;
        let source = self.code.info().script().map(|script| script.source().chars());
        match source.filter(|_| (1..=MAX_QUOTED).contains(&subject.len())) {
            Some(source) => source
                .slice(subject.start as usize..subject.end as usize)
                .to_string()
                .lines()
                .map(str::trim)
                .collect(),
            None => operand.quoted(),
        }
    }
}
