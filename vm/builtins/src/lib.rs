//! Internal to Caroni: the built-in objects of ECMAScript.
#![forbid(unsafe_code)]

pub mod array;
pub mod bigint;
pub mod binary;
pub mod boolean;
pub mod collection;
pub mod coroutine;
pub mod date;
pub mod dispose;
pub mod error;
pub mod function;
pub mod global;
pub mod iterator;
pub mod jobs;
pub mod json;
mod library;
pub mod math;
pub mod module;
pub mod number;
pub mod object;
pub mod promise;
pub mod proxy;
pub mod reflect;
pub mod regexp;
pub mod string;
pub mod symbol;
pub mod uri;
pub mod weak_ref;

pub use library::LIBRARY;
