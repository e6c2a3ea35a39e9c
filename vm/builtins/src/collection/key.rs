//! Equality and hashing of keys.

use caroni_runtime::*;

/// CanonicalizeKeyedCollectionKey. Equal numbers become identical, and strings flat.
#[inline]
pub(super) fn canonicalize<'s>(cx: &mut Cx<'s>, key: Local<'s>) -> Result<Local<'s>> {
    if let Some(rope) = key.cast::<Rope>() {
        return Ok(cx.flatten(rope)?.upcast());
    }
    Ok(match key.as_number() {
        Some(number) if key.as_smi().is_none() => cx.value(number + 0.0),
        _ => key,
    })
}

/// SameValue, for canonical keys.
#[inline(always)]
pub(super) fn equals(wanted: Raw<'_>, other: Raw<'_>) -> bool {
    wanted == other
        || if let Some(string) = wanted.cast::<FlatString>() {
            other.cast::<FlatString>().is_some_and(|other| string.equals(other))
        } else if let Some(integer) = wanted.cast::<BigInt>() {
            other.cast::<BigInt>().is_some_and(|other| integer.equals(other))
        } else {
            false
        }
}

/// 31 bits for a canonical key, or `None` for an object that has never been in a hash table.
#[inline(always)]
pub(super) fn hash(key: Raw<'_>, seed: u32) -> Option<u32> {
    if let Some(number) = key.as_number() {
        Some(mix(seed, number.to_bits()))
    } else if let Some(string) = key.cast::<FlatString>() {
        Some(string.hash())
    } else if let Some(integer) = key.cast::<BigInt>() {
        Some(integer.digits().iter().fold(seed, |hash, &digit| mix(hash, digit)))
    } else if key.kind().is_some() {
        identity_hash(key)
    } else {
        Some(key.as_boolean().map_or(2, u32::from))
    }
}

/// As [`hash`], for objects and symbols only.
#[inline(always)]
pub(super) fn identity_hash(key: Raw<'_>) -> Option<u32> {
    match key.cast::<JsObject>() {
        Some(object) => object.identity_hash(),
        None => Some(key.cast::<Symbol>()?.hash_field() >> 1),
    }
}

/// Makes sure that `key` has a hash.
#[inline]
pub(super) fn ensure_hash(cx: &mut Cx<'_>, key: Local<'_>) -> Result<()> {
    key.cast().map_or(Ok(()), |object| cx.ensure_identity_hash(object).map(drop))
}

/// A number that differs from one isolate to the next, so that nobody can choose keys that collide.
pub(super) fn seed(cx: &Cx<'_>) -> u32 {
    cx.name(Name::Empty).hash()
}

#[inline(always)]
fn mix(seed: u32, bits: u64) -> u32 {
    let fold = |word: u64| {
        let product = u128::from(word) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    };
    (fold(fold(bits ^ u64::from(seed))) >> 33) as u32
}
