//! Growable sequences in the heap, for scratch space whose size a script controls.

use crate::*;

impl<'s> Cx<'s> {
    pub fn new_list(&mut self) -> Result<Local<'s, List>> {
        self.allocate()
    }

    pub fn new_list_with_capacity(&mut self, capacity: usize) -> Result<Local<'s, List>> {
        let list = self.new_list()?;
        list.set_items(self.allocate_array::<FixedArray>(capacity)?);
        Ok(list)
    }

    pub fn new_fixed_array(&mut self, values: &[Local<'_>]) -> Result<Local<'s, FixedArray>> {
        let array = self.allocate_array::<FixedArray>(values.len())?;
        values.iter().enumerate().for_each(|(index, &value)| array.set_at(index, value));
        Ok(array)
    }

    /// Adds `value` to a weak list, and gives the list that holds it: this one, or a new one
    /// without the entries that have died or that `keep` rejects.
    pub fn weak_list_push(
        &mut self,
        list: Option<Local<'s, WeakList>>,
        value: Local<'_>,
        keep: fn(Raw<'_>) -> bool,
    ) -> Result<Local<'s, WeakList>> {
        let list = match list {
            Some(list) if (list.used() as usize) < list.slot_count() => list,
            None => self.allocate_array(2)?,
            Some(full) => {
                let live = self.raw(full).entries().filter(|&entry| keep(entry)).count();
                let grown = self.allocate_array::<WeakList>(2 * live + 2)?;
                self.raw(full)
                    .entries()
                    .filter(|&entry| keep(entry))
                    .for_each(|entry| grown.append(entry));
                grown
            }
        };
        list.append(value);
        Ok(list)
    }
}

impl<P: Place> Handle<'_, P, WeakList> {
    fn append(self, value: impl Is<Value>) {
        self.set_at(self.used() as usize, value);
        self.set_used(self.used() + 1);
    }
}

impl<'h> Raw<'h, WeakList> {
    /// The entries that are still alive.
    pub fn entries(self) -> impl Iterator<Item = Raw<'h>> {
        (0..self.slot_count()).filter_map(move |index| self.try_at(index))
    }

    /// In a list that is used as a hash table, the live entries that may have this hash. A slot whose
    /// entry has died is a tombstone until it is reused.
    #[inline]
    pub(crate) fn probe(self, hash: u32) -> impl Iterator<Item = Raw<'h>> {
        let mask = self.slot_count() - 1;
        (hash as usize..)
            .map(move |index| self.slot(index & mask))
            .take_while(|slot| !slot.is_hole())
            .filter_map(Raw::occupied)
    }

    /// Adds to a list that is used as a hash table, and has room.
    pub(crate) fn insert_hashed(self, hash: u32, value: impl Is<Value>) {
        let mask = self.slot_count() - 1;
        let mut index = hash as usize & mask;
        while self.try_at(index).is_some() {
            index = (index + 1) & mask;
        }
        self.set_used(self.used() + u32::from(self.slot(index).is_hole()));
        self.set_at(index, value);
    }
}

impl<P: Place> Handle<'_, P, List> {
    pub fn len(self) -> usize {
        self.count() as usize
    }

    pub fn is_empty(self) -> bool {
        self.count() == 0
    }

    pub fn set(self, index: usize, value: impl Is<Value>) {
        self.peek().items_holding(index).set_at(index, value);
    }

    /// Drops the items from `length` on.
    pub fn truncate(self, length: usize) {
        (length..self.len()).for_each(|index| self.peek().items_holding(index).clear_at(index));
        self.set_count(self.len().min(length) as u32);
    }
}

impl<'h> Raw<'h, List> {
    fn items_holding(self, index: usize) -> Raw<'h, FixedArray> {
        self.items().filter(|_| index < self.len()).expect("a list index is out of range")
    }

    pub fn get(self, index: usize) -> Raw<'h> {
        self.items_holding(index).at(index)
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Raw<'h>> + ExactSizeIterator + Clone {
        (0..self.len()).map(move |index| self.get(index))
    }
}

impl Local<'_, List> {
    pub fn get<'s>(self, cx: &Cx<'s>, index: usize) -> Local<'s> {
        cx.root(cx.raw(self).get(index))
    }

    #[inline]
    pub fn push(self, cx: &mut Cx<'_>, value: impl Is<Value>) -> Result<()> {
        let length = self.len();
        match cx.raw(self).items() {
            Some(items) if length < items.slot_count() => items.set_at(length, value),
            _ => cx.scope(|cx, _| self.grow_with(cx, cx.value(value)))?,
        }
        self.set_count(length as u32 + 1);
        Ok(())
    }

    pub fn pop<'s>(self, cx: &Cx<'s>) -> Option<Local<'s>> {
        let last = self.len().checked_sub(1)?;
        let value = self.get(cx, last);
        self.truncate(last);
        Some(value)
    }

    fn grow_with(self, cx: &mut Cx<'_>, value: Local<'_>) -> Result<()> {
        let length = self.len();
        let grown = cx.allocate_array::<FixedArray>(length + length / 2 + 4)?;
        if let Some(items) = cx.raw(self).items() {
            grown.copy_slots(0, items, 0, length);
        }
        grown.set_at(length, value);
        self.set_items(grown);
        Ok(())
    }
}
