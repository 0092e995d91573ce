//! LimeSurvey: headers of codes, of texts or of both, with options and grid rows in brackets.

use std::sync::LazyLock;

use regex::Regex;

use super::{Entry, Heading, Role, Title, split_part};
use crate::{
    spelling::{Vocabulary, dates::Stamp, is_other, pattern, tidy, words},
    table::{Cells, Row, Table},
};

static COMMENT: Vocabulary =
    Vocabulary::new("comment, opmerking, kommentar, commentaire, comentario, commento");

/// Stands for the time of submission in a survey that keeps no times.
const NO_TIME: [&str; 2] = ["1980-01-01 00:00:00", "1980-01-01"];

pub(super) fn header_height(rows: &[&Row]) -> Option<usize> {
    let has_own_names = |row: &Row| {
        let roles: Vec<_> = row.iter().take(5).filter_map(|name| named_role(name)).collect();
        roles.first() == Some(&Role::Id)
            && roles.contains(&Role::Submitted)
            && roles.contains(&Role::Metadata)
    };
    // Texts come in any language, but the first four columns always have one shape.
    let has_own_shape = |row: &&Row| match row.as_slice() {
        [id, submitted, page, language, ..] => {
            id.parse::<u32>().is_ok()
                && (submitted.is_empty() || Stamp::parse(submitted).is_some_and(Stamp::has_time))
                && (page.is_empty() || page.parse::<i8>().is_ok())
                && language.split('-').next().is_some_and(|code| {
                    code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_lowercase())
                })
        }
        _ => false,
    };
    if rows.get(1).is_some_and(|second| has_own_names(second)) {
        return (rows[0].len() == rows[1].len() && !rows[0][1].is_empty()).then_some(2);
    }
    let is_translated = rows.len() > 1
        && rows[0][0].to_lowercase().contains("id")
        && rows[1..].iter().all(has_own_shape);
    (has_own_names(rows[0]) || is_translated).then_some(1)
}

pub(super) fn headings(table: &Table) -> Vec<Heading> {
    let Some(names) = table.header.last() else { return Vec::new() };
    let style = match names[0].as_str() {
        first if first.eq_ignore_ascii_case("id") => Style::Code,
        first if first.starts_with("id. ") => Style::Both,
        _ => Style::Text,
    };
    let is_translated = named_role(&names[1]).is_none();
    let mut is_leading = true;
    let mut headings: Vec<Heading> = Vec::new();
    for (column, (name, cells)) in names.iter().zip(&table.columns).enumerate() {
        let by_place = || placed_role(&headings, cells).filter(|_| is_translated);
        let role = if is_leading { named_role(name).or_else(by_place) } else { None };
        is_leading &= role.is_some();
        let mut heading = style.heading(name);
        if table.header.len() == 2 {
            heading.title.text = tidy(&table.header[0][column]);
        }
        heading.role = role.unwrap_or(if is_timing(name) { Role::Metadata } else { Role::Answer });
        let blanks =
            if role == Some(Role::Submitted) { NO_TIME } else { ["N/A", "{question_not_shown}"] };
        heading.blanks = blanks.map(String::from).into();
        headings.push(heading);
    }
    headings
}

fn named_role(name: &str) -> Option<Role> {
    Some(match words(name.split(". ").next()?).as_str() {
        "id" | "response id" => Role::Id,
        "submitdate" | "date submitted" | "completed" => Role::Submitted,
        "startdate" | "date started" => Role::Started,
        "lastpage" | "last page" | "last page seen" | "startlanguage" | "start language"
        | "seed" | "datestamp" | "date last action" => Role::Metadata,
        "token" | "access code" | "ipaddr" | "ip address" | "refurl" | "referrer url" => {
            Role::Identifier
        }
        _ => return None,
    })
}

/// The role of the column after `earlier`, where the headers are in an unknown language.
fn placed_role(earlier: &[Heading], cells: &Cells) -> Option<Role> {
    let first = cells.values().next();
    let has_start = earlier.iter().any(|heading| heading.role == Role::Started);
    match earlier.len() {
        0 => Some(Role::Id),
        1 => Some(Role::Submitted),
        2 | 3 => Some(Role::Metadata),
        4 if first?.parse::<u32>().is_ok_and(|seed| seed > 99_999) => Some(Role::Metadata),
        _ => Stamp::parse(first?)?.has_time().then_some(if has_start {
            Role::Metadata
        } else {
            Role::Started
        }),
    }
}

fn is_timing(name: &str) -> bool {
    static TIMING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:interviewtime|groupTime\d+|Total time$|(?:\w+\. )?(?:Group|Question) time:|\w+Time$)",
        )
    });
    TIMING.is_match(name)
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Code,
    Text,
    Both,
}

impl Style {
    fn heading(self, name: &str) -> Heading {
        static PIPING: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{[^{}]*\}"));
        let (code, text) = match self {
            Self::Code => (name, name),
            Self::Text => ("", name),
            Self::Both => name.split_once(". ").unwrap_or((name, name)),
        };
        let text = PIPING.replace_all(text, "…");
        let (code_stem, code_part) = split_part(code).unwrap_or((code, ""));
        let has_part = self == Self::Text || !code_part.is_empty();
        let (stem, part) = split_part(&text).filter(|_| has_part).unwrap_or((&text, code_part));
        let own_code = code.replace("][", "_").replace('[', "_").replace(']', "");
        let mut heading = Heading {
            title: Title::coded(&own_code, &text),
            part: tidy(part),
            ..Heading::new(name)
        };
        if code_part.ends_with("comment") || COMMENT.has(part) {
            heading.entry = Entry::Typed;
            return heading;
        }
        if code_part.eq_ignore_ascii_case("other") || code_part.is_empty() && is_other(part) {
            heading.entry = Entry::WriteIn;
        }
        heading.join(if code.is_empty() { stem } else { code_stem }, Title::coded(code_stem, stem));
        heading
    }
}
