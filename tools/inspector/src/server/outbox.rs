//! What waits to be written to one client. Adding to it never blocks.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::spool::Spool;

/// With more bytes than this waiting, the client gets nothing new until it has caught up.
const CONGESTED: usize = 4 << 20;

pub(crate) struct Outbox {
    stream: TcpStream,
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    items: VecDeque<Item>,
    /// The bytes of `items`, and of the one that is being written.
    backlog: usize,
    is_finished: bool,
    unanswered_pings: u32,
}

enum Item {
    Text(String),
    Snapshot(Spool),
    Ping,
    /// Control frames, as they go on the wire.
    Frames(Vec<u8>),
}

impl Item {
    fn size(&self) -> usize {
        let contents = match self {
            Self::Text(text) => text.len(),
            Self::Snapshot(spool) => spool.size(),
            Self::Ping => 0,
            Self::Frames(bytes) => bytes.len(),
        };
        size_of::<Self>() + contents
    }
}

impl Outbox {
    pub(super) fn new(stream: TcpStream) -> Self {
        Self { stream, queue: Mutex::default(), changed: Condvar::new() }
    }

    pub(crate) fn send_text(&self, text: String) {
        self.push(Item::Text(text));
    }

    pub(crate) fn send_snapshot(&self, spool: Spool) {
        self.push(Item::Snapshot(spool));
    }

    /// Tells how many have been sent since the last sign of life.
    pub(super) fn send_ping(&self) -> u32 {
        self.push(Item::Ping);
        let mut queue = self.queue();
        queue.unanswered_pings += 1;
        queue.unanswered_pings
    }

    pub(super) fn send_frames(&self, frames: Vec<u8>) {
        self.push(Item::Frames(frames));
    }

    pub(crate) fn is_congested(&self) -> bool {
        self.queue().backlog > CONGESTED
    }

    /// Waits while it is congested. Tells whether it still takes messages.
    pub(super) fn wait_for_room(&self) -> bool {
        !self.wait_while(|queue| queue.backlog > CONGESTED).is_finished
    }

    /// The client has sent something, or taken a part of a snapshot.
    pub(super) fn note_sign_of_life(&self) {
        self.queue().unanswered_pings = 0;
    }

    /// Takes no more messages. Those that wait are still written.
    pub(crate) fn finish(&self) {
        self.queue().is_finished = true;
        self.changed.notify_all();
    }

    /// The work of the thread that writes.
    pub(super) fn deliver(&self) {
        let delivered = self.write_items();
        self.finish();
        let _undelivered = std::mem::take(&mut self.queue().items);
        // Either wakes the reader: one at once, the other when the client hangs up in turn.
        self.stream.shutdown(if delivered.is_ok() { Shutdown::Write } else { Shutdown::Both }).ok();
    }

    fn write_items(&self) -> io::Result<()> {
        loop {
            let Some(item) = self.wait_while(|queue| queue.items.is_empty()).items.pop_front()
            else {
                return Ok(());
            };
            let size = item.size();
            self.write(item)?;
            self.queue().backlog -= size;
            self.changed.notify_all();
        }
    }

    fn write(&self, item: Item) -> io::Result<()> {
        let frame = match item {
            Item::Text(text) => Frame::message(text, OpCode::Data(Data::Text), true),
            Item::Ping => Frame::ping(Vec::new()),
            Item::Frames(bytes) => return (&self.stream).write_all(&bytes),
            Item::Snapshot(mut spool) => {
                while let Some(event) = spool.next_event()? {
                    self.write(Item::Text(event))?;
                    self.note_sign_of_life();
                }
                return Ok(());
            }
        };
        let mut output = io::BufWriter::new(&self.stream);
        frame.format(&mut output).map_err(io::Error::other)?;
        output.flush()
    }

    fn push(&self, item: Item) {
        let mut queue = self.queue();
        if !queue.is_finished {
            queue.backlog += item.size();
            queue.items.push_back(item);
            self.changed.notify_all();
        }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The wait also ends when the outbox is finished.
    fn wait_while(&self, condition: fn(&Queue) -> bool) -> MutexGuard<'_, Queue> {
        let waited = self.changed.wait_while(self.queue(), |it| !it.is_finished && condition(it));
        waited.unwrap_or_else(PoisonError::into_inner)
    }
}
