//! Finds the header of a one-column table. There a title is as wide as the header, so only its
//! wording or an empty row can tell them apart.

use super::{MAX_TITLE_ROWS, MIN_VALUES, Row, is_numeric, reads_as_header};
use crate::spelling::{FILLER, Vocabulary, is_non_answer, words};

/// The text before the colon in a remark such as "Source: HR" is no longer than this.
const MAX_REMARK_KEY_BYTES: usize = 16;

/// The last word of a title, not counting its year.
static TITLES: Vocabulary = Vocabulary::new(
    "survey, poll, questionnaire, results, responses, report, export, data, list, enquete,
     resultaten, umfrage, ergebnisse, sondage, resultats, encuesta, resultados, sondaggio,
     risultati, pesquisa",
);

/// What comes before the colon in a line that says where a file came from.
static DETAILS: Vocabulary = Vocabulary::new(
    "source, title, survey, author, filter, period, n, bron, quelle, fuente, fonte",
);

/// The first word of a line that dates a file, with or without a colon.
static STAMPS: Vocabulary = Vocabulary::new(
    "export*, generated, created, downloaded, printed, updated, date, datum, stand, fecha",
);

/// The index of the header among the non-blank `rows`, whose row numbers are `positions`.
pub(super) fn start(rows: &[&Row], positions: &[usize]) -> usize {
    let lines: Vec<String> = rows.iter().map(|row| row.concat()).collect();
    if lines[0].ends_with('?') {
        return 0;
    }
    let is_header = |&start: &usize| {
        let is_set_apart = positions[start] > start;
        follows_title(rows, &lines, start, is_set_apart)
            && !is_answer(&lines[start])
            && !is_detail(&lines[start])
            && reads_as_header(&rows[start..])
    };
    (1..rows.len().min(MAX_TITLE_ROWS)).find(is_header).unwrap_or(0)
}

/// Whether the lines above `start` are a title and its details.
fn follows_title(rows: &[&Row], lines: &[String], start: usize, is_set_apart: bool) -> bool {
    let top = &lines[0];
    let details = &lines[1..start];
    let below = &lines[start + 1..];
    if !details.is_empty() && details.iter().all(|line| is_detail(line)) {
        return true;
    }
    if !is_set_apart {
        return details.is_empty() && is_remark(top) && has_year(top)
            || is_title(top) && are_values(below) && !details.iter().any(|line| is_answer(line));
    }
    // An empty row proves nothing by itself, as it may be someone who gave no answer.
    let are_lists = details.iter().all(|line| line.contains([':', ',', ';', '\t']));
    // The next row is an answer if it is a number or occurs again.
    let is_next_an_answer = below.len() > 1 && !reads_as_header(&rows[start + 1..]);
    let is_titled =
        is_title(top) && (is_next_an_answer || has_year(top) || lines[start].ends_with('?'));
    are_lists && (are_values(below) || is_remark(top) || is_titled)
}

/// Whether the first row could be a title, and the second the header.
pub(super) fn may_be_title(rows: &[&Row], positions: &[usize]) -> bool {
    let lines: Vec<String> = rows.iter().map(|row| row.concat()).collect();
    let [top, second, below @ ..] = lines.as_slice() else { return false };
    let is_set_apart = positions[1] > positions[0] + 1;
    let ends_in_values = are_values(below) || below.get(1..).is_some_and(are_values);
    (is_detail(second) || !top.ends_with('?') && (is_title(top) || is_set_apart || ends_in_values))
        && !is_answer(second)
        && reads_as_header(&rows[1..])
}

fn is_title(line: &str) -> bool {
    let words = words(line);
    let last = words.rsplit(' ').find(|word| !is_numeric(word));
    is_remark(line)
        || !line.ends_with(['?', ':']) && last.is_some_and(|word| TITLES.matches_words(word))
}

/// Whether a line is marked as a remark, as in "# Draft" and "Source: HR". "# of visits" is not.
fn is_remark(line: &str) -> bool {
    let has_key = line.split_once(": ").is_some_and(|(key, _)| {
        key.len() <= MAX_REMARK_KEY_BYTES
            && (DETAILS.matches_start(key) || STAMPS.matches_start(key))
    });
    let has_mark =
        line.strip_prefix("# ").is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    (has_key || has_mark) && !line.ends_with('?')
}

fn is_detail(line: &str) -> bool {
    is_remark(line) || STAMPS.matches_start(line) && has_year(line) && line.contains([' ', ':'])
}

fn has_year(line: &str) -> bool {
    line.split(|c: char| !c.is_ascii_digit()).any(|run| run.len() == 4 && run.starts_with("20"))
}

fn is_value(line: &str) -> bool {
    is_numeric(line) || line.contains('@')
}

fn are_values(lines: &[String]) -> bool {
    lines.len() >= MIN_VALUES && lines.iter().all(|line| is_value(line))
}

fn is_answer(line: &str) -> bool {
    is_value(line) || is_non_answer(line) || FILLER.matches(line)
}
