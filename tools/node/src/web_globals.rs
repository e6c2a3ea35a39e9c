//! The globals that browsers have too. Each loads when it is first read.

use caroni_runtime::*;

use crate::library::lazy;

pub(crate) static PROPERTIES: &[Property] = &[
    lazy!("atob" from "internal/buffer/text").with(Attributes::DEFAULT),
    lazy!("btoa" from "internal/buffer/text").with(Attributes::DEFAULT),
    lazy!("structuredClone" from "internal/web/structured_clone").with(Attributes::DEFAULT),
    lazy!("crypto" from "internal/web/crypto").with(Attributes::DEFAULT),
    lazy!("Crypto" from "internal/web/crypto"),
    lazy!("SubtleCrypto" from "internal/web/crypto"),
    lazy!("AbortController" from "internal/web/abort"),
    lazy!("AbortSignal" from "internal/web/abort"),
    lazy!("DOMException" from "internal/web/dom_exception"),
    lazy!("Event" from "internal/web/event"),
    lazy!("CustomEvent" from "internal/web/event"),
    lazy!("EventTarget" from "internal/web/event_target"),
    lazy!("TextDecoder" from "internal/web/encoding"),
    lazy!("TextEncoder" from "internal/web/encoding"),
    lazy!("URL" from "internal/url/url"),
    lazy!("URLSearchParams" from "internal/url/search_params"),
];
