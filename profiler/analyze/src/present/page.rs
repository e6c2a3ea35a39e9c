//! The frame of a page that needs no other file.

use std::fmt::Display;

use super::Markup;

/// `body` is HTML. The page's policy lets it load nothing and run no script.
pub fn page(title: &str, subtitle: &str, body: impl Display) -> String {
    let (title, subtitle, style) = (Markup(title), Markup(subtitle), include_str!("page.css"));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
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
