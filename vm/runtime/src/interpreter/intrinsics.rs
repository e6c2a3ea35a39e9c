//! The intrinsics that need no built-ins. The library has the rest.

use caroni_bytecode::{Goal, Intrinsic, Register};

use super::instructions::Running;
use crate::*;

impl<'s> Running<'s> {
    pub(super) fn intrinsic(
        self,
        cx: &mut Cx<'s>,
        intrinsic: Intrinsic,
        args: Args<'s>,
    ) -> Result<Local<'s>> {
        use Intrinsic::*;
        let [first, second, third] = args.take();
        let nothing = |()| args.get(usize::MAX);
        match intrinsic {
            ToObject => cx.to_object(first).map(Handle::upcast),
            RequireDestructurable => {
                let property = second.cast::<JsString>().map(|key| format!("property '{key}' of "));
                let (property, subject) = (property.unwrap_or_default(), self.subject(first));
                Err(cx.type_error(format_args!(
                    "Cannot destructure {property}'{subject}' as it is {first}."
                )))
            }
            RequireIteratorResult => cx.require_iterator_result(first).map(|_| cx.undefined()),
            CallPossiblyEval if cx.is_intrinsic(first, cx.isolate.library.eval) => {
                let argument = cx.root(
                    cx.raw(third.expect::<JsObject>())
                        .fast_element(0)
                        .unwrap_or(cx.raw(cx.undefined())),
                );
                let flags = cx.to_uint32(args.get(3))?;
                argument.cast().map_or(Ok(argument), |source| {
                    cx.eval_in(source, Goal::DirectEval { flags }, self.get(Register::CONTEXT))
                })
            }
            CallWithArray | CallPossiblyEval if !first.is_callable() => {
                Err(self.misused(cx, first, "is not a function"))
            }
            CallWithArray | CallPossiblyEval => cx.apply(first, second, third),
            ConstructWithArray if !first.is_constructor() => {
                Err(self.misused(cx, first, "is not a constructor"))
            }
            ConstructWithArray => {
                let arguments = cx.list_from_array_like(third)?;
                cx.construct_with(first, arguments, second.cast()).map(Handle::upcast)
            }
            AppendSpread => {
                let record = self.iterator_of(cx, second)?;
                cx.iterate(record, |cx, value| first.expect::<JsArray>().push(cx, value))
                    .map(nothing)
            }
            CopyDataProperties => {
                let excluded =
                    args.skip(2).iter().map(|key| key.to_key(cx)).collect::<Result<Vec<_>>>()?;
                cx.copy_data_properties(first.expect(), second, &excluded).map(nothing)
            }
            SetLiteralPrototype if second.is_null() || second.is::<JsObject>() => {
                cx.change_prototype(first.expect(), second.cast()).map(nothing)
            }
            SetLiteralPrototype => Ok(cx.undefined()),
            SetFunctionName => second
                .to_key(cx)
                .and_then(|key| cx.set_function_name(first.expect(), key, third.cast()))
                .map(nothing),
            DefineMethod => cx
                .define(first.expect::<JsObject>(), second, third, Attributes::HIDDEN)
                .map(nothing),
            DefineGetter | DefineSetter => {
                cx.define_accessor(args, intrinsic == DefineGetter).map(nothing)
            }
            DefineClass => cx.define_class(first.expect(), second),
            CreatePrivateName => {
                cx.to_string(first).and_then(|name| cx.new_private_symbol(name)).map(Handle::upcast)
            }
            GetPrototypeOf => {
                Ok(cx.get_prototype_of(first.expect())?.map_or(cx.null(), Handle::upcast))
            }
            GetSuperProperty => match first.cast() {
                Some(base) => {
                    second.to_key(cx).and_then(|key| cx.get_with_receiver(base, key, third))
                }
                None => Err(cx.type_error(format_args!(
                    "Cannot read properties of {first} (reading '{second}')"
                ))),
            },
            SetSuperProperty => cx.set_super_property(args, self.is_strict()).map(nothing),
            SetPropertyStrict => cx
                .store_keyed(
                    None,
                    first,
                    second,
                    third,
                    StoreKind::Assign { strict: true, addition: Addition::Named },
                )
                .map(nothing),
            MapArguments => (0..)
                .zip(args.skip(1).iter())
                .filter_map(|(index, slot)| Some((index, slot.word().as_index()?)))
                .try_for_each(|(index, slot)| {
                    cx.alias_argument(
                        first.expect(),
                        index,
                        self.get(Register::CONTEXT).expect(),
                        slot,
                    )
                })
                .map(nothing),
            ForInPrepare => cx.new_enumerator(first).map(Handle::upcast),
            IteratorClose => cx.iterator_close(first).map(nothing),
            IteratorCloseQuietly => {
                let closed = cx.iterator_close(first);
                cx.catch(closed).map(|_| cx.undefined())
            }
            CreateIteratorResult => {
                cx.new_iterator_result(first, second.to_boolean()).map(Handle::upcast)
            }

            DeclareGlobals => cx.declare_globals(first.expect(), second.to_boolean()).map(nothing),
            InitializeGlobalFunction => first
                .to_key(cx)
                .and_then(|name| cx.initialize_global_function(name, second, third.to_boolean()))
                .map(nothing),
            InitializeGlobalLexical => {
                first.to_key(cx).map(|name| cx.initialize_global_lexical(name, second)).map(nothing)
            }
            AssignGlobalBlockFunction => first
                .to_key(cx)
                .and_then(|name| cx.assign_global_block_function(name, second))
                .map(nothing),
            DeleteGlobal => first
                .to_key(cx)
                .and_then(|name| cx.delete_global(name))
                .map(|deleted| cx.value(deleted)),
            GlobalThis => Ok(cx.global_object().upcast()),
            WithHasBinding => with_has_binding(cx, first.expect(), second).map(|has| cx.value(has)),
            CreateVariableObject => cx.object_create(None).map(Handle::upcast),
            Yield => {
                first.expect::<JsCoroutine>().set_has_yielded(true);
                Ok(cx.undefined())
            }
            _ => (cx.isolate.library.intrinsic)(intrinsic)(cx, args),
        }
    }
}

fn with_has_binding(cx: &mut Cx<'_>, object: Local<'_, JsObject>, name: Local<'_>) -> Result<bool> {
    if !cx.has_property(object, name)? {
        return Ok(false);
    }
    match cx.get(object, WellKnown::Unscopables)?.cast::<JsObject>() {
        Some(unscopables) => Ok(!cx.get(unscopables, name)?.to_boolean()),
        None => Ok(true),
    }
}
