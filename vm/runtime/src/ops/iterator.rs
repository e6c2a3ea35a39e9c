//! The iterator protocol.

use crate::*;

/// The specification's Iterator Record.
#[derive(Clone, Copy)]
pub struct IteratorRecord<'s> {
    pub iterator: Local<'s>,
    pub next: Local<'s>,
}

impl<'s> Cx<'s> {
    /// GetIterator(value, sync)
    pub fn get_iterator(&mut self, value: Local<'_>) -> Result<IteratorRecord<'s>> {
        match self.iterator_method(value)? {
            Some(method) => self.get_iterator_from_method(value, method),
            None => Err(self.not_iterable(value)),
        }
    }

    pub(crate) fn iterator_method(&mut self, value: Local<'_>) -> Result<Option<Local<'s>>> {
        if value.is_nullish() {
            return Ok(None);
        }
        self.get_v(value, WellKnown::Iterator).map(|method| method.is_callable().then_some(method))
    }

    pub(crate) fn not_iterable(&mut self, value: Local<'_>) -> Throw {
        let subject = value.with_type();
        self.type_error(format_args!(
            "{subject} is not iterable (cannot read property Symbol(Symbol.iterator))"
        ))
    }

    /// GetIteratorFromMethod
    pub fn get_iterator_from_method(
        &mut self,
        value: Local<'_>,
        method: Local<'_>,
    ) -> Result<IteratorRecord<'s>> {
        let iterator = self.call(method, value, &[])?;
        let object = iterator.cast().ok_or_else(|| {
            self.type_error("Result of the Symbol.iterator method is not an object")
        })?;
        self.get_iterator_direct(object)
    }

    /// GetIteratorDirect
    pub fn get_iterator_direct(
        &mut self,
        iterator: Local<'_, JsObject>,
    ) -> Result<IteratorRecord<'s>> {
        Ok(IteratorRecord { iterator: self.value(iterator), next: self.get(iterator, Name::Next)? })
    }

    pub fn require_iterator_result<'a>(
        &mut self,
        result: Local<'a>,
    ) -> Result<Local<'a, JsObject>> {
        result.cast().ok_or_else(|| {
            self.type_error(format_args!("Iterator result {result} is not an object"))
        })
    }

    /// IteratorStepValue. A built-in `next` of this realm gives its value without a result object.
    pub fn iterator_step_value(&mut self, record: IteratorRecord<'_>) -> Result<Option<Local<'s>>> {
        let info = self.raw(record.next).cast::<JsFunction>().map(|next| next.shared());
        if let Some(step) = info
            .filter(|info| info.realm() == self.raw_realm())
            .and_then(|info| info.native()?.step)
        {
            self.check_stack()?;
            return step(self, self.root(record.iterator));
        }
        let result = self.call(record.next, record.iterator, &[])?;
        let result = self.require_iterator_result(result)?;
        if self.get(result, Name::Done)?.to_boolean() {
            Ok(None)
        } else {
            self.get(result, Name::Value).map(Some)
        }
    }

    /// IteratorClose, after a normal completion.
    pub fn iterator_close(&mut self, iterator: Local<'_>) -> Result<()> {
        let Some(method) = self.get_method(iterator, Name::Return)? else { return Ok(()) };
        let result = self.call(method, iterator, &[])?;
        self.require_iterator_result(result).map(drop)
    }

    /// IfAbruptCloseIterator: closes the iterator if `result` is an exception, which prevails.
    pub fn close_iterator_on_error<T>(
        &mut self,
        iterator: Local<'_>,
        result: Result<T>,
    ) -> Result<T> {
        self.catch(result)?.or_else(|exception| {
            let closed = self.iterator_close(iterator);
            self.catch(closed)?.unwrap_or_default();
            Err(self.rethrow(exception))
        })
    }

    /// Shows each remaining value to `body`, in a scope of its own, and closes the iterator if
    /// `body` throws.
    pub fn iterate(
        &mut self,
        record: IteratorRecord<'_>,
        mut body: impl for<'i> FnMut(&mut Cx<'i>, Local<'i>) -> Result<()>,
    ) -> Result<()> {
        while self.scope(|cx, _| {
            cx.poll()?;
            let Some(value) = cx.iterator_step_value(record)? else { return Ok(false) };
            let result = body(cx, value);
            cx.close_iterator_on_error(record.iterator, result).map(|()| true)
        })? {}
        Ok(())
    }

    /// IteratorToList
    pub fn iterator_to_list(&mut self, record: IteratorRecord<'_>) -> Result<Local<'s, List>> {
        let list = self.new_list()?;
        self.iterate(record, |cx, value| list.push(cx, value)).map(|()| list)
    }
}
