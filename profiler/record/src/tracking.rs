//! Notes the stack of every allocation, for snapshots to show.

use caroni_runtime::probe::{Allocation, FunctionKey, SourceFrame, Tag, Verdict};
use caroni_runtime::{Cx, LineAndColumn};
use foldhash::HashMap;

use crate::recorder::{Shared, running};
use crate::stacks::{CallTree, Functions, ROOT};

/// Of a deeper stack, the outer frames are left out.
const DEPTH: usize = 64;

type Instruction = (FunctionKey, Option<u32>);

/// An expression that allocates, or that calls what does.
#[derive(Clone, Copy, Default)]
pub(crate) struct Site {
    pub(crate) function: u32,
    pub(crate) position: Option<LineAndColumn>,
}

/// All that one stack has allocated, dead or alive.
#[derive(Clone, Copy, Default)]
pub(crate) struct Total {
    pub(crate) count: u64,
    pub(crate) bytes: u64,
}

/// The tree's labels are indices of `sites`, and an object's tag is its node.
#[derive(Default)]
pub(crate) struct Traces {
    pub(crate) functions: Functions,
    pub(crate) sites: Vec<Site>,
    pub(crate) tree: CallTree,
    pub(crate) totals: Vec<Total>,
    allocations: u64,
    site_of_instruction: HashMap<Instruction, u32>,
    site_of_position: HashMap<(u32, Option<(u32, u32)>), u32>,
    /// The last stack from the outside in, with the node at each frame. The next shares most of it.
    last_stack: Vec<(Instruction, u32)>,
}

/// Starts, unless it has started. Tells whether it did.
pub fn start(cx: &Cx<'_>) -> bool {
    if traces(cx).is_some() {
        return false;
    }
    let (sites, totals) = (vec![Site::default()], vec![Total::default()]);
    let traces = Shared::new(Traces { sites, totals, ..Traces::default() });
    running(cx).replace(Some(traces.clone()));
    let probe = move |cx: &Cx<'_>, it| Verdict { tag: traces.lock().record(cx, it), gap: 0 };
    cx.watch_allocations(Tag::Trace, 0, Box::new(probe));
    true
}

/// Stops, and forgets the stacks.
pub fn stop(cx: &Cx<'_>) {
    cx.unwatch_allocations(Tag::Trace);
    running::<Shared<Traces>>(cx).take();
}

/// Tells any thread whether the program is at work.
pub struct Meter(Shared<Traces>);

/// Starts the tracking, unless it has started.
pub fn meter(cx: &Cx<'_>) -> Meter {
    start(cx);
    Meter(traces(cx).unwrap_or_default())
}

impl Meter {
    /// How many there have been. It waits while a snapshot is being taken.
    pub fn allocations(&self) -> u64 {
        self.0.lock().allocations
    }
}

pub(crate) fn traces(cx: &Cx<'_>) -> Option<Shared<Traces>> {
    running(cx).borrow().clone()
}

impl Traces {
    fn record(&mut self, cx: &Cx<'_>, allocation: Allocation) -> u32 {
        let mut stack = Vec::with_capacity(16);
        stack.extend(cx.source_frames().take(self.tree.depth(DEPTH)));
        let mut node = ROOT;
        for (level, &frame) in stack.iter().rev().enumerate() {
            let instruction = (frame.function(), frame.instruction());
            if self.last_stack.get(level).is_none_or(|&(last, _)| last != instruction) {
                let site = self.site(instruction, frame);
                self.last_stack.truncate(level);
                self.last_stack.push((instruction, self.tree.child_or_ancestor(node, site)));
            }
            node = self.last_stack[level].1;
        }
        self.totals.resize(self.tree.len(), Total::default());
        let total = &mut self.totals[node as usize];
        total.count += u64::from(!allocation.is_external);
        total.bytes += allocation.bytes as u64;
        self.allocations += 1;
        node
    }

    fn site(&mut self, instruction: Instruction, frame: SourceFrame<'_>) -> u32 {
        *self.site_of_instruction.entry(instruction).or_insert_with(|| {
            let (function, position) =
                (self.functions.number(frame), self.functions.position(frame));
            let key = (function, position.map(|it| (it.line, it.column)));
            *self.site_of_position.entry(key).or_insert_with(|| {
                self.sites.push(Site { function, position });
                self.sites.len() as u32 - 1
            })
        })
    }
}
