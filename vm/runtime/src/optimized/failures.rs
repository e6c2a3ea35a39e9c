//! Why optimized code leaves, and remembering that so that the next version does better.

use std::fmt;

use crate::*;

macro_rules! reasons {
    ($($name:ident = $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Reason { $(#[doc = $text] $name,)* }

        impl Reason {
            const ALL: &[Self] = &[$(Self::$name),*];
        }

        impl fmt::Display for Reason {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(match self { $(Self::$name => $text,)* })
            }
        }
    };
}

// The order gives the ranges that the methods below test.
reasons! {
    WrongShape = "wrong hidden class",
    WrongType = "wrong type",
    WrongTarget = "wrong call target",
    WrongKey = "wrong key",
    WrongElements = "wrong kind of elements",
    WrongPrototype = "wrong prototype",
    NotSmi = "not a small integer",
    NotNumber = "not a number",
    NotString = "not a string",
    NotInteger = "not an integer",
    Overflow = "the result is no small integer",
    OutOfBounds = "out of bounds",
    Hole = "missing element",
    NeedsRuntime = "an unusual case",

    NeverRan = "code never ran before",
    CallNeverRan = "call never ran before",
    HoistedCheck = "a check before the loop failed",
    EagerCheck = "a check for a branch of the loop failed",
    LoopVariable = "a variable of the loop has another type",

    Invalidated = "the code is no longer valid",
    Throws = "it throws",
    Catches = "it catches an exception",
    Suspends = "it suspends",
    Interrupted = "it was interrupted",
    Stress = "stress",
}

impl Reason {
    /// Whether the instruction met something that its feedback did not foretell.
    pub fn is_misjudgement(self) -> bool {
        self <= Self::NeedsRuntime
    }

    /// Whether other code would do better, so that this is thrown away.
    pub(super) fn invalidates(self) -> bool {
        self < Self::Invalidated
    }
}

#[derive(Clone, Copy)]
pub(super) struct Failure {
    pub(super) offset: u32,
    pub(super) reason: Reason,
    /// The id of the last compilation that did not know of it.
    noted_after: u64,
}

const FAILURE_SLOTS: usize = 3;

impl Raw<'_, Code> {
    pub(super) fn past_failures(self) -> impl Iterator<Item = Failure> {
        self.failures().into_iter().flat_map(|list| {
            (0..list.len()).step_by(FAILURE_SLOTS).map(move |start| {
                let [offset, reason, id] =
                    [0, 1, 2].map(|at| list.get(start + at).as_number().unwrap_or(0.0));
                Failure {
                    offset: offset as u32,
                    reason: Reason::ALL[reason as usize],
                    noted_after: id as u64,
                }
            })
        })
    }
}

impl Cx<'_> {
    /// Notes that the version with this id has failed at an instruction of `code`. Versions that
    /// were compiled before the same failure was noted do not count again.
    pub(super) fn note_failure(
        &mut self,
        code: Local<'_, Code>,
        offset: u32,
        reason: Reason,
        id: u64,
    ) -> Result<()> {
        let is_same =
            |it: Failure| (it.offset, it.reason) == (offset, reason) && it.noted_after >= id;
        if self.raw(code).past_failures().any(is_same) {
            return Ok(());
        }
        let known = code.failures(self);
        let list = known.map_or_else(|| self.new_list(), Ok)?;
        code.set_failures(list);
        let (length, numbers) =
            (list.len(), [offset.into(), reason as u64, self.isolate.tiering.last_id()]);
        numbers
            .into_iter()
            .try_for_each(|number| list.push(self, number))
            .inspect_err(|_| list.truncate(length))
    }
}
