//! The objects that are being serialised, and the error for one that contains itself.

use caroni_runtime::*;

/// An object that is being serialised. It lives in the native frame that does so.
pub struct Link<'a> {
    pub object: Local<'a, JsObject>,
    /// Under which the parent holds it.
    pub key: Key<'a>,
    pub parent: Option<&'a Link<'a>>,
}

impl Link<'_> {
    fn ancestors(&self) -> impl Iterator<Item = &Link<'_>> {
        std::iter::successors(self.parent, |link| link.parent)
    }

    #[inline]
    pub fn refuse_circle(&self, cx: &mut Cx<'_>) -> Result<()> {
        match self.ancestors().position(|link| link.object == self.object) {
            Some(between) => Err(self.circle_error(cx, between)),
            None => Ok(()),
        }
    }

    /// Names the first and last of the objects between this one's two occurrences.
    #[cold]
    fn circle_error(&self, cx: &mut Cx<'_>, between: usize) -> Throw {
        let class = |link: &Link<'_>| {
            let name = cx.raw(link.object).constructor_name();
            format!("object with constructor '{}'", name.as_deref().unwrap_or("Object"))
        };
        let mut message =
            format!("Converting circular structure to JSON\n    --> starting at {}", class(self));
        let links: Vec<_> = self.ancestors().take(between).collect();
        for (index, link) in links.into_iter().rev().enumerate() {
            if index == 0 || index == between - 1 {
                message += &format!("\n    |     {} -> {}", link.describe_key(), class(link));
            } else if index == 1 {
                message += "\n    |     ...";
            }
        }
        cx.type_error(format_args!("{message}\n    --- {} closes the circle", self.describe_key()))
    }

    fn describe_key(&self) -> String {
        match self.key.as_index() {
            Some(index) => format!("index {index}"),
            None if self.key.is_name(Name::Empty) => "<anonymous>".into(),
            None => format!("property '{}'", self.key),
        }
    }
}
