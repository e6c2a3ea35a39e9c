//! The frame of a page that needs no other file.

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};

use super::Markup;

/// `body` is HTML. The page's policy lets it load nothing and run no script.
pub fn page(title: &str, subtitle: &str, body: impl Display) -> String {
    frame(title, subtitle, body, "")
}

/// As [`page`], but the policy lets `script`, and no other, run.
pub fn scripted_page(title: &str, subtitle: &str, body: impl Display, script: &str) -> String {
    let nonce = format!("{:016x}", RandomState::new().hash_one(title));
    let body = format!("{body}<script nonce=\"{nonce}\">\n{script}</script>\n");
    frame(title, subtitle, body, &format!("; script-src 'nonce-{nonce}'"))
}

fn frame(title: &str, subtitle: &str, body: impl Display, more_policy: &str) -> String {
    let (title, subtitle, style) = (Markup(title), Markup(subtitle), include_str!("page.css"));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'{more_policy}">
<title>{title}: {subtitle}</title>
<style>
{style}</style>
</head>
<body>
<header><h1>{title}</h1><p>{subtitle}</p></header>
<main>
{body}</main>
</body>
</html>
"#
    )
}
