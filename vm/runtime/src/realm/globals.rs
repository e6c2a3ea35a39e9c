//! The global environment: lexical bindings in front of the global object.
//!
//! A lexical binding is a property of the realm's `global_lexicals`. It holds the hole until it is
//! initialised, and is read-only if it is a `const`. The global object's validity cell guards what
//! is cached about either object.

use caroni_bytecode::GlobalDeclaration;

use crate::*;

impl Local<'_, Realm> {
    /// Lets a host see every use of the globals, which are then not cached. No code may have run in
    /// the realm yet.
    pub fn interpose_global(self, proxy: Local<'_, JsProxy>) {
        self.set_global_object(proxy);
    }
}

impl<'s> Cx<'s> {
    pub(crate) fn global_lexicals(&self) -> Local<'s, JsObject> {
        self.root(self.raw_realm().global_lexicals())
    }

    /// The names of the global `let`, `const` and `class` bindings.
    pub fn global_lexical_names(&mut self) -> Result<Local<'s, List>> {
        self.own_named_keys(self.global_lexicals())
    }

    /// A lexical binding, which must be initialised.
    fn global_lexical(&mut self, name: Key<'_>) -> Result<Option<Found>> {
        let lexicals = self.raw_realm().global_lexicals();
        match lexicals.find_own(name) {
            Some(found) if lexicals.read(found.location).is_hole() => Err(self.uninitialized(name)),
            found => Ok(found),
        }
    }

    #[cold]
    pub(crate) fn uninitialized(&mut self, name: Key<'_>) -> Throw {
        self.reference_error(format_args!("Cannot access '{name}' before initialization"))
    }

    pub(crate) fn not_defined(&mut self, name: Key<'_>) -> Throw {
        self.reference_error(format_args!("{name} is not defined"))
    }

    /// The value of a binding, unless there is none.
    pub(crate) fn get_global(&mut self, name: Key<'_>) -> Result<Option<Local<'s>>> {
        if let Some(found) = self.global_lexical(name)? {
            return self.read_own(self.global_lexicals(), found).map(Some);
        }
        let global = self.global_object();
        self.has_property(global, name)?.then(|| self.get(global, name)).transpose()
    }

    pub(crate) fn set_global(
        &mut self,
        name: Key<'_>,
        value: Local<'_>,
        strict: bool,
    ) -> Result<()> {
        let global = self.global_object();
        match self.global_lexical(name)? {
            Some(found) if found.details.has(Attributes::WRITABLE) => {
                self.write_own(self.global_lexicals(), name, found, value)
            }
            Some(_) => Err(self.type_error("Assignment to constant variable.")),
            None if !strict => {
                self.set_with_receiver(global, name, value, global.upcast()).map(drop)
            }
            None if self.has_property(global, name)? => self.set(global, name, value),
            None => Err(self.not_defined(name)),
        }
    }

    fn has_global_lexical(&self, name: Key<'_>) -> bool {
        self.raw_realm().global_lexicals().find_own(name).is_some()
    }

    pub(crate) fn delete_global(&mut self, name: Key<'_>) -> Result<bool> {
        Ok(!self.has_global_lexical(name) && self.delete(self.global_object(), name)?)
    }

    /// GlobalDeclarationInstantiation, but for the values of functions. Nothing is declared unless
    /// everything can be.
    pub(crate) fn declare_globals(
        &mut self,
        declarations: Local<'_, JsArray>,
        configurable: bool,
    ) -> Result<()> {
        type Step = fn(&mut Cx<'_>, Key<'_>, GlobalDeclaration, bool) -> Result<()>;
        let steps: [Step; 3] = [check_conflict, check_definable, declare];
        for (step, pair) in steps
            .into_iter()
            .flat_map(|step| (0..declarations.length() / 2).map(move |pair| (step, pair)))
        {
            self.scope(|cx, _| {
                let name = cx.get(declarations, 2 * pair)?.to_key(cx)?;
                let kind =
                    cx.get(declarations, 2 * pair + 1)?.as_number().expect("a kind is a number");
                step(cx, name, GlobalDeclaration::ALL[kind as usize], configurable)
            })?;
        }
        Ok(())
    }

    /// CreateGlobalFunctionBinding
    pub(crate) fn initialize_global_function(
        &mut self,
        name: Key<'_>,
        function: Local<'_>,
        configurable: bool,
    ) -> Result<()> {
        let global = self.global_object();
        match self.own_attributes(global, name)? {
            Some(own) if !own.contains(Attributes::CONFIGURABLE) => {
                self.define(global, name, function, own)
            }
            _ => self.define(global, name, function, variable_attributes(configurable)),
        }
    }

    pub(crate) fn initialize_global_lexical(&mut self, name: Key<'_>, value: Local<'_>) {
        let lexicals = self.raw_realm().global_lexicals();
        lexicals.write(lexicals.find_own(name).expect("the binding was declared").location, value);
    }

    pub(crate) fn assign_global_block_function(
        &mut self,
        name: Key<'_>,
        function: Local<'_>,
    ) -> Result<()> {
        if self.has_global_lexical(name) { Ok(()) } else { self.set_global(name, function, false) }
    }
}

fn variable_attributes(configurable: bool) -> Attributes {
    if configurable { Attributes::DEFAULT } else { Attributes::WRITABLE | Attributes::ENUMERABLE }
}

fn check_conflict(cx: &mut Cx<'_>, name: Key<'_>, kind: GlobalDeclaration, _: bool) -> Result<()> {
    let is_restricted = matches!(kind, GlobalDeclaration::Let | GlobalDeclaration::Const)
        && cx
            .own_attributes(cx.global_object(), name)?
            .is_some_and(|own| !own.contains(Attributes::CONFIGURABLE));
    if is_restricted || (kind != GlobalDeclaration::BlockFunction && cx.has_global_lexical(name)) {
        return Err(cx.syntax_error(format_args!("Identifier '{name}' has already been declared")));
    }
    Ok(())
}

/// CanDeclareGlobalFunction and CanDeclareGlobalVar
fn check_definable(cx: &mut Cx<'_>, name: Key<'_>, kind: GlobalDeclaration, _: bool) -> Result<()> {
    let global = cx.global_object();
    match (kind, cx.own_attributes(global, name)?) {
        (GlobalDeclaration::Var | GlobalDeclaration::Function, None)
            if !cx.is_extensible(global)? =>
        {
            Err(cx.type_error(format_args!("Cannot add property {name}, object is not extensible")))
        }
        (GlobalDeclaration::Function, Some(own))
            if !own.contains(Attributes::CONFIGURABLE) && own != variable_attributes(false) =>
        {
            Err(cx.type_error(format_args!("Cannot redefine property: {name}")))
        }
        _ => Ok(()),
    }
}

fn declare(
    cx: &mut Cx<'_>,
    name: Key<'_>,
    kind: GlobalDeclaration,
    configurable: bool,
) -> Result<()> {
    let global = cx.global_object();
    if let GlobalDeclaration::Let | GlobalDeclaration::Const = kind {
        let attributes =
            if kind == GlobalDeclaration::Let { Attributes::WRITABLE } else { Attributes::empty() };
        cx.raw(global).invalidate();
        return cx.add_named(
            cx.global_lexicals(),
            name,
            cx.hole(),
            Details::data(attributes),
            Addition::Named,
        );
    }
    if cx.has_global_lexical(name)
        || cx.has_own_property(global, name)?
        || !cx.is_extensible(global)?
    {
        return Ok(());
    }
    cx.define(global, name, Undefined, variable_attributes(configurable))
}
