//! The interface to a compiler, which sees a copy of what it needs and never the heap.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use caroni_bytecode::{Instruction, instructions};

use crate::*;

/// A compiler of bytecode to machine code.
///
/// # Safety
/// The code does what the bytecode says, by the conventions of [`Frame`] and [`Abi`].
pub unsafe trait Compiler: Send {
    /// Compiles on this thread, or gives up.
    fn compile(&self, job: Job) -> Option<Box<dyn Output>>;

    /// Compiles on another thread, and asks for a poll when that is done.
    /// The jobs with the most `demand` for their size go first, and one with none is dropped.
    fn submit(&self, job: Job, demand: Arc<AtomicUsize>, interrupts: Arc<Interrupts>);

    /// Does the part of optimizing that looks at the heap, unless it gives up.
    fn draft(&self, broker: &optimized::Broker<'_>) -> Option<Box<dyn Draft>>;

    /// As [`submit`](Self::submit), for the rest of that work.
    fn submit_draft(
        &self,
        draft: Box<dyn Draft>,
        placement: optimized::Placement,
        interrupts: Arc<Interrupts>,
    );

    /// Installs machine code in the program, unless that would take more than the job allows.
    fn compile_pattern(&self, job: PatternJob);

    /// The id and the outcome of a submitted job that is done.
    fn take_finished(&self) -> Option<(u64, Option<Box<dyn Output>>)>;
}

/// A regular expression to compile.
pub struct PatternJob {
    pub program: Arc<caroni_regexp::Program>,
    pub width: caroni_regexp::machine::Width,
    /// The bytes that have been charged for the code.
    pub allowance: usize,
    /// It is compiled on this thread.
    pub is_at_once: bool,
}

/// An optimization that no longer needs the heap.
pub trait Draft: Send {
    fn finish(self: Box<Self>, placement: &optimized::Placement) -> Option<Box<dyn Output>>;
}

/// Machine code that is not yet executable.
pub trait Output: Send {
    /// The bytes that installing it will take.
    fn size(&self) -> usize;

    /// The bytecode offset for each entry point from 1 on, ascending: the targets of loops, and the
    /// instructions that follow a `Suspend`.
    fn points(&self) -> &[u32];

    /// Lets a CPU sampler find the running instruction.
    fn pc_table(&self) -> &probe::PcTable;

    /// What optimized code comes with.
    fn take_tables(&mut self) -> optimized::Tables;

    /// Makes it executable for as long as the second result is kept.
    fn install(self: Box<Self>) -> Option<(Entry, Box<dyn Send>)>;
}

/// One function to compile. Its addresses are of pinned objects, which outlive the machine code.
pub struct Job {
    pub id: u64,
    pub name: String,
    pub abi: Abi,
    pub bytecode: Vec<u8>,
    pub handlers: Vec<caroni_bytecode::Handler>,
    pub constants: Vec<ConstantView>,
    pub sites: Vec<SiteView>,
    pub register_count: u32,
    pub parameter_count: u32,
    pub code: usize,
    /// Whether the code counts down its heat, and counts calls, for the optimizer.
    pub is_profiled: bool,
    /// A word that is 0 until a later compilation replaces this one, and then all ones.
    pub replaced_flag: usize,
}

#[derive(Clone, Debug)]
pub enum ConstantView {
    Immediate(Word),
    /// The elements of a short array literal that has only numbers.
    Numbers(Vec<Word>),
    /// The shape for contexts of a scope.
    Scope {
        shape_id: u32,
        slot_count: u32,
        /// Until it is, the runtime counts its contexts.
        is_repeated: bool,
    },
    /// It may move, so the code reads the slot at this address.
    Slot(usize),
}

/// A site of the feedback vector as it is now. It goes on changing.
#[derive(Clone, Debug)]
pub struct SiteView {
    pub entry: EntryView,
    /// The entries of a polymorphic site, in the order of their array, which its strong slot holds.
    pub overflow: Vec<EntryView>,
    /// For a keyed site with [`KeyedFeedback::NAME`], the named site for the key in its weak slot.
    pub named: Option<Box<SiteView>>,
}

impl SiteView {
    fn of(entry: CacheEntry<'_>) -> Self {
        let named = entry.named_entry().map(|named| Box::new(Self::of(named)));
        let array = entry.strong().and_then(Handle::cast::<CacheArray>).filter(|_| named.is_none());
        let overflow = array.into_iter().flat_map(Raw::cache_entries).map(EntryView::of).collect();
        Self { entry: EntryView::of(entry), overflow, named }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct EntryView {
    pub address: usize,
    pub handler: Handler,
    /// Meaningful for a call site.
    pub calls: CallFeedback,
    /// The traits of the entry's shape, if it has one.
    pub shape: Option<ShapeView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShapeView {
    pub id: u32,
    /// The shape that it is a variant of, or itself.
    pub base: u32,
    pub kind: Kind,
    pub instance_size: usize,
    /// That of a unique shape can change in place, and is given as `Dictionary`.
    pub elements_kind: ElementsKind,
}

impl ShapeView {
    pub(crate) fn of(shape: Raw<'_, Shape>) -> Self {
        let is_unique = shape.has(ShapeFlags::UNIQUE);
        Self {
            id: shape.id(),
            base: shape.base().id(),
            kind: shape.instance_kind(),
            instance_size: shape.layout().size(0),
            elements_kind: if is_unique { ElementsKind::Dictionary } else { shape.elements_kind() },
        }
    }
}

impl EntryView {
    fn of(entry: CacheEntry<'_>) -> Self {
        let (shape, calls) = (entry.shape().map(ShapeView::of), entry.call_feedback());
        Self { address: entry.address().get(), handler: entry.handler(), calls, shape }
    }

    /// What a keyed access has met.
    pub fn keyed_feedback(&self) -> KeyedFeedback {
        KeyedFeedback::from_bits_retain(self.handler.bits())
    }
}

fn few_numbers(constant: Raw<'_>) -> Option<Vec<Word>> {
    let array = constant.cast::<FixedArray>().filter(|array| array.slot_count() <= 16)?;
    (0..array.slot_count())
        .map(|index| Some(array.at(index).word()).filter(|word| word.is_number()))
        .collect()
}

impl Job {
    pub(super) fn describe(code: Raw<'_, Code>, id: u64, replaced_flag: usize) -> Self {
        let constant = |index: usize| match (code.slot(index), code.slot(index).cast::<Shape>()) {
            (_, Some(shape)) => ConstantView::Scope {
                shape_id: shape.id(),
                slot_count: shape.context_slot_count(),
                is_repeated: shape.is_repeated(),
            },
            (value, _) if let Some(numbers) = few_numbers(value) => ConstantView::Numbers(numbers),
            (value, _) if value.word().is_pointer() => {
                ConstantView::Slot(code.address().get() + Code::TAIL_OFFSET + index * 8)
            }
            (value, _) => ConstantView::Immediate(value.word()),
        };
        Self {
            id,
            name: code.info().debug_name().to_string(),
            abi: Abi::of(code.isolate),
            bytecode: code.bytecode().bytes().to_vec(),
            handlers: code.handler_table().collect(),
            constants: (0..code.slot_count()).map(constant).collect(),
            sites: code
                .feedback()
                .into_iter()
                .flat_map(Raw::cache_entries)
                .map(SiteView::of)
                .collect(),
            register_count: code.register_count(),
            parameter_count: code.parameter_count(),
            code: code.address().get(),
            is_profiled: code.isolate.optimizer.is_enabled(),
            replaced_flag,
        }
    }

    /// Each instruction, between the offsets of its start and its end.
    pub fn instructions(&self) -> impl Iterator<Item = (u32, Instruction, u32)> {
        instructions(&self.bytecode)
            .map(|(start, instruction, end)| (start as u32, instruction, end as u32))
    }
}
