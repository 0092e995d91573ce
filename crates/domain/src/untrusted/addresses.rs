//! Finds e-mail, web and IPv6 addresses.

use std::net::Ipv6Addr;
use std::sync::LazyLock;

use regex::Regex;

use super::{Identifier, pattern, splice};

/// The text with markers in place of its addresses, or `None` if it has none.
pub(super) fn mark(text: &str) -> Option<String> {
    if !may_hold_address(text) {
        return None;
    }
    FORMS.iter().fold(None, |marked: Option<String>, form| {
        let current = marked.as_deref().unwrap_or(text);
        let found = form.pattern.find_iter(current).filter(|found| (form.confirm)(found.as_str()));
        splice(current, found.map(|found| (found.range(), form.kind.marker()))).or(marked)
    })
}

/// A quick filter. Ordinary prose has a space after each full stop and colon, whereas an address
/// has one of these without a space, an `@`, or the word "dot".
fn may_hold_address(text: &str) -> bool {
    let bytes = text.as_bytes();
    let pairs = bytes.iter().zip(bytes.iter().skip(1));
    let is_tight = pairs.fold(false, |found, (&byte, &next)| {
        found | (matches!(byte, b'.' | b':' | b'[' | b'(') & (next != b' ')) | (byte == b'@')
    });
    is_tight || text.contains(" dot ")
}

struct Form {
    kind: Identifier,
    pattern: Regex,
    confirm: fn(&str) -> bool,
}

/// Endings that make a dotted word a web address. "Node.js" and "report.pdf" do not have one.
const SUFFIX: &str = "(?:com|org|net|edu|gov|info|eu|nl|be|de|ch|fr|uk)";
/// Endings that count only when a path follows, because they are also words or parts of product
/// names.
const SHORT_SUFFIX: &str = "(?:io|me|ly|co|gl|gg|ai|app|dev|at|ca|us|au|in|it|es|tv)";
/// The rest of a web address, without the punctuation of the sentence around it.
const REST: &str = r#"[^\s<>"]*[^\s<>".,;:!?')\]]"#;

static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let form = |kind, source: &str, confirm| Form { kind, pattern: pattern(source), confirm };
    let always: fn(&str) -> bool = |_| true;
    let email = format!(
        r"(?xi) \w[\w.%+'-]* (?:
            @ (?:[\w-]+\.)+ \p{{L}}{{2,}}
          | @ \p{{L}}{{3}} [\w-]*
          | \s? (?:@|[(\[]at[)\]]) \s? (?:[\w-]+ (?:\.|\s?[(\[]dot[)\]]\s?|\sdot\s))+ (?:{SUFFIX}|it|es) (?-u:\b)
          | \sat\s (?:[\w-]+ \sdot\s)+ (?:{SUFFIX}|it|es) (?-u:\b)
        )"
    );
    // Without a path, a capital marks the name of a company, such as "Booking.com".
    let site = format!(
        r"(?x)(?-u:\b)(?:
            (?:[A-Za-z0-9-]+\.)+ (?:{SUFFIX}|{SHORT_SUFFIX}|COM|ORG) /{REST}
          | (?:[a-z0-9-]+\.)+ {SUFFIX} (?-u:\b)
        )"
    );
    vec![
        form(Identifier::Url, &format!(r"(?i)(?:[a-z]{{3,5}}://|(?-u:\b)www\.){REST}"), always),
        form(Identifier::Email, &email, always),
        form(Identifier::Url, &site, |found| !is_framework(found)),
        form(
            Identifier::IpAddress,
            r"(?i-u)\b[0-9a-f]{1,4}(?::[0-9a-f]{0,4}){1,6}:[0-9a-f]{1,4}\b",
            |found| {
                found.contains(|character: char| character.is_ascii_digit())
                    && found.parse::<Ipv6Addr>().is_ok()
            },
        ),
    ]
});

fn is_framework(site: &str) -> bool {
    let name = site.split('/').next().unwrap_or(site);
    ["asp.net", "vb.net", "ado.net", "socket.io"]
        .iter()
        .any(|known| name.eq_ignore_ascii_case(known))
}
