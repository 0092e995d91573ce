//! Makes a question of neighbouring columns that the file does not join. Their headers show where
//! one question ends, and give its text.

use std::iter::successors;

use foldhash::HashMap;

use super::reading::OTHER;
use crate::{
    platform::{ColumnRole, EntryMode, Heading, PlatformExport, Title},
    spelling::is_other,
};

/// A run holds several questions if this share of its headers go on like a neighbour's.
const MIN_SUBDIVIDED_PERCENT: usize = 80;
/// The most parts of a header that are compared. It bounds the work on a long one.
const MAX_STEM_PARTS: usize = 16;

/// Neighbouring columns, and the start that their headers share.
pub(super) struct Run<'a> {
    pub(super) columns: &'a [usize],
    pub(super) stem: String,
}

impl<'a> Run<'a> {
    pub(super) fn of(export: &PlatformExport, columns: &'a [usize]) -> Self {
        let names = Vec::from_iter(columns.iter().map(|&column| &*export.headings[column].name));
        Self { columns, stem: shared_start(&names).to_owned() }
    }
}

/// For each column, whether it may be joined to its neighbours. Those that are `used_otherwise`,
/// such as the weight, may not.
pub(super) fn free_columns(export: &PlatformExport, used_otherwise: &[usize]) -> Vec<bool> {
    let mut sizes: HashMap<&str, usize> = HashMap::default();
    for block in export.headings.iter().filter_map(|heading| heading.block.as_ref()) {
        *sizes.entry(&block.key).or_default() += 1;
    }
    let is_free = |(column, heading): (usize, &Heading)| {
        heading.role == ColumnRole::Answer
            && heading.entry == EntryMode::Unknown
            && heading.block.as_ref().is_none_or(|block| sizes[block.key.as_str()] == 1)
            && !heading.is_stored_alone()
            && !used_otherwise.contains(&column)
    };
    export.headings.iter().enumerate().map(is_free).collect()
}

/// Whether a header ends in "Other", so that its column may hold what people wrote in.
pub(super) fn ends_in_other(heading: &Heading) -> bool {
    let rests = successors(Some(&*heading.name), |rest| Some(&rest[first_part(rest)?.len()..]));
    rests.take(MAX_STEM_PARTS).any(|rest| is_other(rest.trim_start()))
}

/// Splits a run by the stems of its names. Where those share nothing, their labels may. Failing
/// that, a question ends with its box for "Other".
pub(super) fn questions_in<'a>(export: &PlatformExport, columns: &'a [usize]) -> Vec<Run<'a>> {
    let by_name = split(columns, &|column| &export.headings[column].name, 0, 0);
    let by_text = |run: Run<'a>| match run.stem.is_empty() {
        true => split(run.columns, &|column| &export.headings[column].title.text, 0, 0),
        false => vec![run],
    };
    let by_box = |run: Run<'a>| {
        let is_last =
            |&column: &usize| run.stem.is_empty() && ends_in_other(&export.headings[column]);
        let own = run.columns.split_inclusive(is_last);
        Vec::from_iter(own.map(|columns| Run { columns, stem: run.stem.clone() }))
    };
    by_name.into_iter().flat_map(by_text).flat_map(by_box).collect()
}

/// Splits columns whose headers share `depth` parts, which take up their first `shared` bytes.
fn split<'a, 'h>(
    columns: &'a [usize],
    header: &dyn Fn(usize) -> &'h str,
    shared: usize,
    depth: usize,
) -> Vec<Run<'a>> {
    let next_part = |column: usize| first_part(&header(column)[shared..]);
    let branches: Vec<&[usize]> =
        columns.chunk_by(|&a, &b| next_part(a).is_some() && next_part(a) == next_part(b)).collect();
    let branching: usize = branches.iter().map(|branch| branch.len()).filter(|&len| len > 1).sum();
    let stem = &header(columns[0])[..shared];
    let is_one_question = stem.contains(char::is_alphanumeric)
        && branching * 100 < columns.len() * MIN_SUBDIVIDED_PERCENT;
    let run = |columns: &'a [usize]| Run { columns, stem: stem.to_owned() };
    if is_one_question || depth == MAX_STEM_PARTS {
        return vec![run(columns)];
    }
    let mut runs = Vec::new();
    let mut start = 0;
    for alike in branches.chunk_by(|a, b| a.len() == 1 && b.len() == 1) {
        let own = &columns[start..start + alike.concat().len()];
        start += own.len();
        match next_part(own[0]).filter(|_| alike[0].len() > 1) {
            Some(part) => runs.extend(split(own, header, shared + part.len(), depth + 1)),
            None => runs.push(run(own)),
        }
    }
    runs
}

/// A header up to its first punctuation mark, or up to a letter that follows a number, as in `Q5A`.
fn first_part(header: &str) -> Option<&str> {
    let ends_part = |&((_, last), (_, next)): &((usize, char), (usize, char))| {
        !last.is_alphanumeric() && !" '’".contains(last) || last.is_numeric() && !next.is_numeric()
    };
    let (_, (end, _)) = header.char_indices().zip(header.char_indices().skip(1)).find(ends_part)?;
    Some(&header[..end])
}

pub(super) fn make_block(export: &mut PlatformExport, run: &Run<'_>) {
    let (first, next) = (run.columns[0], run.columns[0] + run.columns.len());
    let headings = &export.headings[first..next];
    let texts = Vec::from_iter(headings.iter().map(|heading| heading.title.text.as_str()));
    let shared = shared_start(&texts).to_owned();
    let has_parts = headings.iter().all(|heading| !heading.part.is_empty());
    let code = trim_marks(&run.stem);
    let title = match trim_marks(&shared) {
        text if text.contains(' ') && code.contains(' ') => Title::text(text),
        text if text.contains(char::is_alphabetic) => Title::coded(code, text),
        _ if code.contains(char::is_alphabetic) => Title::coded(code, code),
        _ => Title::of_options(&texts),
    };
    for heading in &mut export.headings[first..next] {
        let own = heading.title.text.strip_prefix(&shared).filter(|_| shared.contains(' '));
        if !has_parts && let Some(own) = own {
            heading.part = unbracketed(own).to_owned();
        }
        if ends_in_other(heading) && !is_other(&heading.part) {
            heading.part = OTHER.into();
        }
        heading.join(format!("\0{first}"), title.clone());
    }
}

/// The parts that all texts start with.
fn shared_start<'a>(texts: &[&'a str]) -> &'a str {
    let mut end = 0;
    while let Some(part) = first_part(&texts[0][end..])
        && texts.iter().all(|text| first_part(&text[end..]) == Some(part))
    {
        end += part.len();
    }
    &texts[0][..end]
}

/// Removes what joins a question to its option. A question mark or a closing bracket is its own.
fn trim_marks(stem: &str) -> &str {
    stem.trim_end_matches(|c: char| !c.is_alphanumeric() && !"?)]".contains(c))
}

/// Removes the closing bracket whose opening one is in the question's part of the header.
fn unbracketed(part: &str) -> &str {
    let is_open = part.matches([')', ']']).count() > part.matches(['(', '[']).count();
    part.strip_suffix([')', ']']).filter(|_| is_open).unwrap_or(part).trim()
}
