//! Exceptions, and the terminations that a script cannot catch.

use std::fmt::Display;

use crate::*;

/// Proof that an exception or a termination is pending in the isolate.
#[derive(Debug)]
#[must_use]
pub struct Throw(());

impl Throw {
    /// For code that has just seen [`Word::EXCEPTION`].
    pub(crate) const PENDING: Self = Self(());
}

pub type Result<T, E = Throw> = std::result::Result<T, E>;

/// A result whose exception has been caught.
pub type Completion<'s, T> = Result<T, Local<'s>>;

/// Why all JavaScript frames are being unwound, without running `catch` or `finally`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    OutOfMemory,
    /// The embedder asked.
    Interrupted,
    /// The program asked to exit with this status.
    Exit(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorType {
    Error,
    Eval,
    Range,
    Reference,
    Syntax,
    Type,
    Uri,
}

impl<'s> Cx<'s> {
    pub fn throw(&self, exception: impl Is<Value>) -> Throw {
        let roots = &self.isolate.roots;
        match self.frames().find_map(|frame| frame.code_and_offset()) {
            Some((code, offset)) => {
                roots.throwing_code.set(code);
                self.isolate.throw_offset.set(offset);
            }
            None => roots.throwing_code.clear(),
        }
        self.rethrow(exception)
    }

    /// Throws an exception that was caught, keeping the place where it was first thrown.
    pub fn rethrow(&self, exception: impl Is<Value>) -> Throw {
        self.isolate.roots.exception.set(exception);
        Throw(())
    }

    #[cold]
    pub fn terminate(&self, reason: Termination) -> Throw {
        self.isolate.termination.set(Some(reason));
        Throw(())
    }

    /// The pending termination.
    pub fn termination(&self) -> Option<Termination> {
        self.isolate.termination.get()
    }

    /// Ends a pending termination, so that the isolate can run again.
    pub fn take_termination(&self) -> Option<Termination> {
        self.isolate.termination.take()
    }

    /// Takes the pending exception. A termination is not caught, and stays an error.
    pub fn take_exception(&self, throw: Throw) -> Result<Local<'s>> {
        if self.isolate.termination.get().is_some() {
            return Err(throw);
        }
        let root = &self.isolate.roots.exception;
        let exception =
            root.try_get(self).map_or(self.undefined(), |exception| self.root(exception));
        root.clear();
        Ok(exception)
    }

    /// Catches the exception of a failed operation. A termination stays an error.
    pub fn catch<T>(&self, result: Result<T>) -> Result<Completion<'s, T>> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(throw) => self.take_exception(throw).map(Err),
        }
    }

    /// The script and the source offset from which the latest exception was thrown.
    pub fn throw_site(&self) -> Option<(Local<'s, Script>, u32)> {
        let code = self.isolate.roots.throwing_code.try_get(self)?;
        let position = code.position_at(self.isolate.throw_offset.get());
        Some((self.root(code.info().script()?), position.offset))
    }

    /// Makes an error object without throwing it.
    pub fn new_error(
        &mut self,
        error_type: ErrorType,
        message: impl Display,
    ) -> Result<Local<'s, JsObject>> {
        let message = self.new_string(&message.to_string())?;
        (self.isolate.library.create_error)(self, error_type, message.upcast())
    }

    #[cold]
    pub fn throw_error(&mut self, error_type: ErrorType, message: &dyn Display) -> Throw {
        self.scope(|cx, _| match cx.new_error(error_type, message) {
            Ok(error) => cx.throw(error),
            Err(throw) => throw,
        })
    }

    pub fn type_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(ErrorType::Type, &message)
    }

    pub fn range_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(ErrorType::Range, &message)
    }

    pub fn reference_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(ErrorType::Reference, &message)
    }

    pub fn syntax_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(ErrorType::Syntax, &message)
    }

    /// The error is made out of the stack's reserve, so that making it cannot overflow again.
    #[cold]
    pub fn stack_overflow(&mut self) -> Throw {
        let limit = self.isolate.native_stack_limit.replace(0);
        let throw = self.range_error("Maximum call stack size exceeded");
        self.isolate.native_stack_limit.set(limit);
        throw
    }
}
