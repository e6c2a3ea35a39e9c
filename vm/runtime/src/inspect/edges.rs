//! What each node refers to, and under which names.

use caroni_heap::Tail;

use super::{Label, Node};
use crate::*;

/// How one node refers to another. All but `Weak` keep their target alive.
#[derive(Clone, Copy)]
pub enum Edge<'g> {
    Property(Label<'g>),
    /// An indexed property, or an item of an internal array.
    Element(u32),
    /// A variable in a context.
    Variable(&'g str),
    /// A variable in a frame, which an unnamed edge leads to as well. Of a frame that is running, it
    /// has the function.
    Local(Label<'g>, Option<Raw<'g, FunctionInfo>>),
    Internal(&'static str),
    Weak(&'static str),
    /// Stands for a longer path.
    Shortcut(&'static str),
    /// To the value of this one of [`HeapGraph::ephemerons`](super::HeapGraph::ephemerons), from
    /// either its key or its table.
    Ephemeron(usize),
}

impl<'g> Node<'g> {
    pub fn for_each_edge(self, mut visitor: impl FnMut(Edge<'g>, Self)) {
        let visit = &mut |edge, target: Option<Self>| {
            target.into_iter().for_each(|target| visitor(edge, target));
        };
        if let Some(object) = self.object.cast::<JsObject>() {
            self.properties(object, visit);
            self.elements(object, visit);
            for (name, value) in self.saved_variables().into_iter().flatten() {
                visit(Edge::Local(name, None), Some(value));
            }
        }
        self.fields(visit);
        self.items(visit);
        self.dependent_values(visit);
        // The shape that all objects of an internal kind share is a root, and tells nothing.
        let shape = self.shape();
        let common = self.graph.isolate.roots.kind_shapes.get(shape.instance_kind() as usize);
        if common.is_none_or(|common| common.word() != shape.word()) {
            visit(Edge::Internal("map"), self.beside(shape));
        }
    }

    fn properties(self, object: Raw<'g, JsObject>, visit: &mut impl FnMut(Edge<'g>, Option<Self>)) {
        let mut property = |key: Raw<'g, PropertyKey>, location| {
            // Inside an allocation, an object may still be waiting for its store.
            let is_stored = match location {
                Location::OutOfLine(_) => object.property_array().is_some(),
                _ => !matches!(location, Location::Derived(_)),
            };
            if is_stored && let Some(value) = self.beside(object.read(location)) {
                visit(Edge::Property(self.key_label(key)), Some(value));
            }
        };
        let shape = object.shape();
        match object.property_table() {
            Some(table) => table.keys().for_each(|(at, key)| property(key, Location::Table(at))),
            None => shape.properties().for_each(|(key, it)| property(key, shape.location(it))),
        }
        let function = object.cast::<JsFunction>();
        let prototype = function.and_then(Raw::known_prototype).and_then(|it| self.beside(it));
        visit(Edge::Property(Label::Fixed("prototype")), prototype);
        let parent = object.direct_prototype().and_then(|it| self.beside(it));
        visit(Edge::Property(Label::Fixed("__proto__")), parent);
        visit(Edge::Internal("properties"), object.named_store().and_then(|it| self.beside(it)));
    }

    fn elements(self, object: Raw<'g, JsObject>, visit: &mut impl FnMut(Edge<'g>, Option<Self>)) {
        let Some(store) = object.element_store().and_then(|it| self.beside(it)) else { return };
        match object.element_table() {
            None if let Some(queue) = object.element_queue() => {
                let items = self.beside(queue.items()).into_iter().flat_map(Self::tail);
                let elements = (0..).zip(items.skip(queue.start() as usize));
                elements.for_each(|(at, [value])| visit(Edge::Element(at), value))
            }
            Some(table) => (table.keys().filter_map(|(entry, key)| Some((entry, key.as_index()?))))
                .for_each(|(entry, at)| visit(Edge::Element(at), self.beside(table.value(entry)))),
            None => {
                (0..).zip(store.tail()).for_each(|(at, [value])| visit(Edge::Element(at), value))
            }
        }
        visit(Edge::Internal("elements"), Some(store));
    }

    /// The slots that the kind declares.
    fn fields(self, visit: &mut impl FnMut(Edge<'g>, Option<Self>)) {
        let (description, layout) = (self.description(), self.shape().layout());
        for (slot, name) in description.strong.iter().enumerate() {
            // SAFETY: a layout's strong slots begin with those of the description.
            visit(Edge::Internal(name), unsafe { self.target(layout.strong_offset() + slot * 8) });
        }
        for (slot, name) in description.weak.iter().enumerate() {
            // SAFETY: a layout's weak slots are those of the description.
            visit(Edge::Weak(name), unsafe { self.target(layout.weak_offset() + slot * 8) });
        }
    }

    /// The slots of the tail.
    fn items(self, visit: &mut impl FnMut(Edge<'g>, Option<Self>)) {
        match self.description().tail {
            // Their contents are edges of the one object that owns them.
            _ if self.object.is::<Elements>() || self.object.is::<PropertyArray>() => {}
            Some(Tail::Strong) => {
                let scope = self.object.cast::<Context>().map(Raw::scope);
                for (at, [value]) in (0..).zip(self.tail()).filter(|(_, [it])| it.is_some()) {
                    visit(
                        scope.map_or(Edge::Element(at), |it| Edge::Variable(it.slot_name(at))),
                        value,
                    );
                }
            }
            Some(Tail::Weak) => self.tail().for_each(|[entry]| visit(Edge::Weak("entry"), entry)),
            Some(Tail::Caches) => self.tail().for_each(|[weak, strong]| {
                visit(Edge::Weak("cached"), weak);
                visit(Edge::Internal("cached"), strong);
            }),
            Some(Tail::Ephemerons) => self.tail().for_each(|[key, value]| {
                visit(Edge::Weak("key"), key);
                // What is its own key, as a constant of optimized code is, is only held weakly.
                let value = value.filter(|value| key.is_none_or(|key| key.object != value.object));
                let triple =
                    key.zip(value).map(|(key, value)| [key, self, value].map(Self::compress));
                let number = triple.and_then(|it| self.graph.ephemerons.binary_search(&it).ok());
                visit(number.map_or(Edge::Internal("value"), Edge::Ephemeron), value);
            }),
            Some(Tail::Bytes | Tail::Halfwords | Tail::Words) | None => {}
        }
    }

    /// The values of the ephemerons whose key this is.
    fn dependent_values(self, visit: &mut impl FnMut(Edge<'g>, Option<Self>)) {
        let (ephemerons, key) = (&self.graph.ephemerons, self.compress());
        let first = ephemerons.partition_point(|&[other, ..]| other < key);
        let own = ephemerons[first..].iter().take_while(|&&[other, ..]| other == key);
        for (number, &[.., value]) in (first..).zip(own) {
            visit(Edge::Ephemeron(number), Some(self.graph.decompress(value)));
        }
    }
}
