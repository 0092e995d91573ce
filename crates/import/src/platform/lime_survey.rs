//! LimeSurvey: headers of codes, of texts or of both, with options and grid rows in brackets.

use std::{borrow::Cow, sync::LazyLock};

use domain::untrusted::{Identifier, recognise};
use foldhash::HashSet;
use regex::Regex;

use super::{ColumnRole, EntryMode, Heading, Title, split_part};
use crate::{
    spelling::{Vocabulary, dates::Stamp, is_other, numbers, pattern, tidy, words},
    table::{Cells, Row, Table},
};

/// Every export starts with the id, the time of submission, the last page and the language.
const FIXED_COLUMNS: usize = 4;
/// A number from here on is too large to be the last page that someone saw.
const MAX_PAGE: i64 = 128;
/// A random seed has at least six digits, unlike most answers.
const MIN_SEED: u32 = 100_000;
/// How many values of a column are checked for being seconds.
const SAMPLE_VALUES: usize = 16;

static COMMENT: Vocabulary =
    Vocabulary::new("comment, opmerking, kommentar, commentaire, comentario, commento");

/// The header of the submission time in French and German, where only some other headers are known.
static FRENCH_OR_GERMAN: Vocabulary = Vocabulary::new("date de soumission, datum abgeschickt");

/// The first of the timing columns.
static TOTAL_TIME: Vocabulary = Vocabulary::new(
    "interviewtime, total time, totale tijd, gesamtzeit, temps total, tiempo total, tempo totale,
     tempo total",
);

/// What LimeSurvey writes as the submission time when a survey records no times.
const NO_TIME: [&str; 2] = ["1980-01-01 00:00:00", "1980-01-01"];

pub(super) fn header_height(rows: &[&Row]) -> Option<usize> {
    if rows.get(1).is_some_and(|second| has_own_names(second)) {
        return (rows[0].len() == rows[1].len()
            && rows[0].get(1).is_some_and(|text| !text.is_empty()))
        .then_some(2);
    }
    let is_translated = rows.len() > 1
        && rows[0][0].to_lowercase().contains("id")
        && rows[1..].iter().all(|row| starts_like_response(row));
    (has_own_names(rows[0]) || is_translated).then_some(1)
}

/// Headers come in any language, but the values in the first columns always have the same form.
fn starts_like_response(row: &Row) -> bool {
    let [id, submitted, page, language, ..] = row.as_slice() else { return false };
    let is_language =
        |code: &str| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_lowercase());
    numbers::whole(id).is_some()
        && (submitted.is_empty() || Stamp::parse_or_count(submitted).is_some_and(Stamp::has_time))
        && (page.is_empty() || numbers::whole(page).is_some_and(|page| page < MAX_PAGE))
        && language.split('-').next().is_some_and(is_language)
}

/// Whether a row holds LimeSurvey's own headers. Owners delete and move those columns, so a few in
/// any position are enough.
fn has_own_names(row: &Row) -> bool {
    let has = |list: &Vocabulary| row.iter().any(|name| list.matches(code_of(name)));
    static DISTINCTIVE: Vocabulary = Vocabulary::new(
        "submitdate, lastpage, startlanguage, last page, last page seen, start language,
         derniere page, langue de depart, letzte seite, start sprache",
    );
    static CODE: Vocabulary = Vocabulary::new("submitdate");
    static SUBMITTED: Vocabulary = Vocabulary::new("date submitted, datum abgeschickt");
    static ID: Vocabulary = Vocabulary::new("response id, antwort id");
    static STATUS: Vocabulary = Vocabulary::new("status");
    let count = row.iter().filter(|name| named_role(name).is_some()).count();
    // Another platform also has "Date Submitted", but unlike LimeSurvey it has a "Status" column.
    has(&DISTINCTIVE) && count > 1 || (has(&CODE) || has(&SUBMITTED) && has(&ID)) && !has(&STATUS)
}

/// The code in a header that has a code and a text, or else the whole header.
fn code_of(name: &str) -> &str {
    name.split_once(". ").map_or(name, |(code, _)| code)
}

pub(super) fn headings(table: &Table) -> Vec<Heading> {
    let Some(names) = table.header.last() else { return Vec::new() };
    let own = || names.iter().filter(|name| named_role(name).is_some());
    let style = match () {
        () if own().any(|name| name.contains(". ")) => HeaderStyle::Both,
        () if own().any(|name| name.bytes().all(|byte| byte.is_ascii_lowercase())) => {
            HeaderStyle::Code
        }
        () => HeaderStyle::Text,
    };
    let is_unknown = !has_own_names(names);
    let is_translated = is_unknown || own().any(|name| FRENCH_OR_GERMAN.matches_start(name));
    // A row with a third column is not on a dual scale.
    let wide_rows: HashSet<&str> =
        names.iter().filter_map(|name| Some(name.strip_suffix("[3]")?.trim_end())).collect();
    let mut is_leading = true;
    let mut has_timings = false;
    let mut headings: Vec<Heading> = Vec::new();
    for (column, (name, cells)) in names.iter().zip(&table.columns).enumerate() {
        let by_place = || {
            placed_role(&headings, cells)
                .filter(|_| is_unknown || is_translated && column >= FIXED_COLUMNS)
        };
        let role = match named_role(name) {
            None if is_leading => by_place(),
            // After the leading columns, a header "Completed" or "Seed" is a question.
            Some(_) if !is_leading && ["Completed", "Seed"].contains(&name.as_str()) => None,
            role => role,
        };
        is_leading &= role.is_some();
        let mut heading = style.heading(name, &wide_rows);
        if table.header.len() == 2 {
            heading.title.text = tidy(&table.header[0][column]);
        }
        let is_total_time = !has_timings && TOTAL_TIME.matches(code_of(name));
        let role = role.or(is_total_time.then_some(ColumnRole::Duration));
        has_timings |= is_total_time;
        let is_timing = is_timing(name, cells, has_timings, &headings);
        heading.role =
            role.unwrap_or(if is_timing { ColumnRole::Metadata } else { ColumnRole::Answer });
        let blanks = if role == Some(ColumnRole::Submitted) {
            NO_TIME
        } else {
            ["N/A", "{question_not_shown}"]
        };
        heading.blanks = blanks.map(String::from).into();
        headings.push(heading);
    }
    headings
}

fn named_role(name: &str) -> Option<ColumnRole> {
    Some(match words(code_of(name)).as_str() {
        "id" | "response id" | "id de la reponse" | "antwort id" => ColumnRole::Id,
        "submitdate" | "date submitted" | "completed" | "date de soumission"
        | "datum abgeschickt" => ColumnRole::Submitted,
        "startdate" | "date started" | "date de lancement" | "datum gestartet" => {
            ColumnRole::Started
        }
        "lastpage" | "last page" | "last page seen" | "startlanguage" | "start language"
        | "seed" | "datestamp" | "date last action" => ColumnRole::Metadata,
        "derniere page"
        | "langue de depart"
        | "tete de serie"
        | "date de la derniere action"
        | "letzte seite"
        | "start sprache"
        | "datum letzte aktivitat" => ColumnRole::Metadata,
        "token" | "access code" | "ipaddr" | "ip address" | "refurl" | "referrer url" => {
            ColumnRole::Identifier
        }
        _ => return None,
    })
}

/// Guesses the role of the column after `earlier` from its position and its first value. This is
/// for headers in an unknown language.
fn placed_role(earlier: &[Heading], cells: &Cells) -> Option<ColumnRole> {
    let first = cells.values().next();
    let has_start = earlier.iter().any(|heading| heading.role == ColumnRole::Started);
    match earlier.len() {
        0 => Some(ColumnRole::Id),
        1 => Some(ColumnRole::Submitted),
        2 | 3 => Some(ColumnRole::Metadata),
        4 if first?.parse::<u32>().is_ok_and(|seed| seed >= MIN_SEED) => Some(ColumnRole::Metadata),
        _ if recognise(first?) == Some(Identifier::IpAddress) => Some(ColumnRole::Identifier),
        _ => Stamp::parse(first?)?.has_time().then_some(if has_start {
            ColumnRole::Metadata
        } else {
            ColumnRole::Started
        }),
    }
}

fn is_timing(name: &str, cells: &Cells, follows_total: bool, earlier: &[Heading]) -> bool {
    static TIMING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:groupTime\d+|(?:\w+\. )?(?:Group|Question) time:)"));
    // `leisureTime` is a timing column only if there is a question `leisure`.
    let times_question = |code: &str| {
        follows_total
            || earlier.iter().any(|heading| heading.name.split(['[', '.']).next() == Some(code))
    };
    let holds_seconds =
        || cells.values().take(SAMPLE_VALUES).all(|cell| numbers::parse(cell).is_some());
    TOTAL_TIME.matches(code_of(name))
        || TIMING.is_match(name)
        || code_of(name).strip_suffix("Time").is_some_and(times_question)
        || follows_total && name.contains(':') && holds_seconds()
}

/// Turns `Question [Row][Scale 2]` into `Question (Scale 2) [Row]`, since a dual-scale array is two
/// grids that have only their rows in common.
fn scale_before_row(header: &str) -> Cow<'_, str> {
    static SCALE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\pL+ )?[012]$"));
    let parts = split_part(header).filter(|(_, scale)| SCALE.is_match(scale));
    match parts.and_then(|(rest, scale)| Some((split_part(rest)?, scale))) {
        Some(((question, row), scale)) => format!("{question} ({scale}) [{row}]").into(),
        None => header.into(),
    }
}

/// What the headers of an export hold.
#[derive(Clone, Copy, PartialEq)]
enum HeaderStyle {
    Code,
    Text,
    Both,
}

impl HeaderStyle {
    fn heading(self, name: &str, wide_rows: &HashSet<&str>) -> Heading {
        static PIPING: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{[^{}]*\}"));
        let (code, text) = match self {
            Self::Code => (name, name),
            Self::Text => ("", name),
            Self::Both => name.split_once(". ").unwrap_or((name, name)),
        };
        let own_code = code.replace("][", "_").replace('[', "_").replace(']', "");
        let is_wide = split_part(name).is_some_and(|(row, _)| wide_rows.contains(row));
        let [code, text] =
            [code, text].map(|own| if is_wide { own.into() } else { scale_before_row(own) });
        let (code, text) = (&*code, &*text);
        // Questions that differ only in what is piped into them are not parts of one.
        let key = split_part(text).map_or(text, |(stem, _)| stem);
        let text = PIPING.replace_all(text, "…");
        let (code_stem, code_part) = split_part(code).unwrap_or((code, ""));
        let has_part = self == Self::Text || !code_part.is_empty();
        let (stem, part) = split_part(&text).filter(|_| has_part).unwrap_or((&text, code_part));
        let mut heading = Heading {
            title: Title::coded(&own_code, &text),
            part: tidy(part),
            ..Heading::new(name)
        };
        let is_comment = COMMENT.matches(part)
            || part
                .split_once(' ')
                .is_some_and(|(own, last)| is_other(own) && COMMENT.matches(last));
        if code_part.ends_with("comment") || is_comment {
            heading.entry = EntryMode::Typed;
            return heading;
        }
        if code_part.eq_ignore_ascii_case("other") || code_part.is_empty() && is_other(part) {
            heading.entry = EntryMode::WriteIn;
        }
        heading.join(if code.is_empty() { key } else { code_stem }, Title::coded(code_stem, stem));
        heading
    }
}
