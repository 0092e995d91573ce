//! A mail's subject and body, as plain text and as HTML.

use askama::Template;

use crate::Error;

/// A mail, all of whose text is plain text. Its HTML has no style, image or script. So it looks the
/// same in a mail program as on a page with a strict content security policy, and it cannot track
/// whether it was read.
#[derive(Clone, Debug, PartialEq, Eq, Template)]
#[template(path = "letter.html")]
pub struct Letter {
    /// One line.
    pub subject: String,
    /// The body, from top to bottom.
    pub blocks: Vec<Block>,
}

/// One part of a [`Letter`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block {
    /// A heading.
    Heading(String),
    /// Text that keeps its line breaks.
    Text(String),
    /// A quotation, which is set apart from the rest.
    Quote(String),
    /// Small print.
    Small(String),
    /// A link, whose address is shown too.
    Link {
        /// A description of the target.
        label: &'static str,
        /// The address.
        url: String,
    },
}

impl Letter {
    /// The body as HTML, for a mail or as a piece of a page.
    pub fn html(&self) -> Result<String, Error> {
        Ok(self.render()?)
    }

    /// The body as plain text.
    pub fn text(&self) -> String {
        let text_of = |block: &Block| match block {
            Block::Heading(text) | Block::Text(text) | Block::Small(text) => text.clone(),
            Block::Quote(text) => format!("> {}", text.replace('\n', "\n> ")),
            Block::Link { label, url } => format!("{label}: {url}"),
        };
        self.blocks.iter().map(text_of).collect::<Vec<_>>().join("\n\n")
    }
}
