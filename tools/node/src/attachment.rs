//! A Rust value that belongs to an object of the library, such as the state of a hash.

use std::any::Any;
use std::cell::{RefCell, RefMut};

use caroni_runtime::*;

static KEY: Variable<Symbol> = Variable::new("attachment_key");

fn key<'s>(cx: &mut Cx<'s>) -> Result<Local<'s, Symbol>> {
    KEY.get_or_init(cx, |cx| {
        let description = cx.new_string("<native>")?;
        cx.new_private_symbol(description.upcast())
    })
}

/// Gives `owner` the value that `make` returns, in place of any other. It holds `bytes` besides its
/// own size, and snapshots call it `name`.
pub(crate) fn attach<T: Any + Send>(
    cx: &mut Cx<'_>,
    owner: Local<'_>,
    name: &'static str,
    bytes: usize,
    make: impl FnOnce() -> T,
) -> Result<()> {
    let (owner, key) = (cx.to_object(owner)?, key(cx)?);
    let charge = cx.charge(size_of::<T>() + bytes)?;
    let foreign = cx.new_named_foreign(name, RefCell::new(make()), charge)?;
    cx.set_private(owner, key, foreign)
}

/// Notes that the value of `owner` takes `bytes` by now.
pub(crate) fn recharge(cx: &mut Cx<'_>, owner: Local<'_>, bytes: usize) -> Result<()> {
    holder(cx, owner)?.map_or(Ok(()), |holder| cx.recharge_foreign(holder, bytes))
}

fn holder<'s>(cx: &mut Cx<'s>, owner: Local<'_>) -> Result<Option<Local<'s, Foreign>>> {
    let (owner, key) = (cx.to_object(owner)?, key(cx)?);
    Ok(cx.get_private(owner, key).and_then(Handle::cast).map(|foreign| cx.root(foreign)))
}

/// Throws unless `owner` has a `T` that is not in use.
pub(crate) fn borrow<'s, T: Any>(cx: &mut Cx<'s>, owner: Local<'_>) -> Result<RefMut<'s, T>> {
    let value = holder(cx, owner)?.and_then(|it| it.get::<RefCell<T>>()?.try_borrow_mut().ok());
    value.ok_or_else(|| cx.type_error("Illegal invocation"))
}
