//! From a job to machine code, and from that to something that can be called.

use std::sync::Arc;

use caroni_runtime::probe::PcTable;
use caroni_runtime::{Entry, Job, Output};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Linkage, Module, default_libcall_names};

use crate::baseline;
use crate::code_space::CodeSpace;

pub(crate) struct Backend {
    isa: OwnedTargetIsa,
    space: Arc<CodeSpace>,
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
struct Assembled {
    backend: Arc<Backend>,
    name: String,
    bytes: Vec<u8>,
    points: Vec<u32>,
    pc_table: PcTable,
}

/// The source location of each Cranelift instruction is the frame's `offset` there.
pub(crate) fn pc_table(compiled: &CompiledCode) -> PcTable {
    let parts = compiled.buffer.get_srclocs_sorted().iter().filter(|part| !part.loc.is_default());
    PcTable::new(compiled.buffer.total_size(), parts.map(|part| (part.start, part.loc.bits())))
}

impl Backend {
    pub(crate) fn for_host() -> Option<Self> {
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
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        Some(Self { isa, space: Arc::default() })
    }

    pub(crate) fn compile(
        self: &Arc<Self>,
        job: &Job,
        scratch: &mut Scratch,
    ) -> Option<Box<dyn Output>> {
        let Scratch { context, builder } = scratch;
        context.clear();
        context.func.signature = baseline::entry_signature(self.isa.default_call_conv());
        let mut builder = FunctionBuilder::new(&mut context.func, builder);
        let points = baseline::translate(job, &mut builder);
        builder.finalize(self.isa.frontend_config());
        let compiled = context.compile(&*self.isa, &mut Default::default());
        let compiled = compiled
            .inspect_err(|error| debug_assert!(false, "{}: {:?}", job.name, error.inner))
            .ok()?;
        let bytes = compiled.buffer.relocs().is_empty().then(|| compiled.code_buffer().to_vec())?;
        let (backend, name, pc_table) = (self.clone(), job.name.clone(), pc_table(compiled));
        Some(Box::new(Assembled { backend, name, bytes, points, pc_table }))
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

    fn install(self: Box<Self>) -> Option<(Entry, Box<dyn Send>)> {
        let Backend { isa, space } = &*self.backend;
        let pages = space.allocate(self.bytes.len())?;
        let mut builder = JITBuilder::with_isa(isa.clone(), default_libcall_names());
        builder.memory_provider(Box::new(pages.provider()));
        let mut module = JITModule::new(builder);
        let signature = baseline::entry_signature(isa.default_call_conv());
        let id = module
            .declare_function(&format!("js:{}", self.name), Linkage::Local, &signature)
            .ok()?;
        module.define_function_bytes(id, 1, &self.bytes, &[]).ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: the function was compiled with the signature of an `Entry`.
        let entry =
            unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        Some((entry, Box::new(pages)))
    }
}
