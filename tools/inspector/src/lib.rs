//! Internal to Caroni: the protocol of Chrome's DevTools.
#![forbid(unsafe_code)]
