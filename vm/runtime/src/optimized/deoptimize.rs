//! Leaving optimized code: its frame becomes one for each function that was running in it, and the
//! interpreter finishes them from the innermost outwards.

use caroni_bytecode::{Instruction, Register};
use caroni_heap::Space;

use super::{Exit, FieldPlace, FrameState, OptimizedFrame, Reason, Removed, Source, State};
use crate::*;

/// The values of a state, as roots.
struct Values<'s, 't> {
    state: &'t State,
    /// By their slots, and not by their uses, because the frame is given up before anything is made.
    slots: Vec<(u32, Local<'s>)>,
    removed: Vec<Option<Local<'s>>>,
    frame: OptimizedFrame<'t>,
}

impl State {
    fn sources(&self) -> impl Iterator<Item = Source> {
        let in_frames = self.frames.iter().flat_map(|frame| {
            let registers = frame.registers.iter().map(|&(_, source)| source);
            registers.chain([frame.accumulator]).chain(frame.arguments.iter().copied())
        });
        let in_objects = self.removed.iter().flat_map(|removed| {
            let (fields, call) = match removed {
                Removed::Object { fields, .. } => (&fields[..], &[][..]),
                Removed::Arguments { call, .. } => (&[][..], &call[..]),
            };
            fields.iter().map(|&(_, source)| source).chain(call.iter().copied())
        });
        in_frames.chain(in_objects)
    }
}

impl Source {
    fn slot(self) -> Option<u32> {
        match self {
            Self::Tagged(slot) | Self::Int32(slot) | Self::Float64(slot) | Self::Boolean(slot) => {
                Some(slot)
            }
            _ => None,
        }
    }
}

impl<'s, 't> Values<'s, 't> {
    /// Reads the frame, which holds nothing of value afterwards but its fixed registers.
    ///
    /// # Safety
    /// The code has just stored the values of `state`.
    unsafe fn take(cx: &Cx<'s>, frame: OptimizedFrame<'t>, state: &'t State) -> Self {
        // SAFETY: the code has just put a current value in each source.
        let root =
            |source: Source| Some((source.slot()?, unsafe { cx.root_word(frame.read(source)?) }));
        let mut slots: Vec<_> = state.sources().filter_map(root).collect();
        slots.sort_unstable_by_key(|&(slot, _)| slot);
        // SAFETY: the frame is on the stack.
        unsafe { (*frame.frame.0).offset = 0 };
        Self { state, slots, removed: vec![None; state.removed.len()], frame }
    }

    /// Good until the next allocation.
    fn word(&self, source: Source) -> Word {
        let rooted = match (source, source.slot()) {
            (Source::Removed(index), _) => self.removed[index as usize],
            (_, Some(slot)) => Some(self.slots[self.slots.partition_point(|it| it.0 < slot)].1),
            _ => None,
        };
        rooted
            .map(Handle::word)
            .or_else(|| self.frame.read(source))
            .expect("the object has been made")
    }

    fn make_removed_objects(&mut self, cx: &mut Cx<'s>) -> Result<()> {
        for (index, removed) in self.state.removed.iter().enumerate() {
            if let Removed::Object { header, .. } = removed {
                // SAFETY: the code keeps the shape alive, and would have allocated this header.
                self.removed[index] = Some(unsafe {
                    let shape =
                        cx.root_word(Word::pointer(cx.isolate.heap.decompress(header.shape_id())));
                    cx.allocate_with_shape(shape, header.aux(), Space::Young)?
                });
            }
        }
        (0..self.removed.len()).try_for_each(|index| self.make_arguments(cx, index))?;
        for (removed, object) in self.state.removed.iter().zip(&self.removed) {
            if let (Removed::Object { fields, .. }, Some(object)) = (removed, object) {
                // SAFETY: the code would have stored these values there.
                fields.iter().for_each(|&(place, source)| unsafe {
                    fill(*object, place, self.word(source))
                });
            }
        }
        Ok(())
    }

    /// It can hold the `arguments` of an outer call, but never its own.
    fn make_arguments(&mut self, cx: &mut Cx<'s>, index: usize) -> Result<()> {
        let (Removed::Arguments { sloppy, call }, None) =
            (&self.state.removed[index], self.removed[index])
        else {
            return Ok(());
        };
        for source in call {
            if let Source::Removed(inner) = *source {
                self.make_arguments(cx, inner as usize)?;
            }
        }
        // SAFETY: the frame is on the stack, and the words are current.
        let (own, call): (_, Vec<Local<'_>>) = unsafe {
            (
                Args::of_frame(cx.isolate, self.frame.frame),
                call.iter().map(|&it| cx.root_word(self.word(it))).collect(),
            )
        };
        let object = match call.split_first() {
            Some((&callee, values)) => cx.new_arguments(callee, values, *sloppy)?,
            None => cx.new_arguments(own.callee().upcast(), own, *sloppy)?,
        };
        self.removed[index] = Some(object.upcast());
        Ok(())
    }

    /// # Safety
    /// The stack has room, `frame` has its header but for the code, and nothing above it is in use.
    unsafe fn fill_frame(&self, frame: Frame, state: &FrameState, code: Raw<'_, Code>) {
        // SAFETY: the caller's contract; the registers are those of `code`.
        unsafe {
            (Register::CONTEXT.0..code.register_count())
                .for_each(|it| frame.set(Register(it), Word::UNDEFINED));
            state
                .registers
                .iter()
                .for_each(|&(register, source)| frame.set(register, self.word(source)));
            if state.registers.iter().all(|&(register, _)| register != Register::CONTEXT) {
                let callee =
                    Raw::<JsFunction>::from_word(code.isolate, frame.get(Register::CALLEE));
                frame.set(Register::CONTEXT, callee.context().word());
            }
            (*frame.0).code = code.word();
            (*frame.0).offset = code.instruction_at(state.origin.offset).1;
        }
        code.isolate.stack.top.set(frame);
    }

    /// Puts the interpreter's frames in place of the optimized one, and gives them outermost first.
    ///
    /// # Safety
    /// The frame is the top one, and is not used as an optimized one again.
    unsafe fn rebuild_frames(&self) -> Vec<Frame> {
        let (isolate, mut frames) = (self.frame.code.isolate, Vec::<Frame>::new());
        for state in &self.state.frames {
            // SAFETY: the code was entered only with room for these frames.
            unsafe {
                let frame = frames.last().map_or(self.frame.frame, |&caller| {
                    let (first, count) = (caller.end(isolate), state.arguments.len());
                    (0..count).for_each(|index| {
                        first.add(index).write(self.word(state.arguments[index]))
                    });
                    Frame::push(first.add(count), caller, first, count as u32, [Word::UNDEFINED; 3])
                });
                self.fill_frame(frame, state, self.frame.code.code_at(state.origin));
                frames.push(frame);
            }
        }
        frames
    }
}

/// # Safety
/// The object has this field, which takes such a value.
unsafe fn fill(object: Local<'_>, place: FieldPlace, value: Word) {
    // SAFETY: the caller's contract.
    unsafe {
        match place {
            FieldPlace::Slot(offset) => object.store(offset as usize, value),
            FieldPlace::Int32(offset) => {
                (value.0 as u32).write(object.address().plus(offset as usize))
            }
            FieldPlace::Storage => object
                .isolate
                .heap
                .set_storage(object.address(), value.is_pointer().then(|| value.address())),
        }
    }
}

/// Where a frame goes on after a call that was inlined in it, and with which accumulator, unless it
/// is to be unwound too.
fn after_call(code: Raw<'_, Code>, start: u32, result: Word, earlier: Word) -> Option<(u32, Word)> {
    if result == Word::EXCEPTION {
        return Some((code.handler_for(start)?, abi::catch(code.isolate)))
            .filter(|it| it.1 != Word::EXCEPTION);
    }
    let (instruction, end) = code.instruction_at(start);
    let is_assignment =
        matches!(instruction, Instruction::SetNamed { .. } | Instruction::SetKeyed { .. });
    Some((end, if is_assignment { earlier } else { result }))
}

impl Cx<'_> {
    fn learn_from(
        &mut self,
        version: Local<'_, OptimizedCode>,
        &Exit { origin, reason, .. }: &Exit,
    ) -> Result<()> {
        let (raw, isolate) = (self.raw(version), self.isolate);
        if let (Reason::Stress, Some(interval)) = (reason, isolate.optimizer.settings.stress) {
            isolate.optimizer.stress_countdown.set(interval.get());
        }
        let is_notable = reason.invalidates() || reason == Reason::Invalidated;
        if is_notable && isolate.tracer.follows(Topics::DEOPTIMIZATION, raw.code().info()) {
            let mut shown =
                raw.tables().chain(origin).filter(|&it| !raw.code_at(it).info().is_stand_in());
            let (origin, outermost) =
                (shown.next().unwrap_or_default(), raw.code().info().traced_name());
            let within =
                shown.next().map_or_else(String::new, |_| format!(", inlined in {outermost}"));
            let place = raw.code_at(origin).place_of(origin.offset);
            (isolate.tracer.output)(format_args!("[deoptimizing {place}{within}: {reason}]"));
        }
        if !reason.invalidates() {
            return Ok(());
        }
        raw.discard();
        let blamed = self.root(raw.code_at(origin));
        self.unlink_invalid_code();
        self.note_failure(blamed, origin.offset, reason, version.id())
    }
}

/// Finishes an optimized frame in the interpreter, and gives what its code is to return. If that took
/// the frame over at a loop, it hands the frame back as baseline code does.
///
/// # Safety
/// `frame` is the top frame, and its code has stored the values for this exit.
pub unsafe extern "C" fn deoptimize(isolate: &Isolate, frame: Frame, exit: u32) -> Word {
    // SAFETY: the caller's contract. The handle keeps the machine code until it has been returned to.
    unsafe {
        let (cx, optimized) = (&mut Cx::open(isolate), OptimizedFrame::of(isolate, frame));
        let (version, tables) = (cx.root(optimized.code), optimized.code.tables());
        let exit = &tables.exits[exit as usize];
        let state = &tables.states[exit.state as usize];
        let mut values = Values::take(cx, optimized, state);
        let caught =
            (exit.reason == Reason::Catches).then(|| cx.root_word::<Value>(abi::catch(isolate)));
        if caught.is_some_and(|it| it.word() == Word::EXCEPTION)
            || values.make_removed_objects(cx).and_then(|()| cx.learn_from(version, exit)).is_err()
        {
            return Word::EXCEPTION;
        }
        let accumulators: Vec<Local<'_>> =
            state.frames.iter().map(|it| cx.root_word(values.word(it.accumulator))).collect();
        let (frames, innermost) = (values.rebuild_frames(), state.frames.len() - 1);
        let mut resumption = Some((
            state.frames[innermost].origin.offset,
            caught.unwrap_or(accumulators[innermost]).word(),
        ));
        // What is dead by now must not be kept alive for the rest of the call.
        values
            .slots
            .iter()
            .map(|it| it.1)
            .chain(values.removed.iter().flatten().copied())
            .for_each(|it| it.overwrite(Undefined));

        for depth in (0..innermost).rev() {
            let (inner, outer) = (frames[depth + 1], frames[depth]);
            let result = match resumption
                .map(|(offset, accumulator)| interpreter::run(isolate, inner, offset, accumulator))
            {
                None | Some(Word::EXCEPTION) => Word::EXCEPTION,
                Some(returned) => interpreter::result_of(isolate, inner, returned),
            };
            isolate.stack.top.set(outer);
            resumption = after_call(
                outer.code(isolate),
                state.frames[depth].origin.offset,
                result,
                accumulators[depth].word(),
            );
        }
        match resumption {
            None => Word::EXCEPTION,
            Some((offset, accumulator)) if optimized.code.loop_offset().is_some() => {
                (*frame.0).offset = offset;
                isolate.resumed_value.set(accumulator);
                Word::BAILOUT
            }
            Some((offset, accumulator)) => interpreter::run(isolate, frame, offset, accumulator),
        }
    }
}
