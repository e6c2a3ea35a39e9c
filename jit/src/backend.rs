//! From a job to machine code, and from that to something that can be called.

use std::sync::{Arc, OnceLock};

use caroni_runtime::optimized::Tables;
use caroni_runtime::probe::PcTable;
use caroni_runtime::{Entry, Job, Output};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Signature};
use cranelift_codegen::isa::{self, CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Linkage, Module, default_libcall_names};

use crate::assembler::{entry_signature, signature};
use crate::baseline;
use crate::code_space::{CodeSpace, Pages};
use crate::legalize::legalize;

pub(crate) struct Backend {
    isa: OwnedTargetIsa,
    space: Arc<CodeSpace>,
    thunk: OnceLock<Option<(usize, Pages)>>,
}

/// Buffers that one compilation leaves for the next.
pub(crate) struct Scratch {
    context: Context,
    builder: FunctionBuilderContext,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { context: Context::new(), builder: FunctionBuilderContext::new() }
    }
}

/// Position-independent code: it reaches everything outside itself by absolute address.
pub(crate) struct Assembled {
    backend: Arc<Backend>,
    name: String,
    bytes: Vec<u8>,
    pub(crate) points: Vec<u32>,
    pub(crate) tables: Tables,
    pc_table: PcTable,
}

/// The source location of each Cranelift instruction is the frame's `offset` there.
fn pc_table(compiled: &CompiledCode) -> PcTable {
    let parts = compiled.buffer.get_srclocs_sorted().iter().filter(|part| !part.loc.is_default());
    PcTable::new(compiled.buffer.total_size(), parts.map(|part| (part.start, part.loc.bits())))
}

impl Backend {
    pub(crate) fn new(isa: isa::Builder) -> Option<Self> {
        let mut flags = settings::builder();
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [
            ("opt_level", "none"),
            ("enable_verifier", verify),
            ("preserve_frame_pointers", "true"),
            ("unwind_info", "false"),
        ] {
            flags.set(name, value).expect("Cranelift has the setting");
        }
        let isa = isa.finish(settings::Flags::new(flags)).ok()?;
        Some(Self { isa, space: Arc::default(), thunk: OnceLock::new() })
    }

    pub(crate) fn compile(
        self: &Arc<Self>,
        job: &Job,
        scratch: &mut Scratch,
    ) -> Option<Box<dyn Output>> {
        let (points, assembled) =
            self.assemble_entry(&job.name, scratch, |builder| baseline::translate(job, builder))?;
        Some(Box::new(Assembled { points, ..assembled }))
    }

    /// Compiles the [`Entry`] that `translate` builds.
    pub(crate) fn assemble_entry<R>(
        self: &Arc<Self>,
        name: &str,
        scratch: &mut Scratch,
        translate: impl FnOnce(&mut FunctionBuilder<'_>) -> R,
    ) -> Option<(R, Assembled)> {
        self.assemble(name, entry_signature(self.isa.default_call_conv()), scratch, translate)
    }

    pub(crate) fn convention(&self) -> CallConv {
        self.isa.default_call_conv()
    }

    pub(crate) fn assemble<R>(
        self: &Arc<Self>,
        name: &str,
        signature: Signature,
        Scratch { context, builder }: &mut Scratch,
        translate: impl FnOnce(&mut FunctionBuilder<'_>) -> R,
    ) -> Option<(R, Assembled)> {
        context.clear();
        context.func.signature = signature;
        let mut builder = FunctionBuilder::new(&mut context.func, builder);
        let result = translate(&mut builder);
        builder.finalize(self.isa.frontend_config());
        legalize(&mut context.func, &*self.isa);
        let compiled = context.compile(&*self.isa, &mut Default::default());
        let compiled =
            compiled.inspect_err(|error| debug_assert!(false, "{name}: {error:?}")).ok()?;
        let bytes = compiled.buffer.relocs().is_empty().then(|| compiled.code_buffer().to_vec())?;
        let (backend, name, pc_table) = (self.clone(), name.into(), pc_table(compiled));
        Some((
            result,
            Assembled {
                backend,
                name,
                bytes,
                points: Vec::new(),
                tables: Tables::default(),
                pc_table,
            },
        ))
    }

    /// The address of `(argument, function)`, which calls that C function and preserves every register.
    pub(crate) fn thunk(self: &Arc<Self>) -> Option<usize> {
        let translate = |builder: &mut FunctionBuilder<'_>| {
            let entry = builder.create_block();
            builder.append_block_params_for_function_params(entry);
            builder.switch_to_block(entry);
            let &[argument, function] = builder.block_params(entry) else {
                unreachable!("it has two")
            };
            let callee =
                builder.import_signature(signature(self.isa.default_call_conv(), &[I64], None));
            builder.ins().call_indirect(callee, function, &[argument]);
            builder.ins().return_(&[]);
            builder.seal_all_blocks();
        };
        let make = || {
            let signature = signature(CallConv::PreserveAll, &[I64, I64], None);
            let ((), assembled) =
                self.assemble("thunk", signature, &mut Scratch::default(), translate)?;
            assembled.place().map(|(address, pages)| (address.expose_provenance(), pages))
        };
        self.thunk.get_or_init(make).as_ref().map(|&(address, _)| address)
    }
}

impl Assembled {
    /// Makes it executable.
    pub(crate) fn place(&self) -> Option<(*const u8, Pages)> {
        let Backend { isa, space, .. } = &*self.backend;
        let pages = space.allocate(self.bytes.len())?;
        let mut builder = JITBuilder::with_isa(isa.clone(), default_libcall_names());
        builder.memory_provider(Box::new(pages.provider()));
        let mut module = JITModule::new(builder);
        let signature = entry_signature(isa.default_call_conv());
        let id = module
            .declare_function(&format!("js:{}", self.name), Linkage::Local, &signature)
            .ok()?;
        module.define_function_bytes(id, 1, &self.bytes, &[]).ok()?;
        module.finalize_definitions().ok()?;
        Some((module.get_finalized_function(id), pages))
    }
}

impl Output for Assembled {
    fn size(&self) -> usize {
        CodeSpace::rounded(self.bytes.len())
    }

    fn points(&self) -> &[u32] {
        &self.points
    }

    fn pc_table(&self) -> &PcTable {
        &self.pc_table
    }

    fn take_tables(&mut self) -> Tables {
        std::mem::take(&mut self.tables)
    }

    fn install(self: Box<Self>) -> Option<(Entry, Box<dyn Send>)> {
        let (address, pages) = self.place()?;
        // SAFETY: the runtime gets only functions that were compiled with the signature of an `Entry`.
        Some((unsafe { std::mem::transmute::<*const u8, Entry>(address) }, Box::new(pages)))
    }
}
