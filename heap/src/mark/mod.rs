//! Marking of the old generation, by the protocol of [`tricolor`](crate::protocol::tricolor).

mod deferred;
mod marker;
mod runs;
mod weak;
mod worklist;

pub(crate) use marker::Marker;
pub(crate) use runs::Runs;
pub(crate) use worklist::{LocalWork, Marking, PACKET_SIZE};
