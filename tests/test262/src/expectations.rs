//! The list of tests that are known to fail.

/// Pairs of a test, or a folder that ends in `/`, and a reason.
pub struct Expectations<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Expectations<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let entries = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        entries
            .map(|line| match line.split_once('#') {
                Some((path, reason)) if !reason.trim().is_empty() => {
                    Ok((path.trim(), reason.trim()))
                }
                _ => Err(format!("the expected failure {line} has no reason")),
            })
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub fn reason_for(&self, test: &str) -> Option<&'a str> {
        let covers = |path: &str| test == path || (path.ends_with('/') && test.starts_with(path));
        self.0.iter().find(|(path, _)| covers(path)).map(|&(_, reason)| reason)
    }
}
