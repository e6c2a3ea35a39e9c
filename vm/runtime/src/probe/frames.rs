//! The stack as the source has it.
//!
//! [`Imprint::source_frames`] is the one place where a frame becomes functions and positions, for
//! every profiler. Code that inlines functions makes several of one frame there. No other file of the
//! profilers looks at what a frame holds.

use caroni_bytecode::Register;

use crate::inspect::Locator;
use crate::*;

/// How much of a built-in's name tells it from others that share its Rust function.
const NAME_PREFIX: usize = 64;

/// What a profiler needs of a frame. It can be taken without reading the heap, and so in a signal
/// handler, and is good until the next collection.
#[derive(Clone, Copy)]
pub(super) struct Imprint {
    /// The frame's `Code` or `OptimizedCode` or, if it has none, its callee.
    pub(super) subject: Word,
    pub(super) offset: u32,
}

/// Where a signal found the thread. A frame's own offset is only that of its last call.
#[derive(Clone, Copy)]
pub(super) struct ProgramCounters {
    pub(super) machine: usize,
    /// The start of the instruction that the interpreter began last.
    pub(super) interpreter: usize,
}

/// One running function.
#[derive(Clone, Copy)]
pub struct SourceFrame<'h> {
    info: Raw<'h, FunctionInfo>,
    /// The code and an offset within the running instruction, unless none has started.
    running: Option<(Raw<'h, Code>, u32)>,
}

/// Stands for a function for as long as the isolate lives, without keeping it alive.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionKey(u64, u64);

impl Imprint {
    /// # Safety
    /// The frame is on the stack, or nothing has been pushed since it was.
    pub(super) unsafe fn of(frame: Frame) -> Self {
        // SAFETY: the caller's contract; every frame has a callee.
        unsafe {
            match (*frame.0).code {
                Word::HOLE => Self { subject: frame.get(Register::CALLEE), offset: 0 },
                code => Self { subject: code, offset: (*frame.0).offset },
            }
        }
    }

    /// The functions that were running in the frame, innermost first. Proxies and bound functions
    /// have none.
    ///
    /// # Safety
    /// Nothing has collected since the imprint was taken, and nothing does during `'h`.
    pub(super) unsafe fn source_frames<'h>(
        self,
        isolate: &'h Isolate,
    ) -> impl Iterator<Item = SourceFrame<'h>> {
        // SAFETY: the caller's contract.
        let subject = unsafe { Raw::<Value>::from_word(isolate, self.subject) };
        let inlined = subject
            .cast::<OptimizedCode>()
            .into_iter()
            .flat_map(move |it| it.running_at(self.offset));
        let plain = match subject.cast::<Code>() {
            Some(code) => Some(SourceFrame {
                info: code.info(),
                running: self.offset.checked_sub(1).map(|offset| (code, offset)),
            }),
            None => subject.cast::<JsFunction>().map(|it| SourceFrame::entering(it.shared())),
        };
        inlined
            .map(|running| SourceFrame { info: running.0.info(), running: Some(running) })
            .chain(plain)
    }
}

impl ProgramCounters {
    /// The functions that were running, innermost first, given the frames from the top down.
    ///
    /// # Safety
    /// As for [`Imprint::source_frames`].
    pub(super) unsafe fn source_frames(
        self,
        isolate: &Isolate,
        imprints: impl Iterator<Item = Imprint> + Clone,
    ) -> impl Iterator<Item = SourceFrame<'_>> {
        // SAFETY: the caller's contract.
        let subject = |imprint: Imprint| unsafe { Raw::from_word(isolate, imprint.subject) };
        // The top frame's function may have returned, to compiled code that has yet to say so.
        let compiled = (imprints.clone().take(2).enumerate())
            .find_map(|(depth, it)| Some((depth, self.compiled_offset(subject(it))?)));
        let mut imprints = imprints.skip(compiled.map_or(0, |(depth, _)| depth));
        let top = imprints.next().map(|top| {
            let offset = compiled.map(|(_, offset)| offset);
            let offset = offset.or_else(|| self.interpreted_offset(subject(top)));
            Imprint { offset: offset.unwrap_or(top.offset), ..top }
        });
        // SAFETY: the caller's contract.
        top.into_iter().chain(imprints).flat_map(|it| unsafe { it.source_frames(isolate) })
    }

    /// The present offset of a frame that holds `subject`, if the thread was in its machine code.
    fn compiled_offset(self, subject: Raw<'_>) -> Option<u32> {
        match subject.cast::<OptimizedCode>() {
            Some(optimized) => optimized.offset_at_machine_pc(self.machine),
            None => subject.cast::<Code>()?.offset_at_machine_pc(self.machine),
        }
    }

    /// Once a function is compiled, the interpreter's address may be left over from before.
    fn interpreted_offset(self, subject: Raw<'_>) -> Option<u32> {
        let code = subject.cast::<Code>().filter(|code| code.machine_code().is_none())?;
        let bytecode = code.bytecode().bytes();
        let start = self.interpreter.wrapping_sub(bytecode.as_ptr().addr());
        (start < bytecode.len()).then(|| start as u32 + 1)
    }
}

impl<'h> SourceFrame<'h> {
    pub(super) fn entering(info: Raw<'h, FunctionInfo>) -> Self {
        Self { info, running: None }
    }

    #[inline]
    pub fn function(self) -> FunctionKey {
        let info = self.info;
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        match (info.script(), info.native()) {
            // A class and its initialisers can have the same text, and differ in kind.
            (Some(script), _) => FunctionKey(
                !pair(info.function_kind() as u32, script.id()),
                pair(info.source_start(), info.source_end()),
            ),
            (None, native) => {
                let name = info.name().as_flat().into_iter().flat_map(|name| name.chars().iter());
                let mix = |hash: u64, unit| hash.wrapping_mul(31).wrapping_add(u64::from(unit));
                let address = native.map_or(0, |native| std::ptr::from_ref(native).addr());
                FunctionKey(address as u64, name.take(NAME_PREFIX).fold(0, mix))
            }
        }
    }

    /// Tells the instructions of a function apart.
    #[inline]
    pub fn instruction(self) -> Option<u32> {
        self.running.map(|(_, offset)| offset)
    }

    pub fn name(self) -> Raw<'h, JsString> {
        self.info.debug_name()
    }

    /// A built-in has none.
    pub fn script(self) -> Option<Raw<'h, Script>> {
        self.info.script().filter(|_| !self.info.is_stand_in())
    }

    /// Where the function's text starts.
    pub fn start(self, locator: &mut Locator) -> Option<LineAndColumn> {
        Some(locator.position(self.script()?, self.info.source_start()))
    }

    /// Where the running expression is.
    pub fn position(self, locator: &mut Locator) -> Option<LineAndColumn> {
        Some(locator.position(self.script()?, self.source_offset()))
    }

    /// Where the function starts in its original file, with the name that it has there.
    pub fn original_start(self) -> Option<Original<'h>> {
        let start = self.script()?.original(self.info.source_start())?;
        Some(Original { name: self.info.original_name(), ..start })
    }

    pub fn original_position(self) -> Option<Original<'h>> {
        self.script()?.original(self.source_offset())
    }

    fn source_offset(self) -> u32 {
        let offset = self.running.map_or(0, |(code, offset)| code.position_at(offset).offset);
        offset.max(self.info.source_start())
    }
}

impl Cx<'_> {
    /// The running functions, innermost first.
    pub fn source_frames(&self) -> impl Iterator<Item = SourceFrame<'_>> {
        let isolate = self.isolate;
        // SAFETY: the frames stay on the stack, and nothing collects, while the context is borrowed.
        isolate
            .stack
            .frames()
            .flat_map(|frame| unsafe { Imprint::of(frame).source_frames(isolate) })
    }
}
