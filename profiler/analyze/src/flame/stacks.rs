//! A tree of call stacks with an amount on each, which every input becomes.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::View;

/// Folded stacks grow with the square of the depth. What is deeper counts for the frame at this one.
const MAX_DEPTH: u16 = 512;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Frame {
    pub name: String,
    /// Empty for a built-in.
    pub file: String,
    /// From 1, or 0 if it is not known.
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stack(pub usize);

pub(super) const ROOT: Stack = Stack(0);

/// The amount in the profile that is shown, and in the one that it is compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Amount {
    pub now: u64,
    pub base: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub caller: Stack,
    pub frame: usize,
    /// Without that of the callees.
    pub own: Amount,
    pub depth: u16,
}

pub struct Stacks {
    pub(super) view: View,
    pub(super) is_difference: bool,
    pub(super) frames: Vec<Frame>,
    /// A caller comes before its callees. The root has no frame and no amount.
    pub(super) nodes: Vec<Node>,
    frame_numbers: FxHashMap<Frame, usize>,
    callees: FxHashMap<(Stack, usize), Stack>,
}

impl Amount {
    pub fn add(&mut self, other: Self) {
        self.now = self.now.saturating_add(other.now);
        self.base = self.base.saturating_add(other.base);
    }

    pub fn change(self) -> i64 {
        (i128::from(self.now) - i128::from(self.base)) as i64
    }
}

impl Stacks {
    pub(super) fn new(view: View) -> Self {
        Self {
            view,
            is_difference: false,
            frames: Vec::new(),
            nodes: vec![Node { caller: ROOT, frame: usize::MAX, own: Amount::default(), depth: 0 }],
            frame_numbers: FxHashMap::default(),
            callees: FxHashMap::default(),
        }
    }

    pub fn view(&self) -> View {
        self.view
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.iter().all(|node| node.own.now == 0)
    }

    /// Lines are left out, because they shift between two versions of a program.
    pub fn compared_with(&self, base: &Self) -> Self {
        let mut both = Self { is_difference: true, ..Self::new(self.view) };
        for (stacks, is_base) in [(self, false), (base, true)] {
            let frames =
                stacks.frames.iter().map(|it| both.number(Frame { line: 0, ..it.clone() }));
            let (frames, mut copies) = (Vec::from_iter(frames), vec![ROOT]);
            for &Node { caller, frame, own, .. } in &stacks.nodes[1..] {
                let copy = both.enter(copies[caller.0], frames[frame]);
                let (now, base) = if is_base { (0, own.now) } else { (own.now, 0) };
                both.nodes[copy.0].own.add(Amount { now, base });
                copies.push(copy);
            }
        }
        both
    }

    pub(super) fn number(&mut self, mut frame: Frame) -> usize {
        if frame.name.is_empty() {
            frame.name = "(anonymous)".into();
        }
        *self.frame_numbers.entry(frame).or_insert_with_key(|frame| {
            self.frames.push(frame.clone());
            self.frames.len() - 1
        })
    }

    pub(super) fn enter(&mut self, caller: Stack, frame: usize) -> Stack {
        let depth = self.nodes[caller.0].depth + 1;
        if depth > MAX_DEPTH {
            return caller;
        }
        *self.callees.entry((caller, frame)).or_insert_with(|| {
            self.nodes.push(Node { caller, frame, own: Amount::default(), depth });
            Stack(self.nodes.len() - 1)
        })
    }

    pub(super) fn add(&mut self, mut stack: Stack, amount: u64) {
        if stack == ROOT && amount > 0 {
            let frame = self.number(Frame { name: "(no stack)".into(), ..Frame::default() });
            stack = self.enter(ROOT, frame);
        }
        self.nodes[stack.0].own.add(Amount { now: amount, base: 0 });
    }

    /// The stacks that have an amount of their own.
    pub(super) fn weighted(&self) -> impl Iterator<Item = (Stack, Amount)> {
        let all = self.nodes.iter().enumerate().map(|(index, node)| (Stack(index), node.own));
        all.filter(|&(_, amount)| amount != Amount::default())
    }

    /// The numbers of the frames, innermost first.
    pub(super) fn frames_of(&self, stack: Stack) -> impl Iterator<Item = usize> {
        let nodes = successors(Some(&self.nodes[stack.0]), |it| Some(&self.nodes[it.caller.0]));
        nodes.take_while(|node| node.depth > 0).map(|node| node.frame)
    }

    /// For each stack, with the amounts of its callees.
    pub(super) fn totals(&self) -> Vec<Amount> {
        let mut totals = Vec::from_iter(self.nodes.iter().map(|node| node.own));
        for (index, node) in self.nodes.iter().enumerate().skip(1).rev() {
            let total = totals[index];
            totals[node.caller.0].add(total);
        }
        totals
    }
}

impl Frame {
    /// `app.js:12`, with the package's name for a file of a package.
    pub fn place(&self) -> String {
        let file = match self.file.rsplit_once("/node_modules/") {
            Some((_, in_package)) => in_package,
            None if self.file.starts_with("node:") => &self.file,
            None => self.file.rsplit(['/', '\\']).next().unwrap_or_default(),
        };
        if file.is_empty() || self.line == 0 {
            file.into()
        } else {
            format!("{file}:{}", self.line)
        }
    }
}
