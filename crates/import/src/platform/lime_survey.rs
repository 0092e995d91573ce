//! LimeSurvey: headers of codes, of texts or of both, with options and grid rows in brackets.

use std::sync::LazyLock;

use domain::untrusted::{Identifier, recognise};
use regex::Regex;

use super::{Entry, Heading, Role, Title, split_part};
use crate::{
    spelling::{Vocabulary, dates::Stamp, is_other, numbers, pattern, tidy, words},
    table::{Cells, Row, Table},
};

static COMMENT: Vocabulary =
    Vocabulary::new("comment, opmerking, kommentar, commentaire, comentario, commento");

/// How the time of submission begins in the translations of which only some names are known.
static FRENCH_OR_GERMAN: Vocabulary = Vocabulary::new("date de soumission, datum abgeschickt");

/// The first of the timing columns.
static TOTAL_TIME: Vocabulary = Vocabulary::new(
    "interviewtime, total time, totale tijd, gesamtzeit, temps total, tiempo total, tempo totale,
     tempo total",
);

/// Stands for the time of submission in a survey that keeps no times.
const NO_TIME: [&str; 2] = ["1980-01-01 00:00:00", "1980-01-01"];

pub(super) fn header_height(rows: &[&Row]) -> Option<usize> {
    // Texts come in any language, but the first four columns always have one shape.
    let has_own_shape = |row: &&Row| match row.as_slice() {
        [id, submitted, page, language, ..] => {
            numbers::whole(id).is_some()
                && (submitted.is_empty()
                    || Stamp::parse_or_count(submitted).is_some_and(Stamp::has_time))
                && (page.is_empty() || numbers::whole(page).is_some_and(|page| page < 128))
                && language.split('-').next().is_some_and(|code| {
                    code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_lowercase())
                })
        }
        _ => false,
    };
    if rows.get(1).is_some_and(|second| has_own_names(second)) {
        return (rows[0].len() == rows[1].len()
            && rows[0].get(1).is_some_and(|text| !text.is_empty()))
        .then_some(2);
    }
    let is_translated = rows.len() > 1
        && rows[0][0].to_lowercase().contains("id")
        && rows[1..].iter().all(has_own_shape);
    (has_own_names(rows[0]) || is_translated).then_some(1)
}

/// Owners delete and move the platform's columns, so a few of them, anywhere, are enough.
fn has_own_names(row: &Row) -> bool {
    let has = |list: &Vocabulary| row.iter().any(|name| list.has(code_of(name)));
    static TELLING: Vocabulary = Vocabulary::new(
        "submitdate, lastpage, startlanguage, last page, last page seen, start language,
         derniere page, langue de depart, letzte seite, start sprache",
    );
    static CODE: Vocabulary = Vocabulary::new("submitdate");
    static SUBMITTED: Vocabulary = Vocabulary::new("date submitted, datum abgeschickt");
    static ID: Vocabulary = Vocabulary::new("response id, antwort id");
    static STATUS: Vocabulary = Vocabulary::new("status");
    let count = row.iter().filter(|name| named_role(name).is_some()).count();
    // Another platform has "Date Submitted" too, and says by "Status" who finished.
    has(&TELLING) && count > 1 || (has(&CODE) || has(&SUBMITTED) && has(&ID)) && !has(&STATUS)
}

/// The code in a header that has a code and a text, or else the whole header.
fn code_of(name: &str) -> &str {
    name.split_once(". ").map_or(name, |(code, _)| code)
}

pub(super) fn headings(table: &Table) -> Vec<Heading> {
    let Some(names) = table.header.last() else { return Vec::new() };
    let own = || names.iter().filter(|name| named_role(name).is_some());
    let style = match () {
        () if own().any(|name| name.contains(". ")) => Style::Both,
        () if own().any(|name| name.bytes().all(|byte| byte.is_ascii_lowercase())) => Style::Code,
        () => Style::Text,
    };
    let is_unknown = !has_own_names(names);
    let is_translated = is_unknown || own().any(|name| FRENCH_OR_GERMAN.opens(name));
    let (mut is_leading, mut has_timings) = (true, false);
    let mut headings: Vec<Heading> = Vec::new();
    for (column, (name, cells)) in names.iter().zip(&table.columns).enumerate() {
        let by_place =
            || placed_role(&headings, cells).filter(|_| is_unknown || is_translated && column > 3);
        let role = match named_role(name) {
            None if is_leading => by_place(),
            // Further on, "Completed" or "Seed" in words is a question.
            Some(_) if !is_leading && ["Completed", "Seed"].contains(&name.as_str()) => None,
            role => role,
        };
        is_leading &= role.is_some();
        let mut heading = style.heading(name);
        if table.header.len() == 2 {
            heading.title.text = tidy(&table.header[0][column]);
        }
        has_timings |= TOTAL_TIME.has(code_of(name));
        let is_timing = is_timing(name, cells, has_timings, &headings);
        heading.role = role.unwrap_or(if is_timing { Role::Metadata } else { Role::Answer });
        let blanks =
            if role == Some(Role::Submitted) { NO_TIME } else { ["N/A", "{question_not_shown}"] };
        heading.blanks = blanks.map(String::from).into();
        headings.push(heading);
    }
    headings
}

fn named_role(name: &str) -> Option<Role> {
    Some(match words(code_of(name)).as_str() {
        "id" | "response id" | "id de la reponse" | "antwort id" => Role::Id,
        "submitdate" | "date submitted" | "completed" | "date de soumission"
        | "datum abgeschickt" => Role::Submitted,
        "startdate" | "date started" | "date de lancement" | "datum gestartet" => Role::Started,
        "lastpage" | "last page" | "last page seen" | "startlanguage" | "start language"
        | "seed" | "datestamp" | "date last action" => Role::Metadata,
        "derniere page"
        | "langue de depart"
        | "tete de serie"
        | "date de la derniere action"
        | "letzte seite"
        | "start sprache"
        | "datum letzte aktivitat" => Role::Metadata,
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
        _ if recognise(first?) == Some(Identifier::IpAddress) => Some(Role::Identifier),
        _ => Stamp::parse(first?)?.has_time().then_some(if has_start {
            Role::Metadata
        } else {
            Role::Started
        }),
    }
}

fn is_timing(name: &str, cells: &Cells, follows_total: bool, earlier: &[Heading]) -> bool {
    static TIMING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:groupTime\d+|(?:\w+\. )?(?:Group|Question) time:)"));
    // `leisureTime` is a question, unless there is a question `leisure` for it to time.
    let times_question = |code: &str| {
        follows_total
            || earlier.iter().any(|heading| heading.name.split(['[', '.']).next() == Some(code))
    };
    let holds_seconds = || cells.values().take(16).all(|cell| numbers::parse(cell).is_some());
    TOTAL_TIME.has(code_of(name))
        || TIMING.is_match(name)
        || code_of(name).strip_suffix("Time").is_some_and(times_question)
        || follows_total && name.contains(':') && holds_seconds()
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
