//! The values that a session keeps alive for its client, in groups that are released together.
//!
//! An object's id is a serial number, a dot, and the name of its group.

use caroni_runtime::*;

use crate::protocol::{Failure, Outcome};
use crate::session::Session;

/// The group of what the Console has shown.
pub(crate) const CONSOLE: &str = "console";

/// The key of a group in the session's record.
fn key_of(group: &str) -> String {
    format!("DevTools objects: {group}")
}

pub(crate) fn group_of(id: &str) -> &str {
    id.split_once('.').map_or("", |(_, group)| group)
}

fn members<'s>(
    cx: &mut Cx<'s>,
    session: Session<'_>,
    group: &str,
) -> Result<Option<Local<'s, JsObject>>> {
    Ok(cx.get(session.record, &*key_of(group))?.cast())
}

/// Gives the id.
pub(crate) fn hold(
    cx: &mut Cx<'_>,
    session: Session<'_>,
    group: &str,
    value: Local<'_>,
) -> Result<String> {
    let members = members(cx, session, group)?.map_or_else(|| cx.new_dictionary(), Ok)?;
    cx.set(session.record, &*key_of(group), members)?;
    let serial = &session.domains.last_object_serial;
    serial.update(|last| last + 1);
    let id = format!("{}.{group}", serial.get());
    cx.set(members, &*id, value).map(|()| id)
}

pub(crate) fn find<'s>(cx: &mut Cx<'s>, session: Session<'_>, id: &str) -> Outcome<Local<'s>> {
    let held = members(cx, session, group_of(id))?.map(|members| cx.get(members, id));
    let value = held.transpose()?.filter(|value| !value.is_undefined());
    value.ok_or_else(|| Failure::new("Could not find object with given id"))
}

pub(crate) fn release(cx: &mut Cx<'_>, session: Session<'_>, id: &str) -> Result<()> {
    members(cx, session, group_of(id))?.map_or(Ok(()), |members| cx.delete(members, id).map(drop))
}

pub(crate) fn release_group(cx: &mut Cx<'_>, session: Session<'_>, group: &str) -> Result<()> {
    cx.delete(session.record, &*key_of(group)).map(drop)
}
