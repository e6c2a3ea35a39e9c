//! One client's conversation with the isolate.
//!
//! A session and the values that it holds are in the heap, so that the limit counts them and a
//! snapshot shows them under `inspector_sessions`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use caroni_runtime::*;

use crate::domains::{self, DomainStates};
use crate::protocol::{self, Failure, Json, Outcome, Refusal, Reply, Request};
use crate::server::Outbox;
use crate::spool::Spool;

/// Each session's record, by its id.
static RECORDS: Variable<JsObject> = Variable::new("inspector_sessions");
/// The realm in which requests are served, whichever they interrupt.
static REALM: Variable<Realm> = Variable::new("inspected_realm");

#[derive(Default)]
struct Ids {
    last: Cell<u32>,
    open: RefCell<BTreeSet<u32>>,
}

pub(crate) enum Client<'a> {
    Remote(Arc<Outbox>),
    /// A function that takes each message as a string.
    Local(Local<'a>),
}

struct State {
    outbox: Option<Arc<Outbox>>,
    domains: DomainStates,
}

#[derive(Clone, Copy)]
pub(crate) struct Session<'s> {
    pub(crate) id: u32,
    /// A dictionary of the session's values.
    pub(crate) record: Local<'s, JsObject>,
    pub(crate) domains: &'s DomainStates,
    pub(crate) outbox: Option<&'s Outbox>,
}

/// Makes the current realm the one that clients see.
pub(crate) fn inspect_this_realm(cx: &Cx<'_>) {
    REALM.set(cx, cx.realm());
}

/// The ids of the open sessions.
pub(crate) fn ids(cx: &Cx<'_>) -> Vec<u32> {
    cx.state::<Ids>().open.borrow().iter().copied().collect()
}

/// Runs `body` in a scope of its own, unless the session has ended.
pub(crate) fn with(
    cx: &mut Cx<'_>,
    id: u32,
    body: impl for<'i> FnOnce(&mut Cx<'i>, Session<'i>) -> Result<()>,
) -> Result<()> {
    cx.scope(|cx, _| {
        let (Some(records), Some(realm)) = (RECORDS.get(cx), REALM.get(cx)) else { return Ok(()) };
        let Some(record) = cx.get(records, id)?.cast::<JsObject>() else { return Ok(()) };
        let state = cx.get(record, "state")?.expect::<Foreign>();
        let State { outbox, domains } = state.get().expect("a record has its state");
        let session = Session { id, record, domains, outbox: outbox.as_deref() };
        cx.in_realm(realm, |cx| body(cx, session))
    })
}

/// Gives the new session's id.
pub(crate) fn open(cx: &mut Cx<'_>, client: Client<'_>) -> Result<u32> {
    let record = cx.new_dictionary()?;
    let outbox = match client {
        Client::Remote(outbox) => Some(outbox),
        Client::Local(listener) => cx.set(record, "listener", listener).map(|()| None)?,
    };
    let charge = cx.charge(size_of::<State>())?;
    let state = cx.new_foreign(State { outbox, domains: DomainStates::default() }, charge)?;
    cx.set(record, "state", state)?;
    let (records, ids) = (RECORDS.get_or_init(cx, Cx::new_dictionary)?, cx.state::<Ids>());
    ids.last.update(|last| last.wrapping_add(1));
    let id = ids.last.get();
    cx.set(records, id, record)?;
    ids.open.borrow_mut().insert(id);
    Ok(id)
}

/// Stops what the session has started, and lets its values go.
pub(crate) fn close(cx: &mut Cx<'_>, id: u32) -> Result<()> {
    with(cx, id, |cx, session| {
        cx.state::<Ids>().open.borrow_mut().remove(&id);
        domains::disable_all(cx, session);
        session.outbox.inspect(|outbox| outbox.finish());
        RECORDS.get(cx).map_or(Ok(()), |records| cx.delete(records, id).map(drop))
    })
}

/// Serves one message from the client.
pub(crate) fn dispatch(cx: &mut Cx<'_>, id: u32, message: &str) -> Result<()> {
    with(cx, id, |cx, session| match Request::parse(message) {
        Ok(request) => {
            let outcome = domains::serve(cx, session, &request);
            session.answer(cx, request.id, outcome)
        }
        Err(reply) => session.send(cx, reply),
    })
}

impl Session<'_> {
    pub(crate) fn answer(self, cx: &mut Cx<'_>, request: i64, outcome: Outcome) -> Result<()> {
        let reply = match outcome {
            Ok(Reply::Later) => return Ok(()),
            Ok(Reply::Now(result)) => protocol::result(request, &result),
            Err(Failure::Refused(refusal)) => refusal.reply_to(Some(request)),
            Err(Failure::Thrown(throw)) => {
                let exception = cx.take_exception(throw)?;
                Refusal::of(format_args!("Internal error: {exception}")).reply_to(Some(request))
            }
        };
        self.send(cx, reply)
    }

    pub(crate) fn emit(self, cx: &mut Cx<'_>, method: &str, parameters: Json) -> Result<()> {
        self.send(cx, protocol::event(method, parameters))
    }

    /// Whether the client is far behind. Events that it has not asked for are then left out.
    pub(crate) fn is_congested(self) -> bool {
        self.outbox.is_some_and(Outbox::is_congested)
    }

    pub(crate) fn send_snapshot(self, cx: &mut Cx<'_>, mut spool: Spool) -> Outcome<()> {
        match self.outbox {
            Some(outbox) => outbox.send_snapshot(spool),
            None => {
                while let Some(event) = spool.next_event()? {
                    self.send(cx, event)?;
                }
            }
        }
        Ok(())
    }

    fn send(self, cx: &mut Cx<'_>, message: String) -> Result<()> {
        if let Some(outbox) = self.outbox {
            outbox.send_text(message);
            return Ok(());
        }
        cx.scope(|cx, _| {
            let (listener, message) = (cx.get(self.record, "listener")?, cx.new_string(&message)?);
            cx.call(listener, Undefined, &[message.upcast()]).map(drop)
        })
    }
}
