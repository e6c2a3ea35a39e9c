//! Writing on another thread, so that a paused program waits for neither the disk nor a compressor.

use std::io::{self, Write};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// The writer waits once this many of its writes are under way.
const MOST_QUEUED: usize = 16;

struct Queue(SyncSender<Vec<u8>>);

impl Write for Queue {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .send(bytes.to_vec())
            .map_or(Err(io::ErrorKind::BrokenPipe.into()), |()| Ok(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns once `sink` has all that `write` wrote, which should come in large pieces. If the system
/// gives no thread, this one does the work.
pub(crate) fn write_behind(
    sink: impl Write + Send,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let sink = Mutex::new(sink);
    let lock = || sink.lock().unwrap_or_else(PoisonError::into_inner);
    thread::scope(|threads| {
        let (queue, pieces) = sync_channel::<Vec<u8>>(MOST_QUEUED);
        let drain = move || pieces.into_iter().try_for_each(|piece| lock().write_all(&piece));
        let Ok(thread) =
            thread::Builder::new().name("caroni-write".into()).spawn_scoped(threads, drain)
        else {
            return write(&mut *lock());
        };
        let written = write(&mut Queue(queue));
        // A failure of the sink is the cause of any that the writer met.
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(written)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_to_200(sink: &mut dyn Write) -> io::Result<()> {
        (0..200).try_for_each(|byte| sink.write_all(&[byte]))
    }

    #[test]
    fn everything_arrives_in_order() {
        let mut bytes = Vec::new();
        write_behind(&mut bytes, count_to_200).unwrap();
        assert_eq!(bytes, Vec::from_iter(0..200));
    }

    #[test]
    fn the_sinks_own_error_is_given_however_late_it_comes() {
        for room in [0, 199] {
            let error = write_behind(&mut vec![0; room][..], count_to_200).unwrap_err();
            assert_eq!(error.kind(), io::ErrorKind::WriteZero);
        }
    }
}
