//! Calling from Rust.

use crate::*;

/// A sequence of values to call with. A pair stands for one sequence after the other.
///
/// # Safety
/// `word` gives a current value for each index below `count`. Only the values of an array literal or
/// an intrinsic may be the hole, and those are never passed to a function.
pub unsafe trait Arguments: Copy {
    fn count(self) -> usize;
    #[doc(hidden)]
    fn word(self, index: usize) -> Word;
}

macro_rules! arguments {
    ($($(<$($parameter:ident),*>)? for $type:ty: |$this:ident, $index:ident| $count:expr, $word:expr;)*) => {$(
        // SAFETY: each word is read from a root, or an object that a root holds.
        unsafe impl $(<$($parameter: Arguments),*>)? Arguments for $type {
            #[inline(always)]
            fn count(self) -> usize {
                let $this = self;
                $count
            }

            #[inline(always)]
            fn word(self, $index: usize) -> Word {
                let $this = self;
                $word
            }
        }
    )*};
}

arguments! {
    for &[Local<'_>]: |values, index| values.len(), values[index].word();
    for Args<'_>: |args, index| args.len(), args.get(index).word();
    for Local<'_, List>: |list, index| list.len(), list.peek().get(index).word();
    for Local<'_, FixedArray>: |array, index| array.slot_count(), array.peek().at(index).word();
    for FastElements<'_>: |fast, index| fast.1, fast.0.peek().fast_element(index).map_or(Word::UNDEFINED, |value| value.word());
    <A, B> for (A, B): |pair, index| pair.0.count() + pair.1.count(), match index.checked_sub(pair.0.count()) {
        None => pair.0.word(index),
        Some(index) => pair.1.word(index),
    };
}

/// So many elements of an object, in which a hole is known to mean `undefined`.
#[derive(Clone, Copy)]
struct FastElements<'s>(Local<'s, JsObject>, usize);

/// More arguments than this cannot fit on the stack.
const MAX_ARGUMENTS: u64 = 1 << 18;

impl<'s> Cx<'s> {
    /// Call
    #[inline]
    pub fn call(
        &mut self,
        callee: impl Is<Value>,
        this: impl Is<Value>,
        arguments: &[Local<'_>],
    ) -> Result<Local<'s>> {
        self.call_with(self.value(callee), self.value(this), arguments)
    }

    /// Call, with any sequence of arguments.
    pub fn call_with(
        &mut self,
        callee: Local<'_>,
        this: Local<'_>,
        arguments: impl Arguments,
    ) -> Result<Local<'s>> {
        let callee = self.require_callable(callee)?;
        self.enter(callee, this, self.undefined(), arguments)
    }

    /// Calls with the elements of an array-like object.
    pub fn apply(
        &mut self,
        callee: Local<'_>,
        this: Local<'_>,
        array_like: Local<'_>,
    ) -> Result<Local<'s>> {
        let (object, length) = self.array_like(array_like)?;
        let has_plain_elements = object.elements_kind().is_fast() && !object.is_exotic();
        if has_plain_elements && self.isolate.prototypes_lack_elements.get() {
            return self.call_with(callee, this, FastElements(object, length as usize));
        }
        let list = self.elements_to_list(object, length)?;
        self.call_with(callee, this, list)
    }

    /// CreateListFromArrayLike
    pub fn list_from_array_like(&mut self, array_like: Local<'_>) -> Result<Local<'s, List>> {
        let (object, length) = self.array_like(array_like)?;
        self.elements_to_list(object, length)
    }

    fn array_like<'a>(&mut self, value: Local<'a>) -> Result<(Local<'a, JsObject>, u64)> {
        let object = value
            .cast()
            .ok_or_else(|| self.type_error("CreateListFromArrayLike called on non-object"))?;
        match self.length_of_array_like(object)? {
            length if length > MAX_ARGUMENTS => Err(self.stack_overflow()),
            length => Ok((object, length)),
        }
    }

    fn elements_to_list(
        &mut self,
        object: Local<'_, JsObject>,
        length: u64,
    ) -> Result<Local<'s, List>> {
        let list = self.new_list_with_capacity(length as usize)?;
        (0..length).try_for_each(|index| {
            self.scope(|cx, _| cx.get(object, index).and_then(|value| list.push(cx, value)))
        })?;
        Ok(list)
    }

    /// Construct. `new_target` is a constructor, by default the callee.
    #[inline]
    pub fn construct(
        &mut self,
        callee: impl Is<Value>,
        arguments: &[Local<'_>],
        new_target: Option<Local<'_, JsObject>>,
    ) -> Result<Local<'s, JsObject>> {
        self.construct_with(self.value(callee), arguments, new_target)
    }

    /// Construct, with any sequence of arguments.
    pub fn construct_with(
        &mut self,
        callee: Local<'_>,
        arguments: impl Arguments,
        new_target: Option<Local<'_, JsObject>>,
    ) -> Result<Local<'s, JsObject>> {
        if !callee.is_constructor() {
            return Err(self.type_error(format_args!("{} is not a constructor", callee.quoted())));
        }
        let (callee, new_target) = (callee.expect(), new_target.unwrap_or(callee.expect()));
        let this = self.receiver_for_construction(callee, new_target, None)?;
        let result = self.enter(callee, this, new_target.upcast(), arguments)?;
        Ok(result.cast().unwrap_or_else(|| this.expect()))
    }

    /// Runs a callable object in a new frame.
    #[inline]
    fn enter(
        &mut self,
        callee: Local<'_, JsObject>,
        this: Local<'_>,
        new_target: Local<'_>,
        arguments: impl Arguments,
    ) -> Result<Local<'s>> {
        let entry = self.raw(callee).callable_info().entry().expect("every function has an entry");
        // SAFETY: the callee's own entry runs the frame.
        self.with_frame([callee.upcast(), this, new_target], arguments, |cx, frame| unsafe {
            entry(cx.isolate, frame, 0)
        })
    }

    /// Pushes a native frame, and pops it after `run`, which gives a value or an exception.
    #[inline]
    pub(crate) fn with_frame(
        &mut self,
        fixed: [Local<'_>; 3],
        arguments: impl Arguments,
        run: impl FnOnce(&mut Self, Frame) -> Word,
    ) -> Result<Local<'s>> {
        let (stack, count) = (&self.isolate.stack, arguments.count());
        let caller = stack.top.get();
        // SAFETY: the top frame is complete.
        let first = unsafe { caller.end(self.isolate) };
        if first.addr() + count * 8 > stack.limit {
            return Err(self.stack_overflow());
        }
        // SAFETY: there is room, and nothing collects until the frame is linked.
        let frame = unsafe {
            (0..count).for_each(|index| first.add(index).write(arguments.word(index)));
            Frame::push(first.add(count), caller, first, count as u32, fixed.map(Handle::word))
        };
        stack.top.set(frame);
        let result = run(self, frame);
        stack.top.set(caller);
        if result == Word::EXCEPTION {
            Err(Throw::PENDING)
        } else {
            // SAFETY: a function returns a current value.
            Ok(unsafe { self.root_word(result) })
        }
    }
}
