//! The interface to a compiler, which sees a copy of what it needs and never the heap.

use std::sync::Arc;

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
    fn submit(&self, job: Job, interrupts: Arc<Interrupts>);

    /// The id and the outcome of a submitted job that is done.
    fn take_finished(&self) -> Option<(u64, Option<Box<dyn Output>>)>;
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
    /// The traits of the entry's shape, if it has one.
    pub shape: Option<ShapeView>,
}

#[derive(Clone, Copy, Debug)]
pub struct ShapeView {
    pub id: u32,
    pub instance_size: usize,
    pub elements_kind: ElementsKind,
}

impl EntryView {
    fn of(entry: CacheEntry<'_>) -> Self {
        let shape = entry.shape().map(|shape| ShapeView {
            id: shape.id(),
            instance_size: shape.layout().size(0),
            elements_kind: shape.elements_kind(),
        });
        Self { address: entry.address().get(), handler: entry.handler(), shape }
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
            (_, Some(shape)) => {
                ConstantView::Scope { shape_id: shape.id(), slot_count: shape.context_slot_count() }
            }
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
            replaced_flag,
        }
    }

    /// Each instruction, between the offsets of its start and its end.
    pub fn instructions(&self) -> impl Iterator<Item = (u32, Instruction, u32)> {
        instructions(&self.bytecode)
            .map(|(start, instruction, end)| (start as u32, instruction, end as u32))
    }
}
