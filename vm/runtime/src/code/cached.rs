//! The code cache: bytecode that outlives its process, in a folder or in a script's hands.
//!
//! | a file's run | finds | writes |
//! |---|---|---|
//! | cold | nothing for this text | the entry's header |
//! | warm | the header | the top level at once, and the functions that ran at the end |
//! | hot | the entry | nothing |
//!
//! A failure to read or write only makes a run colder.

use std::cell::RefCell;

use caroni_bytecode::cache::{self, Entry, EntryFile, Key};
use caroni_bytecode::{FunctionCode, Goal, Unit};
use foldhash::HashSet;

use crate::*;

/// The scripts that have a [`Recording`], at most one for each file.
static RECORDED: Variable<List> = Variable::new("code_cache_recordings");

/// What snapshots call a [`Table`] or a [`Recording`].
const NAME: &str = "system / CodeCache";

/// The encoded functions of a script that came from the cache.
struct Table(Box<[u8]>);

/// What a script's entry is to be completed from.
struct Recording {
    file: EntryFile,
    goal: Goal,
    /// The source offsets of the lazy functions that have run.
    compiled: RefCell<HashSet<u32>>,
}

impl<'h> Raw<'h, Script> {
    fn recording(self) -> Option<&'h Recording> {
        self.code_cache()?.get()
    }
}

impl<'s> Cx<'s> {
    /// Compiles a file's text, through the cache's folder if there is one.
    pub(super) fn compile_file(&mut self, script: Local<'_, Script>, goal: Goal) -> Result<Unit> {
        let Some(folder) = &self.isolate.code_cache else { return self.compile_unit(script, goal) };
        let (text, options) = (self.raw(script).text(), self.generator_options());
        let name = self.raw(script).name().to_rust_string();
        let (file, key) =
            (EntryFile::new(folder, &name, goal, options), Key::new(text, goal, options));
        let bytes = file.read(text).unwrap_or_default();
        let (state, unit) = match Entry::read(&bytes, key, text, options) {
            Some(Entry { unit, is_complete: false, .. }) => {
                self.start_recording(script, file, goal)?;
                ("hot", unit)
            }
            Some(Entry { unit, table, .. }) => {
                self.keep_table(script, table)?;
                ("hot", unit)
            }
            None if bytes.starts_with(&cache::header(key)) => {
                let unit = self.compile_unit(script, goal)?;
                if file.write(&cache::provisional_entry(key, &unit)).is_ok() {
                    self.start_recording(script, file, goal)?;
                }
                ("warm", unit)
            }
            None => {
                let unit = self.compile_unit(script, goal)?;
                let _ = file.write(&cache::header(key));
                ("cold", unit)
            }
        };
        self.isolate.tracer.print(Topics::CODE_CACHE, format_args!("[code cache: {state} {name}]"));
        Ok(unit)
    }

    /// A table for which the heap has no room is left out, and its functions are compiled.
    fn keep_table(&mut self, script: Local<'_, Script>, table: &[u8]) -> Result<()> {
        if let Some(charge) = self.heap().try_charge(table.len()).filter(|_| !table.is_empty()) {
            script.set_code_cache(self.new_named_foreign(NAME, Table(table.into()), charge)?);
        }
        Ok(())
    }

    fn start_recording(
        &mut self,
        script: Local<'_, Script>,
        file: EntryFile,
        goal: Goal,
    ) -> Result<()> {
        let scripts = RECORDED.get_or_init(self, Cx::new_list)?;
        let recordings =
            self.raw(scripts).iter().filter_map(|it| it.expect::<Script>().recording());
        if { recordings }.any(|recording| recording.file == file) {
            return Ok(());
        }
        let charge = self.charge(size_of::<Recording>())?;
        let recording = Recording { file, goal, compiled: RefCell::default() };
        script.set_code_cache(self.new_named_foreign(NAME, recording, charge)?);
        scripts.push(self, script)
    }

    /// The code of a lazy function, if the cache has it. Either way it is noted as having run.
    pub(super) fn cached_code(
        &self,
        info: Raw<'_, FunctionInfo>,
        outer: &[&[u8]],
    ) -> Option<FunctionCode> {
        let (script, start) = (info.script()?, info.source_start());
        if let Some(recording) = script.recording() {
            recording.compiled.borrow_mut().insert(start);
        }
        let Table(table) = script.code_cache()?.get()?;
        cache::find_function(table, script.text(), start, outer, self.generator_options())
    }

    /// Adds the functions that have run to the entries of the files that were warm. A host calls
    /// this when its program ends. It allocates nothing in the heap.
    pub fn complete_code_cache(&mut self) {
        let Some(scripts) = RECORDED.get(self) else { return };
        RECORDED.clear(self);
        for script in self.raw(scripts).iter().map(Handle::expect::<Script>) {
            let Some(Recording { file, goal, compiled }) = script.recording() else { continue };
            let has_run = |start| compiled.borrow().contains(&start);
            let options = self.generator_options();
            if let Ok(bytes) = cache::complete_entry(script.text(), *goal, options, &has_run) {
                let _ = file.write(&bytes);
            }
            script.clear_code_cache();
        }
    }

    /// As [`compile`](Self::compile), from what [`create_cached_data`](Self::create_cached_data)
    /// gave. Also tells whether the data was accepted; if not, the text has been compiled.
    pub fn compile_with_cached_data(
        &mut self,
        script: Local<'_, Script>,
        goal: SourceGoal,
        data: &[u8],
    ) -> Result<(Local<'s, JsFunction>, bool)> {
        let (text, options) = (self.raw(script).text(), self.generator_options());
        let Some(entry) = Entry::read(data, Key::new(text, goal, options), text, options) else {
            return Ok((self.compile(script, goal)?, false));
        };
        self.keep_table(script, entry.table)?;
        Ok((self.instantiate_template(&entry.unit.template, script, self.undefined())?, true))
    }

    /// The bytecode of a function that [`compile`](Self::compile) gave for `goal`, and of all the
    /// functions within it that have bytecode now.
    pub fn create_cached_data(
        &mut self,
        function: Local<'_, JsFunction>,
        goal: SourceGoal,
    ) -> Result<Vec<u8>> {
        let top = self.raw(function).shared();
        let script = self.root(top.script().expect("the function was compiled"));
        let (mut pending, mut compiled) = (vec![top], HashSet::default());
        while let Some(info) = pending.pop() {
            if let Some(code) = info.code() {
                compiled.insert(info.source_start());
                pending.extend(code.inner_functions());
            }
        }
        self.run_front_end(script, |cx, options| {
            let has_run = |start| compiled.contains(&start);
            cache::complete_entry(cx.raw(script).text(), goal, options, &has_run)
        })
    }
}
