//! The `Runtime` domain, apart from evaluation and the console.

use std::hash::{BuildHasher, RandomState};

use caroni_runtime::*;
use serde::Deserialize;
use serde_json::json;

use super::{console, shorthands};
use crate::mirror::{Mirror, Selection, Style, holdings};
use crate::protocol::{Failure, Outcome, Reply, Request};
use crate::session::Session;

/// The main realm, which is the only one that clients are told of.
pub(super) const CONTEXT_ID: u32 = 1;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ObjectId {
    pub(super) object_id: String,
}

/// It differs between the isolates that one DevTools may be attached to.
fn unique_id(cx: &Cx<'_>) -> String {
    #[derive(Default)]
    struct Seed(RandomState);
    format!("{:016x}", cx.state::<Seed>().0.hash_one(CONTEXT_ID))
}

pub(super) fn enable(cx: &mut Cx<'_>, session: Session<'_>) -> Outcome {
    console::tap(cx)?;
    if !session.domains.is_runtime_enabled.replace(true) {
        let context = json!({
            "id": CONTEXT_ID,
            "uniqueId": unique_id(cx),
            "name": format!("caroni[{}]", std::process::id()),
            "origin": "",
            "auxData": { "isDefault": true },
        });
        session.emit(cx, "Runtime.executionContextCreated", json!({ "context": context }))?;
    }
    Reply::empty()
}

pub(super) fn disable(cx: &mut Cx<'_>, session: Session<'_>) -> Outcome {
    session.domains.is_runtime_enabled.set(false);
    console::discard(cx, session)
}

/// Tells the client that the program has ended.
pub(crate) fn report_end(cx: &mut Cx<'_>, session: Session<'_>) -> Result<()> {
    if !session.domains.is_runtime_enabled.get() {
        return Ok(());
    }
    let ids =
        json!({ "executionContextId": CONTEXT_ID, "executionContextUniqueId": unique_id(cx) });
    session.emit(cx, "Runtime.executionContextDestroyed", ids)
}

pub(super) fn isolate_id(cx: &Cx<'_>) -> Outcome {
    Reply::field("id", unique_id(cx))
}

pub(super) fn heap_usage(cx: &Cx<'_>) -> Outcome {
    let sizes = cx.heap().statistics();
    Reply::of(json!({
        "usedSize": sizes.used,
        "totalSize": sizes.committed,
        "embedderHeapUsedSize": 0,
        "backingStorageSize": sizes.external,
    }))
}

pub(super) fn lexical_names(cx: &mut Cx<'_>) -> Outcome {
    let names = cx.global_lexical_names()?;
    Reply::field("names", cx.raw(names).iter().map(|name| name.to_string()).collect::<Vec<_>>())
}

pub(super) fn properties(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    let ObjectId { object_id } = request.parameters()?;
    let object_group = Some(holdings::group_of(&object_id).into());
    let style = Style { object_group, ..request.parameters()? };
    let object = holdings::find(cx, session, &object_id)?.cast();
    let object = object.ok_or_else(|| Failure::new("Value with given id is not an object"))?;
    let selection: Selection = request.parameters()?;
    Reply::of(Mirror::new(cx, session, &style).properties(cx, object, &selection)?)
}

pub(super) fn release_object(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    holdings::release(cx, session, &request.parameters::<ObjectId>()?.object_id)?;
    Reply::empty()
}

pub(super) fn release_group(cx: &mut Cx<'_>, session: Session<'_>, request: &Request) -> Outcome {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Parameters {
        object_group: String,
    }
    let Parameters { object_group } = request.parameters()?;
    if object_group == holdings::CONSOLE {
        cx.delete(session.record, shorthands::LAST_RESULT)?;
    }
    holdings::release_group(cx, session, &object_group)?;
    Reply::empty()
}
