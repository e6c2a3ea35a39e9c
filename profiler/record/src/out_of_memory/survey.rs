//! The walk. It is breadth-first, so that routes are short, until its queue is full.

use std::collections::VecDeque;

use caroni_runtime::RootKind;
use caroni_runtime::inspect::{Activation, Category, Edge, Family, HeapGraph, Label, Node};

use super::classes::{ClassId, Classes};
use super::routes::{RouteId, Routes, Step, Via};
use super::{describe_function, presentable};

/// While this many objects wait, the walk goes depth-first, as far as `MAX_DEPTH`.
const MAX_QUEUED: usize = 16 << 10;
const MAX_DEPTH: usize = 32;
/// An object is sampled for each this many bytes. Whatever is large is sure to be among them.
const SAMPLE_BYTES: usize = 256 << 10;

/// How an object was reached, and the class that it counts under.
#[derive(Clone, Copy)]
struct Position {
    route: RouteId,
    class: ClassId,
    /// There are steps after `route` that were not recorded.
    is_adrift: bool,
}

pub(super) struct Survey<'g> {
    pub classes: Classes<'g>,
    pub routes: Routes<'g>,
    seen: Vec<u64>,
    queue: VecDeque<(Node<'g>, Position)>,
    until_sample: usize,
}

fn named(name: &str) -> Via {
    Via::Named(name.as_ptr().addr(), name.len() as u32)
}

impl<'g> Survey<'g> {
    /// Lasting roots go first, and outer frames before inner ones, so that an object is credited to
    /// what keeps it and not to what happens to be working on it.
    pub(super) fn of(graph: &'g HeapGraph<'g>) -> Self {
        let mut survey = Self {
            classes: Classes::new(),
            routes: Routes::new(),
            seen: vec![0; graph.node_count().div_ceil(64)],
            queue: VecDeque::new(),
            until_sample: 0,
        };
        survey.root(graph.global_object(), named("globalThis"), || "globalThis".into());
        graph.for_each_root(|kind, node| match kind {
            RootKind::Named(name) | RootKind::Persistent(Some(name)) => {
                survey.root(node, named(name), || format!("(root {name})"));
            }
            RootKind::Persistent(None) => {
                survey.root(node, Via::Item, || "(a persistent handle)".into())
            }
            _ => {}
        });
        survey.drain();
        let activations: Vec<_> = graph.activations().collect();
        activations.into_iter().rev().for_each(|activation| survey.frame(activation));
        graph.for_each_root(|_, node| {
            survey.root(node, Via::Elided, || "(a running built-in)".into())
        });
        survey.drain();
        survey
    }

    fn frame(&mut self, activation: Activation<'g>) {
        let function = activation.function();
        let mut local = |node, number, name: &dyn Fn() -> String| {
            let via = Via::Named(activation.function_key(), number);
            self.root(node, via, || format!("{} (in {})", name(), describe_function(function)));
            self.drain();
        };
        activation.scope().into_iter().for_each(|node| local(node, 0, &|| "the scope".into()));
        activation.receiver().into_iter().for_each(|node| local(node, 1, &|| "this".into()));
        for (register, node) in activation.locals() {
            let name =
                || activation.variable_name(register).map_or("a temporary".into(), presentable);
            local(node, register.0, &name);
        }
    }

    fn root(&mut self, node: Node<'g>, via: Via, reference: impl FnOnce() -> String) {
        if self.claim(node) {
            let start =
                Position { route: RouteId::START, class: ClassId::ENGINE, is_adrift: false };
            let position = self.count(node, start, Some(via), reference);
            self.schedule(node, position, 0);
        }
    }

    fn drain(&mut self) {
        while let Some((node, position)) = self.queue.pop_front() {
            self.expand(node, position, 0);
        }
    }

    fn claim(&mut self, node: Node<'_>) -> bool {
        let (cell, bit) = (&mut self.seen[node.index() / 64], 1 << (node.index() % 64));
        std::mem::replace(cell, *cell | bit) & bit == 0
    }

    fn schedule(&mut self, node: Node<'g>, position: Position, depth: usize) {
        if self.queue.len() < MAX_QUEUED || depth == MAX_DEPTH {
            self.queue.push_back((node, position));
        } else {
            self.expand(node, position, depth + 1);
        }
    }

    fn expand(&mut self, holder: Node<'g>, from: Position, depth: usize) {
        let (is_table, family) = (holder.is_table(), holder.family());
        holder.for_each_edge(|edge, node| {
            if matches!(edge, Edge::Weak(_)) || !self.claim(node) {
                return;
            }
            let via = match edge {
                Edge::Property(Label::Text(key)) if !is_table => Via::Key(key.index()),
                Edge::Property(Label::Fixed(name)) | Edge::Variable(name) => named(name),
                Edge::Internal(name) | Edge::Shortcut(name) => named(name),
                _ => Via::Item,
            };
            let is_a_step = match node.family() {
                None => family.is_some() && matches!(edge, Edge::Property(_) | Edge::Variable(_)),
                own @ Some(Family::Category(Category::Code | Category::Shape)) => own != family,
                Some(_) => true,
            };
            let position = self.count(node, from, is_a_step.then_some(via), || spell(edge, via));
            self.schedule(node, position, depth);
        });
    }

    /// Counts a node that is reached from `from`, by a step of its own if there is a `via`.
    fn count(
        &mut self,
        node: Node<'g>,
        from: Position,
        via: Option<Via>,
        reference: impl FnOnce() -> String,
    ) -> Position {
        let (size, family) = (node.size(), node.family());
        // A sample that falls on a part of an object passes to the next whole one.
        self.until_sample = self.until_sample.saturating_sub(size);
        let is_sampled = self.until_sample == 0 && family.is_some();
        if is_sampled {
            self.until_sample = SAMPLE_BYTES;
        }
        let class =
            family.map_or(from.class, |family| self.classes.enrol(node, family, is_sampled));
        let mut position = Position { class, ..from };
        if let Some(via) = via {
            let step = Step { from: from.route, via, class, is_to_part: family.is_none() };
            let route = match from.is_adrift {
                true => {
                    self.routes
                        .extend(Step { via: Via::Elided, ..step }, node, is_sampled, || "…".into())
                }
                false => self.routes.extend(step, node, is_sampled, reference),
            };
            position =
                Position { route: route.unwrap_or(from.route), class, is_adrift: route.is_none() };
        }
        self.classes.add_bytes(class, size);
        self.routes.add_bytes(position.route, class, size);
        position
    }
}

fn spell(edge: Edge<'_>, via: Via) -> String {
    match edge {
        _ if via == Via::Item => "[*]".into(),
        Edge::Property(label) => presentable(format_args!(".{label}")),
        Edge::Variable(name) => presentable(name),
        Edge::Internal(name) | Edge::Shortcut(name) => format!("({name})"),
        _ => "[*]".into(),
    }
}
