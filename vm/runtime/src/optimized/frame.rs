//! Reading a frame of optimized code.

use caroni_bytecode::Register;

use super::{Safepoint, Source};
use crate::*;

/// Marks an offset that is an index into the positions, not into the safepoints.
const IS_POSITION: u32 = 1 << 31;

/// A frame on the stack whose code has called the runtime.
#[derive(Clone, Copy)]
pub(crate) struct OptimizedFrame<'h> {
    pub(super) frame: Frame,
    pub(crate) code: Raw<'h, OptimizedCode>,
}

impl<'h> OptimizedFrame<'h> {
    /// # Safety
    /// `frame` runs `code`, and stays on the stack for `'h`.
    #[inline]
    pub(crate) unsafe fn new(frame: Frame, code: Raw<'h, OptimizedCode>) -> Self {
        Self { frame, code }
    }

    /// # Safety
    /// `frame` is optimized, and stays on the stack for `'h`.
    #[inline]
    pub(super) unsafe fn of(isolate: &'h Isolate, frame: Frame) -> Self {
        // SAFETY: the caller's contract. The code is pinned.
        Self { frame, code: unsafe { Raw::from_word(isolate, (*frame.0).code) } }
    }

    #[inline]
    pub(crate) fn safepoint(self) -> &'h Safepoint {
        // SAFETY: the frame is on the stack.
        &self.code.tables().safepoints[unsafe { (*self.frame.0).offset } as usize]
    }

    /// The slots that the collector has to see, besides the fixed registers. An array without a store
    /// gives the start of the heap in place of one, which is no object.
    pub(crate) fn live_slots(self) -> impl Iterator<Item = Register> + 'h {
        let no_store = Word::pointer(self.code.isolate.heap.decompress(0));
        let slots = self.safepoint().live.iter().map(|live| Register(live.slot));
        // SAFETY: the frame has the slots that its safepoint lists.
        slots.filter(move |&slot| unsafe { self.frame.get(slot) } != no_store)
    }

    /// The register whose value a slot holds, with its bytecode and an offset at which it has that.
    pub(crate) fn variable_in(self, slot: Register) -> Option<(Raw<'h, Code>, Register, u32)> {
        let variable = self.safepoint().live.iter().find(|live| live.slot == slot.0)?.variable?;
        let (origin, register) = self.code.tables().variables[variable as usize];
        Some((self.code.code_at(origin), register, origin.offset))
    }

    /// A slot that holds the value of a register.
    pub(crate) fn slot_of(self, register: Register) -> Option<Register> {
        self.live_slots().find(|&slot| self.variable_in(slot).is_some_and(|it| it.1 == register))
    }

    /// The value of any source but a removed object.
    pub(super) fn read(self, source: Source) -> Option<Word> {
        // SAFETY: the tables describe this frame. Narrow values are in the low bytes of their slots.
        let bits = |slot| unsafe { self.frame.get(Register(slot)) }.0;
        Some(match source {
            Source::Immediate(index) => self.code.tables().immediates[index as usize],
            Source::Constant(id) => self.code.constant(id).word(),
            Source::Tagged(slot) => Word(bits(slot)),
            Source::Int32(slot) => Word::smi(bits(slot) as i32),
            Source::Float64(slot) => Word::number(f64::from_bits(bits(slot))),
            Source::Boolean(slot) => Word::boolean(bits(slot) as u8 != 0),
            Source::Removed(_) => return None,
        })
    }

    /// The running functions, innermost first. An inlined call that the safepoint does not describe
    /// has the outermost function in place of its own.
    pub(crate) fn views(self, outermost: FrameView<'h>) -> impl Iterator<Item = FrameView<'h>> {
        let (tables, safepoint) = (self.code.tables(), self.safepoint());
        tables.chain(safepoint.origin).enumerate().map(move |(depth, origin)| {
            let running = Some((self.code.code_at(origin), origin.offset));
            let Some(sources) = safepoint.activations.get(depth) else {
                return FrameView { running, ..outermost };
            };
            let [function, this] = sources.map(|source| {
                // SAFETY: the safepoint keeps these values current.
                unsafe {
                    Raw::<Value>::from_word(
                        self.code.isolate,
                        self.read(source).unwrap_or(Word::HOLE),
                    )
                }
            });
            FrameView {
                function: function.cast().unwrap_or(outermost.function),
                this: this.or_undefined(),
                is_construction: tables.inlinings[origin.inlining as usize].is_construction,
                running,
            }
        })
    }
}

impl<'h> Raw<'h, OptimizedCode> {
    /// An offset for [`running_at`](Self::running_at), if `pc` is in this code.
    pub(crate) fn offset_at_machine_pc(self, pc: usize) -> Option<u32> {
        self.position_at_machine_pc(pc).map(|position| position | IS_POSITION)
    }

    /// The instructions that run in a frame with this offset, innermost first. A signal may find an
    /// offset that is left over from other code.
    pub(crate) fn running_at(self, offset: u32) -> impl Iterator<Item = (Raw<'h, Code>, u32)> {
        let (tables, index) = (self.tables(), (offset & !IS_POSITION) as usize);
        let origin = match offset & IS_POSITION {
            0 => tables.safepoints.get(index).map(|safepoint| safepoint.origin),
            _ => tables.positions.get(index).copied(),
        };
        tables.chain(origin.unwrap_or_default()).map(move |it| (self.code_at(it), it.offset))
    }
}

impl Isolate {
    /// Shows what the constants of running code hang on, so that none dies under it.
    pub(crate) fn for_each_running_constant(&self, mut visitor: impl FnMut(Word)) {
        let mut seen = foldhash::HashSet::default();
        for frame in self.stack.frames() {
            // SAFETY: the frames are complete whenever the collector runs.
            let occupant = unsafe { frame.occupant(self) };
            if let Occupant::Optimized(OptimizedFrame { code, .. }) = occupant
                && seen.insert(code.word())
            {
                (0..code.tail_len()).for_each(|index| visitor(code.slot(2 * index).word()));
            }
        }
    }
}
