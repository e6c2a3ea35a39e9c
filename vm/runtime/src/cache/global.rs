//! Cached access to global bindings. An entry has no shape: it points into the table of the global
//! object or of the lexical bindings, while the global object's validity cell holds.

use crate::*;

impl<'s> Cx<'s> {
    /// The value of a global binding, unless there is none.
    pub(crate) fn load_global(
        &mut self,
        site: Option<Site<'_>>,
        name: Key<'_>,
    ) -> Result<Option<Local<'s>>> {
        if let Some(value) = site.and_then(|site| site.entry.table_value()) {
            return Ok(Some(self.root(value)));
        }
        let value = self.get_global(name)?;
        self.cache_global(site, name, Attributes::empty()).map(|()| value)
    }

    pub(crate) fn store_global(
        &mut self,
        site: Option<Site<'_>>,
        name: Key<'_>,
        value: Local<'_>,
        strict: bool,
    ) -> Result<()> {
        if site.and_then(|site| site.entry.set_table_value(self.raw(value))).is_some() {
            return Ok(());
        }
        self.set_global(name, value, strict)?;
        self.cache_global(site, name, Attributes::WRITABLE)
    }

    fn cache_global(
        &mut self,
        site: Option<Site<'_>>,
        name: Key<'_>,
        needed: Attributes,
    ) -> Result<()> {
        let global = self.global_object();
        site.inspect(|site| site.note_run());
        let Some(site) = site.filter(|_| !global.is_exotic()) else { return Ok(()) };
        let own = |holder: Local<'s, JsObject>| Some((holder, self.raw(holder).find_own(name)?));
        let Some((holder, found)) = own(self.global_lexicals()).or_else(|| own(global)) else {
            return Ok(());
        };
        // A binding that has had only one value may keep it, and is not stored to by a cache.
        let changes =
            |table: Raw<'_, PropertyTable>| table.find(name).is_some_and(|it| table.changes(it));
        if found.details.is_plain()
            && (needed.is_empty() || self.raw(holder).property_table().is_some_and(changes))
            && found.details.has(needed)
            && !self.raw(holder).read(found.location).is_hole()
            && let Some(plan) = self.plan_table(global, holder, name, found, Access::Table)?
        {
            if site.entry.handler().access() == Access::Empty {
                site.note_change();
            }
            let trace = site.start_trace();
            site.entry.fill(&Plan { shape: None, ..plan });
            trace.into_iter().for_each(SiteTrace::finish);
        }
        Ok(())
    }
}
