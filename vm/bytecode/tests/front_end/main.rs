//! Tests of the front end through its public functions. What the code does when it runs is tested
//! end to end.

mod cache;
mod eval;
mod laziness;
mod limits;
mod modules;
mod mutation;
mod positions;
mod quality;
mod support;
mod verifier;
