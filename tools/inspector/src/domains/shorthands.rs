//! The names that only the Console has: `require`, `$_` and `$0`.

use std::cell::Cell;

use caroni_runtime::*;

use crate::session::Session;

// Each of these is also the value's key in the session's record.
pub(super) const LAST_RESULT: &str = "$_";
/// The object that is selected in a heap snapshot.
pub(super) const SELECTED: &str = "$0";
const REQUIRE: &str = "require";

#[derive(Default)]
struct Require(Cell<Option<Maker<Value>>>);

/// Says how to make the Console's `require`.
pub fn provide_require(cx: &Cx<'_>, make: Maker<Value>) {
    cx.state::<Require>().0.set(Some(make));
}

/// Makes those that `source` mentions globals while `body` runs, unless the program has its own.
pub(super) fn lend<'s>(
    cx: &mut Cx<'s>,
    session: Session<'_>,
    source: &str,
    body: impl FnOnce(&mut Cx<'s>) -> Result<Local<'s>>,
) -> Result<Local<'s>> {
    let (global, mut lent) = (cx.global_object(), Vec::new());
    for name in [REQUIRE, LAST_RESULT, SELECTED] {
        if source.contains(name) && !cx.has_own_property(global, name)? {
            let value = match cx.state::<Require>().0.get() {
                Some(make) if name == REQUIRE => make(cx)?,
                _ => cx.get(session.record, name)?,
            };
            let property = PropertyDescriptor::data(value, Attributes::HIDDEN);
            cx.define_own_property(global, name, &property)?;
            lent.push((name, value));
        }
    }
    let result = body(cx);
    let completion = cx.catch(result)?;
    for (name, value) in lent {
        if cx.get_own_property(global, name)?.and_then(|it| it.value).is_some_and(|it| it == value)
        {
            cx.delete(global, name)?;
        }
    }
    completion.map_err(|exception| cx.rethrow(exception))
}
