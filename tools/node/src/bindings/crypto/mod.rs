//! Hashes, key derivation and random bytes.

mod hasher;

use std::convert::Infallible;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use hasher::{ALGORITHMS, Hasher, Pbkdf2, STATE_BYTES};
use subtle::ConstantTimeEq;

use crate::arguments::{string_array, throw_with};
use crate::attachment;
use crate::binary::{ALL, Binary, CHUNK, Scratch, array_buffer, size};
use crate::event_loop::pool;

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("algorithms", 0, |cx, _| {
            string_array(cx, ALGORITHMS.iter().map(|&(name, _)| name))
        }),
        Property::method("start", 3, start),
        Property::method("fork", 2, fork),
        Property::method("update", 2, update),
        Property::method("digest", 2, digest),
        Property::method("pbkdf2", 6, pbkdf2),
        Property::method("fillRandom", 3, fill_random),
        Property::method("timingSafeEqual", 2, timing_safe_equal),
    ],
);

/// `algorithm` is an index into `algorithms()`, and `key` is undefined for a plain hash.
fn new_hasher(cx: &mut Cx<'_>, algorithm: Local<'_>, key: Local<'_>) -> Result<Box<dyn Hasher>> {
    let (_, start) =
        ALGORITHMS.get(size(algorithm)).ok_or_else(|| cx.range_error("No such hash"))?;
    let key = (!key.is_undefined()).then(|| Binary::new(cx, key)?.copy(cx, ALL)).transpose()?;
    Ok(start(key.as_deref()))
}

fn attach<'s>(cx: &mut Cx<'s>, owner: Local<'s>, hasher: Box<dyn Hasher>) -> Result<Local<'s>> {
    attachment::attach(cx, owner, "HashState", STATE_BYTES, || hasher).map(|()| owner)
}

/// `start(owner, algorithm, key)`
fn start<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    new_hasher(cx, args.get(1), args.get(2)).and_then(|hasher| attach(cx, args.get(0), hasher))
}

/// `fork(owner, original)`
fn fork<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let hasher = attachment::borrow::<Box<dyn Hasher>>(cx, args.get(1))?.fork();
    attach(cx, args.get(0), hasher)
}

/// `update(owner, bytes)`
fn update<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let mut hasher = attachment::borrow::<Box<dyn Hasher>>(cx, args.get(0))?;
    Binary::new(cx, args.get(1))?.for_each_chunk(cx, ALL, |_, chunk| {
        hasher.absorb(chunk);
        Ok(())
    })?;
    Ok(cx.undefined())
}

/// `digest(owner, target)` writes the digest, and gives its length.
fn digest<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let digest = attachment::borrow::<Box<dyn Hasher>>(cx, args.get(0))?.digest();
    let target = Binary::new(cx, args.get(1))?.part(cx, 0..digest.len());
    target.write(&digest[..target.len()]);
    Ok(cx.value(digest.len()))
}

/// `pbkdf2(algorithm, password, salt, iterations, length, callback)` gives an `ArrayBuffer`, to the
/// callback if there is one.
fn pbkdf2<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [algorithm, password, salt, iterations, length, callback] = args.take();
    let (keyed, salt) = (new_hasher(cx, algorithm, password)?, Binary::new(cx, salt)?);
    let derivation = Pbkdf2::new(keyed, &salt.copy(cx, ALL)?, size(iterations));
    let mut key = Scratch::new(cx, size(length))?;
    if callback.is_undefined() {
        derivation.derive(&mut key, || cx.poll())?;
        return array_buffer(cx, &key);
    }
    let held = 2 * STATE_BYTES + key.len().min(CHUNK);
    let work = move || {
        let Ok(()) = derivation.derive(&mut key, || Ok::<_, Infallible>(()));
        key
    };
    pool::spawn(cx, callback, held, work, |cx, key| array_buffer(cx, &key)).map(|()| cx.undefined())
}

/// `fillRandom(buffer, start, end)`
fn fill_random<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (buffer, range) = (Binary::new(cx, args.get(0))?, size(args.get(1))..size(args.get(2)));
    let mut random = vec![0; range.len().min(CHUNK)];
    for start in range.clone().step_by(CHUNK) {
        let target = buffer.part(cx, start..range.end.min(start.saturating_add(CHUNK)));
        let random = &mut random[..target.len()];
        if let Err(error) = getrandom::fill(random) {
            let details = [("code", "ERR_CRYPTO_OPERATION_FAILED")];
            return Err(throw_with(cx, ErrorType::Error, &error.to_string(), &details));
        }
        target.write(random);
        cx.poll()?;
    }
    Ok(args.get(0))
}

fn timing_safe_equal<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [left, right] = args.take().map(|value| Binary::new(cx, value)?.copy(cx, ALL));
    Ok(cx.value(bool::from(left?.ct_eq(&right?))))
}
