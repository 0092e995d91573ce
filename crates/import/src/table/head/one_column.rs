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

/// How the lines begin that say where a file came from.
static DETAILS: Vocabulary = Vocabulary::new(
    "export*, generated, created, downloaded, printed, updated, source, date, title, survey, author,
     filter, period, n, bron, datum, quelle, stand, fuente, fecha, fonte",
);

/// The index of the header among `rows`, which lie at `places` among the empty ones.
pub(super) fn start(rows: &[&Row], places: &[usize]) -> usize {
    let lines: Vec<String> = rows.iter().map(|row| row.concat()).collect();
    let is_header = |&start: &usize| {
        let (top, details, name) = (&lines[0], &lines[1..start], &lines[start]);
        let (is_set_apart, below) = (places[start] > start, &lines[start + 1..]);
        let stands_out = are_values(below) || name.ends_with('?');
        let has_details = details.iter().all(|line| is_detail(line));
        // The first answer is no header if it is a number, or is given again.
        let is_last = !reads_as_header(&rows[start + 1..]);
        let is_under_title = if is_set_apart {
            let are_lists = details.iter().all(|line| line.contains([':', ',', ';', '\t']));
            (has_details || are_lists)
                && (stands_out || is_title(top) || is_last && below.len() > 1)
        } else if details.is_empty() {
            is_remark(top) && has_year(top) || is_title(top) && stands_out
        } else {
            has_details || are_values(below) && !lines[..start].iter().any(|line| is_answer(line))
        };
        is_under_title && !is_answer(name) && !is_detail(name) && reads_as_header(&rows[start..])
    };
    (1..rows.len().min(TITLE_ROWS)).find(is_header).unwrap_or(0)
}

/// Whether the second row could be the header as well as the first.
pub(super) fn may_be_title(rows: &[&Row]) -> bool {
    let lines: Vec<String> = rows.iter().map(|row| row.concat()).collect();
    let [top, second, below @ ..] = lines.as_slice() else { return false };
    (is_title(top) || are_values(below))
        && !top.ends_with('?')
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
    let has_key =
        line.split_once(": ").is_some_and(|(key, _)| key.len() <= 16 && DETAILS.opens(key));
    let has_mark =
        line.strip_prefix("# ").is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    (has_key || has_mark) && !line.ends_with('?')
}

fn is_detail(line: &str) -> bool {
    is_remark(line) || DETAILS.opens(line) && has_year(line) && line.contains([' ', ':'])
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
