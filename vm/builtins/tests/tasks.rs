//! Where and in which order the tasks of other threads run.

use std::sync::mpsc;

use caroni_builtins::LIBRARY;
use caroni_runtime::*;

fn isolate() -> OwnedIsolate {
    Isolate::new(&LIBRARY, Options::default()).unwrap()
}

fn run(cx: &mut Cx<'_>, source: &str) -> Result<String> {
    let source = cx.new_string(source)?;
    let result = cx.eval(source.upcast(), SourceGoal::Script)?;
    Ok(cx.to_string(result)?.to_rust_string())
}

fn sending<T: Send>(
    sender: mpsc::Sender<T>,
    message: T,
) -> impl FnOnce(&mut Cx<'_>) -> Result<()> + Send {
    move |_| {
        sender.send(message).unwrap();
        Ok(())
    }
}

#[test]
fn a_posted_task_ends_a_busy_loop() {
    let mut isolate = isolate();
    isolate.enter(|cx| run(cx, "var started = false, stop = false")).unwrap();
    fn stop_once_started(cx: &mut Cx<'_>) -> Result<()> {
        if run(cx, "stop = started")? == "false" {
            let interrupts = cx.interrupts().clone();
            std::thread::spawn(move || interrupts.post(stop_once_started));
        }
        Ok(())
    }
    isolate.interrupts().post(stop_once_started);
    let result = isolate.enter(|cx| run(cx, "started = true; while (!stop); 'stopped'"));
    assert_eq!(result.unwrap(), "stopped");
}

#[test]
fn a_poll_serves_requests_and_leaves_posted_tasks_waiting() {
    let (mut isolate, (posted, log)) = (isolate(), mpsc::channel());
    let requested = posted.clone();
    isolate.interrupts().post(sending(posted, "posted"));
    isolate.interrupts().request(sending(requested, "requested"));
    isolate.enter(|cx| cx.poll().and_then(|()| cx.poll())).unwrap();
    assert_eq!(log.try_iter().collect::<Vec<_>>(), ["requested"]);
    isolate.enter(|cx| cx.run_tasks()).unwrap();
    assert_eq!(log.try_iter().collect::<Vec<_>>(), ["posted"]);
}

#[test]
fn posted_tasks_do_not_nest() {
    let mut isolate = isolate();
    isolate
        .interrupts()
        .post(|cx| run(cx, "var log = []; for (let i of 'ab') log.push(i)").map(drop));
    isolate.interrupts().post(|cx| run(cx, "log.push('c')").map(drop));
    assert_eq!(isolate.enter(|cx| run(cx, "log.join()")).unwrap(), "a,b,c");
}

#[test]
fn a_request_stops_a_posted_task_and_later_tasks_survive() {
    let mut isolate = isolate();
    isolate.interrupts().post(|cx| {
        cx.interrupts().request(|cx| Err(cx.terminate(Termination::Interrupted)));
        run(cx, "for (;;);").map(drop)
    });
    isolate.interrupts().post(|cx| run(cx, "var later = 1").map(drop));
    isolate.enter(|cx| {
        assert!(cx.run_tasks().is_err());
        assert_eq!(cx.take_termination(), Some(Termination::Interrupted));
        assert_eq!(run(cx, "later").unwrap(), "1");
    });
}

#[test]
fn a_task_wakes_the_host_and_is_dropped_with_the_isolate() {
    let (isolate, (waker, wakes)) = (isolate(), mpsc::channel());
    let interrupts = isolate.interrupts().clone();
    interrupts.set_waker(move || waker.send(()).unwrap());
    let (early, replies) = mpsc::channel();
    let late = early.clone();
    interrupts.post(sending(early, ()));
    assert_eq!(wakes.try_recv(), Ok(()));
    drop(isolate);
    interrupts.post(sending(late, ()));
    assert_eq!(replies.try_recv(), Err(mpsc::TryRecvError::Disconnected));
}
