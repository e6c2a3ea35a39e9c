//! Internal to Caroni: analysis of heap snapshots, profiles and GC logs.
#![forbid(unsafe_code)]

pub mod present;
