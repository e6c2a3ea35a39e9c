//! String Iterator objects.

use caroni_runtime::*;

use super::{this_string, utf16};

static PROTOTYPE: Template = Template::object(
    &crate::iterator::ITERATOR_PROTOTYPE,
    &[Property::next_method(next, step), Property::to_string_tag("String Iterator")],
);

pub fn create<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let string = this_string(cx, args)?;
    let iterator = cx.create::<JsStringIterator>(&PROTOTYPE)?;
    iterator.set_iterated(string);
    Ok(iterator.upcast())
}

fn next<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    crate::iterator::result_of_step(cx, args, step)
}

fn step<'s>(cx: &mut Cx<'s>, this: Local<'s>) -> Result<Option<Local<'s>>> {
    let iterator = this.cast::<JsStringIterator>().ok_or_else(|| {
        cx.type_error(format_args!(
            "Method String Iterator.prototype.next called on incompatible receiver {this}"
        ))
    })?;
    let (string, start) = (iterator.iterated(cx), iterator.next_index() as usize);
    let Some((_, end)) = utf16::code_point_at(string.chars(cx), start) else {
        iterator.set_iterated(cx.name(Name::Empty));
        return Ok(None);
    };
    iterator.set_next_index(end as u32);
    Ok(Some(cx.substring(string, start..end)?.upcast()))
}
