//! Finds the header of a single column, where a title is as wide as the table and only its words
//! or an empty row tell it apart.

use super::{Row, TITLE_ROWS, is_numeric, reads_as_header};
use crate::spelling::{FILLER, Vocabulary, is_non_answer, words};

/// How a title ends, apart from its year.
static TITLES: Vocabulary = Vocabulary::new(
    "survey, poll, questionnaire, results, responses, report, export, data, list, enquete,
     resultaten, umfrage, ergebnisse, sondage, resultats, encuesta, resultados, sondaggio,
     risultati, pesquisa",
);

/// What comes before the colon in a line that says where a file came from.
static DETAILS: Vocabulary = Vocabulary::new(
    "source, title, survey, author, filter, period, n, bron, quelle, fuente, fonte",
);

/// How a line begins that dates a file, with or without a colon.
static STAMPS: Vocabulary = Vocabulary::new(
    "export*, generated, created, downloaded, printed, updated, date, datum, stand, fecha",
);

/// The index of the header among `rows`, which lie at `places` among the empty ones.
pub(super) fn start(rows: &[&Row], places: &[usize]) -> usize {
    let lines: Vec<String> = rows.iter().map(|row| row.concat()).collect();
    if lines[0].ends_with('?') {
        return 0;
    }
    let is_header = |&start: &usize| {
        let (top, details, name) = (&lines[0], &lines[1..start], &lines[start]);
        let (is_set_apart, below) = (places[start] > start, &lines[start + 1..]);
        let has_details = details.iter().all(|line| is_detail(line));
        let is_under_title = if has_details && !details.is_empty() {
            true
        } else if is_set_apart {
            // An empty row may also be somebody who gave no answer.
            let are_lists = details.iter().all(|line| line.contains([':', ',', ';', '\t']));
            // The first answer is no header if it is a number, or is given again.
            let is_last = below.len() > 1 && !reads_as_header(&rows[start + 1..]);
            let is_named = is_title(top) && (is_last || has_year(top) || name.ends_with('?'));
            are_lists && (are_values(below) || is_remark(top) || is_named)
        } else {
            details.is_empty() && is_remark(top) && has_year(top)
                || is_title(top) && are_values(below) && !details.iter().any(|line| is_answer(line))
        };
        is_under_title && !is_answer(name) && !is_detail(name) && reads_as_header(&rows[start..])
    };
    (1..rows.len().min(TITLE_ROWS)).find(is_header).unwrap_or(0)
}

/// Whether the second row could be the header as well as the first.
pub(super) fn may_be_title(rows: &[&Row], places: &[usize]) -> bool {
    let lines: Vec<String> = rows.iter().map(|row| row.concat()).collect();
    let [top, second, below @ ..] = lines.as_slice() else { return false };
    let is_set_apart = places[1] > places[0] + 1;
    let ends_in_values = are_values(below) || below.get(1..).is_some_and(are_values);
    (is_detail(second) || !top.ends_with('?') && (is_title(top) || is_set_apart || ends_in_values))
        && !is_answer(second)
        && reads_as_header(&rows[1..])
}

fn is_title(line: &str) -> bool {
    let words = words(line);
    let last = words.rsplit(' ').find(|word| !is_numeric(word));
    is_remark(line) || !line.ends_with(['?', ':']) && last.is_some_and(|word| TITLES.lists(word))
}

/// Whether a line is marked as a remark, as in "# Draft" and "Source: HR". "# of visits" is not.
fn is_remark(line: &str) -> bool {
    let has_key = line
        .split_once(": ")
        .is_some_and(|(key, _)| key.len() <= 16 && (DETAILS.opens(key) || STAMPS.opens(key)));
    let has_mark =
        line.strip_prefix("# ").is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    (has_key || has_mark) && !line.ends_with('?')
}

fn is_detail(line: &str) -> bool {
    is_remark(line) || STAMPS.opens(line) && has_year(line) && line.contains([' ', ':'])
}

fn has_year(line: &str) -> bool {
    line.split(|c: char| !c.is_ascii_digit()).any(|run| run.len() == 4 && run.starts_with("20"))
}

fn is_value(line: &str) -> bool {
    is_numeric(line) || line.contains('@')
}

fn are_values(lines: &[String]) -> bool {
    lines.len() >= 3 && lines.iter().all(|line| is_value(line))
}

fn is_answer(line: &str) -> bool {
    is_value(line) || is_non_answer(line) || FILLER.has(line)
}
