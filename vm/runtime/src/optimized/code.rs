//! The life of an optimized version: from a request, through the compiler, until it is invalid.

use std::cell::OnceCell;
use std::fmt::{self, Display};
use std::time::Instant;

use caroni_heap::Space;

use super::facts::Watches;
use super::{ConstantId, Findings, Origin, Tables};
use crate::realm::RealmShape;
use crate::*;

/// The addresses that an optimized version is compiled for.
#[derive(Clone)]
pub struct Placement {
    pub id: u64,
    pub name: String,
    pub abi: Abi,
    /// The `OptimizedCode`.
    pub code: usize,
    /// The words through which helpers take their operands.
    pub operands: usize,
    /// The count of checks until one has to deoptimize, if that is to happen.
    pub stress: Option<usize>,
    /// The code takes over a running frame, and the runtime has checked the stack.
    pub is_for_loop: bool,
    pub wants_listing: bool,
}

impl Placement {
    /// The slot from which the code reads a constant, which may move.
    pub fn constant_address(&self, id: ConstantId) -> usize {
        self.code + OptimizedCode::TAIL_OFFSET + (2 * id.0 as usize + 1) * size_of::<Word>()
    }
}

struct Record {
    requested: Instant,
    installed: OnceCell<Installed>,
}

struct Installed {
    entry: Entry,
    tables: Tables,
    pc_table: probe::PcTable,
    _memory: Box<dyn Send>,
}

/// What to optimize.
#[derive(Clone, Copy)]
pub(super) struct Order<'s> {
    pub(super) code: Local<'s, Code>,
    /// The header of the loop at which the code is to take a frame over.
    pub(super) loop_offset: Option<u32>,
    /// The context in which the code starts.
    pub(super) context: Local<'s>,
    /// It is compiled on this thread.
    pub(super) is_at_once: bool,
    pub(super) keeps_what_never_ran: bool,
}

impl<'h> Raw<'h, Code> {
    /// Its valid versions, with those that are being compiled.
    pub(super) fn versions(self) -> impl Iterator<Item = Raw<'h, OptimizedCode>> {
        std::iter::successors(self.optimized(), |version| version.next())
            .filter(|it| !it.is_invalid())
    }

    pub(crate) fn version(self, loop_offset: Option<u32>) -> Option<Raw<'h, OptimizedCode>> {
        self.versions().find(|version| version.loop_offset() == loop_offset)
    }

    fn unlink_invalid_versions(self) {
        let valid: Vec<_> = self.versions().collect();
        self.clear_optimized();
        for version in valid.into_iter().rev() {
            self.link(version);
        }
    }

    fn link(self, version: Raw<'_, OptimizedCode>) {
        self.optimized().map_or_else(|| version.clear_next(), |earlier| version.set_next(earlier));
        self.set_optimized(version);
    }
}

impl<'h> Raw<'h, OptimizedCode> {
    pub(super) fn loop_offset(self) -> Option<u32> {
        self.entered_at().checked_sub(1)
    }

    /// A constant of code that is valid or running.
    #[inline]
    pub(super) fn constant(self, id: ConstantId) -> Raw<'h> {
        self.slot(2 * id.0 as usize + 1)
    }

    /// The bytecode that an instruction is in.
    #[inline]
    pub(super) fn code_at(self, origin: Origin) -> Raw<'h, Code> {
        self.constant(self.tables().inlinings[origin.inlining as usize].code).expect()
    }

    #[inline]
    fn record(self) -> &'h Record {
        // SAFETY: `owner` keeps the record, which does not move, from before anyone sees this object.
        unsafe { &*std::ptr::with_exposed_provenance(self.record_address()) }
    }

    /// `None` while it is being compiled.
    pub(crate) fn entry(self) -> Option<Entry> {
        self.record().installed.get().map(|installed| installed.entry)
    }

    #[inline]
    pub(super) fn tables(self) -> &'h Tables {
        &self.record().installed.get().expect("code that runs is installed").tables
    }

    /// An index into the positions of its tables.
    pub(super) fn position_at_machine_pc(self, pc: usize) -> Option<u32> {
        let installed = self.record().installed.get()?;
        installed.pc_table.offset_at(pc.wrapping_sub(installed.entry as usize))
    }

    /// Keeps the code from being entered again. It writes only raw fields, so a collection may call it.
    pub(super) fn invalidate(self, cause: &dyn Display) {
        if !self.is_invalid() {
            self.trace(Topics::DEOPTIMIZATION, "invalidating", format_args!(": {cause}"));
            self.discard();
        }
    }

    /// As [`invalidate`](Self::invalidate), in silence.
    pub(super) fn discard(self) {
        if self.is_invalid() {
            return;
        }
        let code = self.code();
        self.set_is_invalid(true);
        code.set_invalidations(code.invalidations().saturating_add(1));
        code.cool_down();
        code.choose_entry();
        self.isolate.optimizer.has_invalid_code.set(true);
    }

    fn trace(self, topic: Topics, event: &str, details: fmt::Arguments<'_>) {
        let (tracer, code) = (&self.isolate.tracer, self.code());
        if !tracer.follows(topic, code.info()) {
            return;
        }
        match self.loop_offset() {
            Some(offset) => (tracer.output)(format_args!(
                "[{event} a loop of {}{details}]",
                code.place_of(offset)
            )),
            None => {
                let place = code.info().place(code.info().source_start());
                (tracer.output)(format_args!("[{event} {place}{details}]"));
            }
        }
    }
}

impl<'s> Cx<'s> {
    /// Starts an optimization. A function that the compiler refuses is not offered again.
    #[cold]
    pub(super) fn optimize(&mut self, order: Order<'_>) -> Result<()> {
        let realm = self.root(self.raw(order.code).info().realm());
        self.in_realm(realm, |cx| cx.scope(|cx, _| cx.optimize_in_realm(order)))
    }

    fn optimize_in_realm(&mut self, order: Order<'_>) -> Result<()> {
        let isolate = self.isolate;
        let Some(compiler) = &isolate.tiering.compiler else { return Ok(()) };
        let requested = Instant::now();
        self.ensure_feedback(order.code)?;
        // The broker cannot allocate.
        let arrays = [ElementsKind::PackedSmi, ElementsKind::Packed].map(RealmShape::Array);
        for which in arrays.into_iter().chain([RealmShape::ArrayIterator]) {
            self.realm_shape(which)?;
        }
        let (draft, findings) = loop {
            let (draft, findings) = self.consult(order, |broker| compiler.draft(broker));
            if findings.missing_stand_ins.is_empty() {
                break (draft, findings);
            }
            findings
                .missing_stand_ins
                .iter()
                .try_for_each(|stand_in| self.make_stand_in(stand_in))?;
        };
        let Some(draft) = draft else {
            order.code.set_invalidations(u8::MAX);
            return Ok(());
        };
        let version = self.new_version(order, findings, requested)?;
        if version.is_invalid() {
            return Ok(());
        }
        self.raw(version).trace(Topics::OPTIMIZATION, "optimizing", format_args!(""));
        version.set_id(isolate.tiering.expect_output(version.word(), Default::default()));
        let (info, optimizer) = (self.raw(order.code).info(), &isolate.optimizer);
        let placement = Placement {
            id: version.id(),
            name: info.debug_name().to_string(),
            abi: Abi::of(isolate),
            code: version.address().get(),
            operands: optimizer.operands.as_ptr().expose_provenance(),
            stress: optimizer
                .settings
                .stress
                .map(|_| optimizer.stress_countdown.as_ptr().expose_provenance()),
            is_for_loop: order.loop_offset.is_some(),
            wants_listing: isolate.tracer.follows(Topics::GRAPHS, info),
        };
        if order.is_at_once {
            return self.install_output(placement.id, draft.finish(&placement));
        }
        compiler.submit_draft(draft, placement, isolate.interrupts.clone());
        Ok(())
    }

    fn new_version(
        &mut self,
        order: Order<'_>,
        findings: Findings<'_>,
        requested: Instant,
    ) -> Result<Local<'s, OptimizedCode>> {
        let Findings { constants, facts, .. } = findings;
        let charge = self.charge(facts.len() * Watches::BYTES_PER_FACT)?;
        let owner = self.new_foreign(Record { requested, installed: OnceCell::new() }, charge)?;
        let version = self.allocate_in::<OptimizedCode>(constants.len(), Space::Pinned)?;
        let record: *const Record = owner.get().expect("it was just made");
        version.set_owner(owner);
        version.set_record_address(record.expose_provenance());
        version.set_code(order.code);
        version.set_entered_at(order.loop_offset.map_or(0, |offset| offset + 1));
        constants
            .iter()
            .flatten()
            .enumerate()
            .for_each(|(slot, &value)| version.set_at(slot, value));

        let root = &self.isolate.roots.optimized_code;
        let all = root.try_get(self).map(|list| self.root(list));
        root.set(self.weak_list_push(all, version.upcast(), |_| true)?);
        self.raw(order.code).link(self.raw(version));
        self.raw(version).rely_on(facts);
        Ok(version)
    }

    pub(crate) fn install_optimized(
        &mut self,
        version: Local<'_, OptimizedCode>,
        output: Option<Box<dyn Output>>,
    ) -> Result<()> {
        let installed = output.map_or(Ok(false), |output| self.try_install(version, output));
        let version = self.raw(version);
        if !matches!(installed, Ok(true)) && !version.is_invalid() {
            version.discard();
            version.code().set_invalidations(u8::MAX);
        }
        installed.map(drop)
    }

    fn try_install(
        &mut self,
        version: Local<'_, OptimizedCode>,
        mut output: Box<dyn Output>,
    ) -> Result<bool> {
        let (mut tables, pc_table) = (output.take_tables(), output.pc_table().clone());
        let (listing, length) = (tables.listing.take(), pc_table.code_length());
        let owner = version.owner(self).expect("a version has a record");
        self.recharge_foreign(
            owner,
            owner.payload_size() + output.size() + pc_table.size() + tables.trim(),
        )?;
        let version = self.raw(version);
        let Some((entry, memory)) = (!version.is_invalid()).then(|| output.install()).flatten()
        else {
            return Ok(false);
        };
        let (record, code) = (version.record(), version.code());
        record.installed.get_or_init(|| Installed { entry, tables, pc_table, _memory: memory });
        self.announce_machine_code(code, entry as usize..entry as usize + length);
        let milliseconds = record.requested.elapsed().as_secs_f64() * 1e3;
        version.trace(
            Topics::OPTIMIZATION,
            "optimized",
            format_args!(": {length} bytes after {milliseconds:.1} ms"),
        );
        if let Some(listing) = listing {
            version.trace(Topics::GRAPHS, "graph of", format_args!(""));
            (self.isolate.tracer.output)(format_args!("{listing}"));
        }
        code.choose_entry();
        if version.loop_offset().is_some() {
            code.interrupt_loops();
        } else {
            code.forgo_baseline();
        }
        Ok(true)
    }

    /// Lets go of invalid code, which is freed once no frame runs it.
    pub(crate) fn unlink_invalid_code(&self) {
        if self.isolate.optimizer.has_invalid_code.take() {
            // SAFETY: the context is borrowed.
            for version in unsafe { self.isolate.all_optimized_code() }.filter(|it| it.is_invalid())
            {
                version.code().unlink_invalid_versions();
                version.clear_next();
            }
        }
    }
}
