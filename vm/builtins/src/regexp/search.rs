//! Running a pattern over a string in the heap.

use std::cell::Cell;
use std::ops::Range;

use caroni_heap::Charge;
use caroni_regexp::{Input, Matcher, Program, Step};
use caroni_runtime::*;

use crate::string::substitution::Match;
use crate::string::utf16::code_point_at;

/// A matcher that has grown beyond this many bytes is dropped after use.
const MAX_IDLE_SIZE: usize = 64 << 10;

#[derive(Default)]
struct ChargedMatcher {
    matcher: Matcher,
    charge: Option<Charge>,
}

impl ChargedMatcher {
    #[cold]
    fn grow_stack(&mut self, cx: &mut Cx<'_>) -> Result<()> {
        let larger = cx.charge(self.matcher.heap_size() + self.matcher.stack_request())?;
        self.matcher.grow_stack().map_err(|_| cx.out_of_memory(larger.bytes()))?;
        self.charge = Some(larger);
        Ok(())
    }
}

/// An isolate's one matcher, between searches. A search that interrupts another finds a fresh one.
#[derive(Default)]
struct Idle(Cell<Option<Box<ChargedMatcher>>>);

/// A pattern and a subject, with the captures of the latest match.
pub struct Search<'s> {
    pub program: &'s Program,
    pub subject: Local<'s, FlatString>,
    pattern: Local<'s, RegExpPattern>,
    compiled: (&'s CompiledPattern, Local<'s, Foreign>),
    home: Local<'s, RegExpHome>,
    /// Made on first use if none was idle. It is boxed so that a search is cheap to move.
    busy: Option<Box<ChargedMatcher>>,
    idle: &'s Idle,
}

impl<'s> Search<'s> {
    #[inline(always)]
    pub fn new(
        cx: &mut Cx<'s>,
        pattern: Local<'s, RegExpPattern>,
        subject: Local<'s, FlatString>,
    ) -> Result<Self> {
        let (owner, home) = (super::pattern::compiled(cx, pattern)?, super::home(cx)?);
        let compiled: &CompiledPattern = owner.get().expect("that is what the field holds");
        let (program, compiled) = (&*compiled.program, (compiled, owner));
        let idle = cx.state::<Idle>();
        Ok(Self { program, subject, pattern, compiled, home, busy: idle.0.take(), idle })
    }

    /// The first match from `index` on or, if `sticky`, at it. It becomes the realm's last match.
    #[inline]
    pub fn find(
        &mut self,
        cx: &mut Cx<'_>,
        index: usize,
        sticky: bool,
    ) -> Result<Option<Range<usize>>> {
        let found = self.find_unrecorded(cx, index, sticky)?;
        if let Some(range) = &found {
            self.home.set_last_pattern(self.pattern);
            self.home.set_last_subject(self.subject);
            self.home.set_last_start(range.start as u32);
            self.home.clear_assigned_input();
        }
        Ok(found)
    }

    pub fn find_unrecorded(
        &mut self,
        cx: &mut Cx<'_>,
        index: usize,
        sticky: bool,
    ) -> Result<Option<Range<usize>>> {
        if index > self.subject.len() as usize {
            return Ok(None);
        }
        let busy = self.busy.get_or_insert_default();
        let ((compiled, owner), width) = (self.compiled, input_of(cx, self.subject).width());
        compiled.warm(cx, owner, width, 0)?;
        busy.matcher.start(self.program, index, sticky);
        loop {
            cx.poll()?;
            let step = busy.matcher.run(self.program, input_of(cx, self.subject));
            compiled.warm(cx, owner, width, busy.matcher.work())?;
            match step {
                Step::Matched => return Ok(busy.matcher.capture(0)),
                Step::Failed => return Ok(None),
                Step::Paused => {}
                Step::NeedsStack => busy.grow_stack(cx)?,
            }
        }
    }

    /// Shows `body` each match that a global search finds, in a scope of its own.
    pub fn for_each(
        &mut self,
        cx: &mut Cx<'_>,
        mut body: impl FnMut(&mut Cx<'_>, &Self) -> Result<()>,
    ) -> Result<()> {
        let mut index = 0;
        while let Some(range) = self.find(cx, index, self.program.flags().sticky())? {
            cx.scope(|cx, _| body(cx, self))?;
            index = if range.is_empty() { self.advance(cx, range.end) } else { range.end };
        }
        Ok(())
    }

    pub fn advance(&self, cx: &Cx<'_>, index: usize) -> usize {
        advance_string_index(self.subject.chars(cx), index, self.program.flags().either_unicode())
    }

    #[inline]
    pub fn capture(&self, index: usize) -> Option<Range<usize>> {
        self.busy.as_ref()?.matcher.capture(index)
    }

    /// The text of a capture, or `undefined`.
    pub fn capture_value<'i>(&self, cx: &mut Cx<'i>, index: usize) -> Result<Local<'i>> {
        capture_value(cx, self.subject, self.capture(index))
    }
}

impl Drop for Search<'_> {
    #[inline]
    fn drop(&mut self) {
        self.idle.0.set(self.busy.take().filter(|busy| busy.matcher.heap_size() <= MAX_IDLE_SIZE));
    }
}

impl Match for Search<'_> {
    fn range(&self) -> Range<usize> {
        self.capture(0).expect("there is a match")
    }

    fn capture_count(&self) -> usize {
        self.program.capture_count()
    }

    fn push_capture(
        &self,
        cx: &mut Cx<'_>,
        result: &mut StringBuilder,
        index: usize,
    ) -> Result<()> {
        self.capture(index).map_or(Ok(()), |range| result.push_slice(cx, self.subject, range))
    }

    fn has_groups(&self) -> bool {
        !self.program.group_names().is_empty()
    }

    fn push_group(
        &self,
        cx: &mut Cx<'_>,
        result: &mut StringBuilder,
        name: Local<'_, FlatString>,
    ) -> Result<()> {
        let groups = self.program.group_names();
        let group = groups.iter().find(|group| name.chars(cx) == Chars::Utf16(&group.name));
        let mut captures = group.into_iter().flat_map(|group| &group.captures);
        captures.try_for_each(|&index| self.push_capture(cx, result, index.into()))
    }
}

#[inline]
fn input_of<'a>(cx: &'a Cx<'_>, subject: Local<'_, FlatString>) -> Input<'a> {
    match subject.chars(cx) {
        Chars::Latin1(bytes) => Input::Latin1(bytes),
        Chars::Utf16(units) => Input::Utf16(units),
    }
}

pub fn capture_value<'s>(
    cx: &mut Cx<'s>,
    subject: Local<'_, FlatString>,
    capture: Option<Range<usize>>,
) -> Result<Local<'s>> {
    capture.map_or(Ok(cx.undefined()), |range| cx.substring(subject, range).map(Handle::upcast))
}

/// AdvanceStringIndex
pub fn advance_string_index(chars: Chars<'_>, index: usize, unicode: bool) -> usize {
    code_point_at(chars, index).filter(|_| unicode).map_or(index + 1, |(_, next)| next)
}
