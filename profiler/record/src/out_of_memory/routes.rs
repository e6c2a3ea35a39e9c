//! The ways in which objects are reached, as a tree.
//!
//! A route is a path with the particulars left out: all the items of an array share one, and so do
//! all the links of a list, whose route leads back to itself. So the tree follows the size of the
//! program, not of its data.

use caroni_runtime::inspect::Node;
use foldhash::HashMap;

use super::RetainerStep;
use super::classes::{ClassId, Classes};

/// With this many routes known, only a sample of the objects may bring in a new one.
const MAX_ROUTES: usize = 48 << 10;
/// The most steps in a cycle that is recognised.
const MAX_PERIOD: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RouteId(u32);

impl RouteId {
    pub(super) const START: Self = Self(0);
}

/// Tells references apart without spelling them out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Via {
    Item,
    /// A property, by the index of its name's node.
    Key(usize),
    /// By the address of a name or, for a local, of its function and the number of its register.
    Named(usize, u32),
    /// Steps that the tree had no room for.
    Elided,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub from: RouteId,
    pub via: Via,
    pub class: ClassId,
    /// It leads to a cell or the like, and so only lends its name to the next step.
    pub is_to_part: bool,
}

struct Route<'g> {
    last: Step,
    /// The first object that it led to.
    example: Option<Node<'g>>,
    reference: Box<str>,
    bytes: usize,
    /// The route from which the last step is taken again.
    cycle_end: Option<RouteId>,
}

#[derive(Default)]
pub(super) struct Path {
    pub steps: Vec<RetainerStep>,
    /// How much of the class lies at its end and beyond.
    pub bytes: usize,
    pub repeating: usize,
}

pub(super) struct Routes<'g> {
    /// A route comes after the one that it extends.
    all: Vec<Route<'g>>,
    by_step: HashMap<Step, RouteId>,
}

impl<'g> Routes<'g> {
    pub(super) fn new() -> Self {
        let last = Step {
            from: RouteId::START,
            via: Via::Elided,
            class: ClassId::ENGINE,
            is_to_part: false,
        };
        let start = Route { last, example: None, reference: "".into(), bytes: 0, cycle_end: None };
        Self { all: vec![start], by_step: HashMap::default() }
    }

    fn get(&self, id: RouteId) -> &Route<'g> {
        &self.all[id.0 as usize]
    }

    /// The route that ends in `step`, unless there is no room for it.
    pub(super) fn extend(
        &mut self,
        step: Step,
        target: Node<'g>,
        is_sampled: bool,
        reference: impl FnOnce() -> String,
    ) -> Option<RouteId> {
        if let Some(&known) = self.by_step.get(&step) {
            return Some(known);
        }
        if self.by_step.len() >= MAX_ROUTES && !is_sampled {
            return None;
        }
        let is_alike = |&id: &RouteId| Step { from: step.from, ..self.get(id).last } == step;
        let earlier = self.ancestry(step.from).take(MAX_PERIOD).find(is_alike);
        let id = earlier.unwrap_or(RouteId(self.all.len() as u32));
        match self.all.get_mut(id.0 as usize) {
            Some(repeated) => _ = repeated.cycle_end.get_or_insert(step.from),
            None => self.all.push(Route {
                last: step,
                example: Some(target),
                reference: reference().into(),
                bytes: 0,
                cycle_end: None,
            }),
        }
        self.by_step.insert(step, id);
        Some(id)
    }

    /// Bytes count only under a route that leads to their class.
    pub(super) fn add_bytes(&mut self, id: RouteId, class: ClassId, bytes: usize) {
        let route = &mut self.all[id.0 as usize];
        if route.last.class == class {
            route.bytes += bytes;
        }
    }

    /// The route and those that it extends, longest first.
    fn ancestry(&self, id: RouteId) -> impl Iterator<Item = RouteId> {
        std::iter::successors(Some(id), |&id| Some(self.get(id).last.from))
            .take_while(|&id| id != RouteId::START)
    }

    /// Follows the bulk of `class` from the roots, to its first object and on until it scatters.
    pub(super) fn heaviest(&self, class: ClassId, classes: &Classes<'_>) -> Path {
        let own = |route: &Route<'_>| if route.last.class == class { route.bytes } else { 0 };
        let mut totals: Vec<_> = self.all.iter().map(own).collect();
        let mut heaviest_next = vec![None::<u32>; totals.len()];
        for (index, route) in self.all.iter().enumerate().skip(1).rev() {
            let from = route.last.from.0 as usize;
            totals[from] += totals[index];
            if heaviest_next[from].is_none_or(|other| totals[other as usize] <= totals[index]) {
                heaviest_next[from] = Some(index as u32);
            }
        }
        let mut at = 0;
        while let Some(next) = heaviest_next[at].map(|next| next as usize)
            && (own(&self.all[at]) == 0 || 3 * totals[next] >= 2 * totals[at])
        {
            at = next;
        }
        self.path_to(RouteId(at as u32), totals[at], classes)
    }

    /// If `end` is in a cycle, the path goes once round that.
    fn path_to(&self, end: RouteId, bytes: usize, classes: &Classes<'_>) -> Path {
        let cycle = self.ancestry(end).take(MAX_PERIOD).find_map(|start| {
            let last = self.get(start).cycle_end?;
            self.ancestry(last).any(|id| id == end).then_some((start, last))
        });
        let mut ids: Vec<_> = self.ancestry(cycle.map_or(end, |(_, last)| last)).collect();
        ids.reverse();
        let (mut path, mut lent, mut is_repeating) =
            (Path { bytes, ..Path::default() }, None, false);
        for (index, &id) in ids.iter().enumerate() {
            let route = self.get(id);
            is_repeating |= cycle.is_some_and(|(start, _)| start == id);
            let reference = lent.take().unwrap_or(&route.reference);
            if route.last.is_to_part && index + 1 < ids.len() {
                lent = Some(reference);
                continue;
            }
            let class = classes.name(route.last.class, route.example);
            path.steps.push(RetainerStep { reference: reference.to_string(), class });
            path.repeating += usize::from(is_repeating);
        }
        path
    }
}
