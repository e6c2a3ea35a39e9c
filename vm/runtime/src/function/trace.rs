//! Looking at the running functions.

use caroni_bytecode::Register;

use crate::*;

/// A function on the stack.
#[derive(Clone, Copy)]
pub struct FrameView<'h> {
    pub function: Raw<'h, JsFunction>,
    /// `undefined` in a derived constructor.
    pub this: Raw<'h>,
    pub is_construction: bool,
    pub(crate) running: Option<(Raw<'h, Code>, u32)>,
}

impl<'h> FrameView<'h> {
    /// The function's code and an offset within its running instruction, unless it is native or has
    /// not started. [`Raw::position_at`] turns them into a place in the source.
    pub fn code_and_offset(&self) -> Option<(Raw<'h, Code>, u32)> {
        self.running
    }
}

impl Cx<'_> {
    /// The running functions, innermost first, without proxies and bound functions.
    pub fn frames(&self) -> impl Iterator<Item = FrameView<'_>> {
        let isolate = self.isolate;
        // SAFETY: these frames are complete, and stay on the stack while the context is borrowed.
        let views = isolate.stack.frames().flat_map(move |frame| unsafe {
            let register = |register| Raw::<Value>::from_word(isolate, frame.get(register));
            let view = register(Register::CALLEE).cast().map(|function| FrameView {
                function,
                this: register(Register::THIS).or_undefined(),
                is_construction: !register(Register::NEW_TARGET).is_undefined(),
                running: None,
            });
            let (view, inlined) = match frame.occupant(isolate) {
                Occupant::Native => (view, None),
                Occupant::Bytecode(code) => {
                    let running = Some((code, (*frame.0).offset.saturating_sub(1)));
                    (view.map(|view| FrameView { running, ..view }), None)
                }
                Occupant::Optimized(frame) => (None, view.map(|view| frame.views(view))),
            };
            inlined.into_iter().flatten().chain(view)
        });
        views.map(|view| FrameView {
            running: view.running.filter(|it| !it.0.info().is_stand_in()),
            ..view
        })
    }
}

impl Cx<'_> {
    /// Runs the job of a promise reaction, from which stack traces find the functions that await it.
    #[inline]
    pub fn in_reaction<R>(&mut self, reaction: Local<'_>, job: impl FnOnce(&mut Self) -> R) -> R {
        let root = &self.isolate.roots.running_reaction;
        root.set(reaction);
        let result = job(self);
        root.clear();
        result
    }

    pub fn running_reaction(&self) -> Option<Raw<'_>> {
        self.isolate.roots.running_reaction.try_get(self)
    }
}
