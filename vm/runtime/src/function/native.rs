//! Functions written in Rust.

use caroni_bytecode::Register;

use crate::*;

pub type Builtin = for<'s> fn(&mut Cx<'s>, Args<'s>) -> Result<Local<'s>>;

/// The work of an iterator's `next` method on a receiver: the next value, or `None` at the end.
pub type Step = for<'s> fn(&mut Cx<'s>, Local<'s>) -> Result<Option<Local<'s>>>;

/// The description of a built-in function.
pub struct Native {
    pub name: &'static str,
    pub length: u32,
    pub call: Builtin,
    /// If so, `call` looks at [`Args::new_target`], and returns an object when there is one.
    pub is_constructor: bool,
    /// What `call` does before it wraps the result, so that loops can skip the wrapping.
    pub step: Option<Step>,
    /// What optimized code does in place of calling it.
    pub inlined: Option<optimized::Inlined>,
}

impl Native {
    pub const fn new(name: &'static str, length: u32, call: Builtin) -> Self {
        Self { name, length, call, is_constructor: false, step: None, inlined: None }
    }

    pub const fn inlined(self, inlined: optimized::Inlined) -> Self {
        Self { inlined: Some(inlined), ..self }
    }

    pub const fn constructor(name: &'static str, length: u32, call: Builtin) -> Self {
        Self { is_constructor: true, ..Self::new(name, length, call) }
    }
}

/// The [`Entry`] of every native function.
///
/// # Safety
/// As for any [`Entry`].
unsafe extern "C" fn enter_native(isolate: &Isolate, frame: Frame, _: u32) -> Word {
    // SAFETY: the caller has filled the frame, and waits for this call with no `Raw` in use.
    let (mut cx, args) = unsafe {
        (*frame.0).code = Word::HOLE;
        isolate.stack.top.set(frame);
        (Cx::open(isolate), Args::of_frame(isolate, frame))
    };
    if cx.check_frame(frame, Register::CONTEXT.0).is_err() {
        return Word::EXCEPTION;
    }
    let native = cx
        .raw(args.callee())
        .callable_info()
        .native()
        .expect("the entry is that of a native function");
    let Ok(result) = (native.call)(&mut cx, args) else { return Word::EXCEPTION };
    // Compiled code relies on this.
    assert!(args.new_target().is_none() || result.is::<JsObject>(), "a constructor gave no object");
    result.word()
}

impl<'s> Cx<'s> {
    /// What each function does on entry: it checks both stacks, and serves interrupts.
    #[inline]
    pub(crate) fn check_frame(&mut self, frame: Frame, registers: u32) -> Result<()> {
        if !self.isolate.stack.has_room(frame, registers) {
            return Err(self.stack_overflow());
        }
        self.check_stack()?;
        self.poll()
    }

    fn new_native_info(
        &mut self,
        native: &'static Native,
        name: Local<'_, JsString>,
    ) -> Result<Local<'s, FunctionInfo>> {
        let info = self.allocate::<FunctionInfo>()?;
        info.set_entry(Some(enter_native));
        info.set_native(Some(native));
        info.set_tier(Tier::Native);
        info.set_is_strict(true);
        info.set_formal_length(native.length);
        info.set_name(name);
        info.set_realm(self.raw_realm());
        Ok(info)
    }

    pub(crate) fn new_native_function(
        &mut self,
        native: &'static Native,
        name: Local<'_, JsString>,
        shape: Local<'_, Shape>,
    ) -> Result<Local<'s, JsFunction>> {
        let info = self.new_native_info(native, name)?;
        info.set_closure_shape(shape);
        self.close_over(info, self.undefined())
    }

    fn shared_native_info(&mut self, native: &'static Native) -> Result<Local<'s, FunctionInfo>> {
        self.once_per_realm(&native.call, |cx| {
            let name = cx.intern_str(native.name)?;
            cx.new_native_info(native, name.upcast())
        })
    }

    /// A function object that runs `native`, which finds `data` in [`Args::data`].
    pub fn new_closure(
        &mut self,
        native: &'static Native,
        data: impl Is<Value>,
    ) -> Result<Local<'s, JsFunction>> {
        let data = self.value(data);
        let info = self.shared_native_info(native)?;
        self.close_over(info, data)
    }

    /// As [`new_closure`](Self::new_closure), with a name and length of its own.
    pub fn new_named_closure(
        &mut self,
        native: &'static Native,
        name: Local<'_, JsString>,
        length: u32,
        data: Local<'_>,
    ) -> Result<Local<'s, JsFunction>> {
        let info = self.new_native_info(native, name)?;
        info.set_formal_length(length);
        self.close_over(info, data)
    }

    /// A bound function or callable proxy, with its other fields empty. Calling it runs `native`,
    /// which finds the object in [`Args::callee`].
    pub fn create_callable<T: Concrete + Extends<JsObject>>(
        &mut self,
        prototype: Option<Local<'_, JsObject>>,
        native: &'static Native,
        is_constructor: bool,
    ) -> Result<Local<'s, T>> {
        const { assert!(matches!(T::KIND, Kind::JsBoundFunction | Kind::JsProxy)) };
        let info = self.shared_native_info(native)?;
        let mut flags = ShapeFlags::CALLABLE;
        flags.set(ShapeFlags::CONSTRUCTOR, is_constructor);
        let shape = self.root_shape(
            prototype,
            T::KIND,
            if T::KIND == Kind::JsProxy { 0 } else { 2 },
            flags,
        )?;
        let object = self.instantiate::<T>(shape)?;
        // SAFETY: both kinds keep their `FunctionInfo` where functions do.
        unsafe { object.store(JsFunction::SHARED_OFFSET, info.word()) };
        Ok(object)
    }
}
