//! Joins the translations of an option, where people answered in several languages.

use std::cmp::Reverse;

use domain::{Doubt, RowSet};

use super::{
    clues::Clues,
    reading::{InferredOption, Reading},
    rules,
    tally::{AnswerCounts, DistinctAnswer, MAX_CLOSED_ANSWERS},
    worded,
};
use crate::{
    platform::PlatformExport,
    spelling::{NO, NonAnswer, Vocabulary, YES, is_other, key},
};

static LANGUAGE: Vocabulary = Vocabulary::named("language");
/// The language whose labels are kept, if anyone answered in it. Else it is the most used.
static PREFERRED: Vocabulary = Vocabulary::new("default, en, english");

/// A column with this many distinct values names no survey language.
const MAX_LANGUAGES: usize = 30;
/// Answers differ by language if at most this share of one language's respondents gave an answer
/// that the main language also has. Some overlap is normal: "No" and "Neutral" are the same in
/// several languages.
const MAX_SHARED_PERCENT: usize = 50;
/// Fewer people than this may give answers that nobody else gave just by chance.
const MIN_PEOPLE: usize = 5;

/// Who answered in each language, the main one first. It is empty unless the file shows several.
pub(super) fn respondents(export: &PlatformExport) -> Vec<RowSet> {
    let mut names = export.headings.iter().map(|heading| &heading.name);
    let Some(column) = names.position(|name| LANGUAGE.matches(name)) else { return Vec::new() };
    let cells = export.cells(column);
    let mut languages = cells.tally(MAX_LANGUAGES);
    if !(2..MAX_LANGUAGES).contains(&languages.len()) {
        return Vec::new();
    }
    languages.sort_by_key(|&(name, people)| Reverse((PREFERRED.matches_start(name), people)));
    languages.iter().map(|(name, _)| cells.rows_where(|cell| cell == *name)).collect()
}

/// The reading of a closed question whose answers differ by language. It is `None` if they do not.
pub(super) fn reading(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let parts = by_language(tally, clues)?;
    let (main, others) = parts.split_first()?;
    let is_translated = |part: &AnswerCounts<'_>| {
        let shared = part.count(|answer| main.texts().any(|text| text == answer.text));
        shared * 100 <= part.total * MAX_SHARED_PERCENT
    };
    let translated = others.iter().filter(|part| is_translated(part));
    let is_evident = translated.map(|part| part.total).sum::<usize>() >= MIN_PEOPLE;
    let mut merged = rules::apply(main, clues);
    let is_closed = merged.kind.has_choices();
    let is_merged = is_closed && others.iter().all(|part| add(&mut merged, part, clues));
    let has_translations = merged.options.iter().any(|option| !option.aliases.is_empty());
    // A stored survey has its own options, which these labels are then matched with.
    if is_merged && has_translations && !clues.heading.is_stored_alone() {
        return Some(merged.because("its options are the same in each language"));
    }
    let unmerged = rules::apply(tally, clues);
    let doubt = (is_evident && unmerged.kind.has_choices()).then_some(Doubt::SplitByLanguage);
    Some(unmerged.doubting(doubt))
}

/// The answers in each language that has any.
fn by_language<'a>(tally: &AnswerCounts<'a>, clues: Clues<'_>) -> Option<Vec<AnswerCounts<'a>>> {
    let has_words = tally.answers.iter().any(|a| a.number.is_none() && !a.is_non_answer());
    let languages = &clues.context.languages;
    let is_closed = tally.answers.len() <= MAX_CLOSED_ANSWERS && !clues.is_typed();
    let is_language = LANGUAGE.matches(&clues.heading.name);
    if languages.is_empty() || !has_words || !is_closed || clues.is_labelled || is_language {
        return None;
    }
    let mut parts = vec![AnswerCounts::default(); languages.len()];
    for answer in &tally.answers {
        let mut counts = vec![0; languages.len()];
        for &column in clues.columns {
            let gave = clues.export.cells(column).rows_where(|cell| cell == answer.text);
            counts.iter_mut().zip(languages).for_each(|(n, people)| *n += (&gave & people).count());
        }
        // An answer that only people without a language gave must still become an option.
        counts[0] += usize::from(counts.iter().all(|&count| count == 0));
        for (part, count) in parts.iter_mut().zip(counts).filter(|(_, count)| *count > 0) {
            part.answers.push(DistinctAnswer { count, ..answer.clone() });
            part.total += count;
        }
    }
    parts.retain(|part| part.total > 0);
    Some(parts)
}

/// Adds the answers of one more language to `merged`. It fails if one has no counterpart there.
fn add(merged: &mut Reading, part: &AnswerCounts<'_>, clues: Clues<'_>) -> bool {
    let own = rules::apply(part, clues);
    let is_same_scale = own.kind == merged.kind && own.range.is_some() && own.range == merged.range;
    for answer in &part.answers {
        let text = key(answer.text);
        let is_it = |option: &InferredOption| key(&option.cell) == text;
        if merged.options.iter().any(is_it) {
            continue;
        }
        let point = own.options.iter().find(|option| is_it(option) && option.score.is_some());
        let point = point.filter(|_| is_same_scale);
        let is_counterpart = |option: &&mut InferredOption| match point {
            Some(point) => option.score == point.score,
            None => {
                Meaning::of(answer.text).is_some_and(|it| Meaning::of(&option.label) == Some(it))
            }
        };
        match (merged.options.iter_mut().find(is_counterpart), point) {
            (Some(option), _) => option.aliases.push(answer.option().cell),
            (None, Some(point)) => merged.options.push(point.clone()),
            (None, None) if answer.is_non_answer() && merged.kind.is_numeric() => {
                merged.options.push(answer.option().missing());
            }
            (None, None) => return false,
        }
    }
    true
}

/// What a standard answer means, in any language.
#[derive(PartialEq)]
enum Meaning {
    Yes,
    No,
    Other,
    NonAnswer(NonAnswer),
    Degree(i32),
}

impl Meaning {
    fn of(label: &str) -> Option<Self> {
        (YES.matches(label).then_some(Self::Yes))
            .or_else(|| NO.matches(label).then_some(Self::No))
            .or_else(|| is_other(label).then_some(Self::Other))
            .or_else(|| NonAnswer::of(label).map(Self::NonAnswer))
            .or_else(|| worded::degree(label).map(Self::Degree))
    }
}
