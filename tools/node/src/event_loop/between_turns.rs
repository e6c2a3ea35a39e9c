//! Tasks for the moment at which no callback is half done.

use std::cell::RefCell;

use caroni_runtime::Cx;

type Task = Box<dyn FnOnce(&mut Cx<'_>) + Send>;

#[derive(Default)]
struct Tasks(RefCell<Vec<Task>>);

/// Runs `task` before the loop next waits, with nothing on the stack and no tick or job pending.
pub fn run_between_turns(cx: &Cx<'_>, task: impl FnOnce(&mut Cx<'_>) + Send + 'static) {
    cx.state::<Tasks>().0.borrow_mut().push(Box::new(task));
}

pub(super) fn run_pending(cx: &mut Cx<'_>) {
    for task in cx.state::<Tasks>().0.take() {
        cx.scope(|cx, _| task(cx));
    }
}
