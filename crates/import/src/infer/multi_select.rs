//! Joins the columns of a multi-select, which has one column per option or one per mention.

use domain::{Kind, RowSet, limits};
use foldhash::HashSet;

use super::{
    DraftQuestion,
    blocks::{ColumnCopies, ColumnGroup, QuestionBuilder},
    kinds::SAMPLE_VALUES,
    numeric::LARGE_SAMPLE,
    shape::{InferredOption, OTHER, QuestionShape},
    tally::AnswerCounts,
    worded,
};
use crate::{
    Format,
    platform::{EntryMode, Heading},
    spelling::{NO, TICKED, UNTICKED, YES, is_other, is_placeholder, key, numbers},
};

/// A column of ticks has two or three distinct values, so this many are enough to rule it out.
const TICK_SAMPLE_VALUES: usize = 8;
/// From this many rows on, a SurveyMonkey column that always holds one number holds an option's
/// code, and not a rating that everybody agreed on.
const MIN_ROWS_FOR_CODES: usize = 5;
/// Zeros mean "not ticked" only if this share of those asked ticked something.
const MIN_TICKING_PERCENT: usize = 98;
/// A check mark, with its emoji variation selector.
const MAX_CHECK_MARK_BYTES: usize = 6;
/// A value this short, such as "0" or "false", could be an answer. "Not selected" could not.
const MAX_ZERO_BYTES: usize = 5;

/// If the group is a multi-select, returns it, followed by the text questions for its write-ins.
pub(super) fn drafts(
    builder: QuestionBuilder<'_>,
    ColumnGroup { parts, write_ins }: &ColumnGroup,
) -> Option<Vec<DraftQuestion>> {
    if builder.heading(parts.first()?).entry == EntryMode::Mention {
        return mentions(builder, &parts.concat()).map(|draft| vec![draft]);
    }
    // A last column of free text after the ticks is "Other", whatever its header says.
    let (parts, write_ins) = match parts.split_last()? {
        (last, ticks @ [_, _, ..]) if write_ins.is_empty() && is_free_text(builder, last) => {
            (ticks, &last[..1])
        }
        _ => (parts.as_slice(), write_ins.as_slice()),
    };
    let mut options = tick_options(builder, parts, write_ins.len())?;
    let headings = || write_ins.iter().map(|&column| &builder.export.headings[column]);
    let other = |heading: &Heading| {
        InferredOption::listed(
            &heading.name,
            if is_other(&heading.part) { &heading.part } else { OTHER },
        )
    };
    options.extend(headings().map(other));
    let multi = builder
        .joined(&[&parts.concat(), write_ins].concat(), QuestionShape::new(Kind::Multi, options))?;
    let texts = write_ins.iter().zip(headings());
    let texts = texts.filter_map(|(&column, heading)| {
        builder.write_in(column, Some((&multi, heading.name.as_str().into())))
    });
    let texts: Vec<DraftQuestion> = texts.collect();
    Some([multi].into_iter().chain(texts).collect())
}

fn mentions(builder: QuestionBuilder<'_>, columns: &[usize]) -> Option<DraftQuestion> {
    let listed = builder.heading(columns).labels.iter().map(InferredOption::from);
    let answer = AnswerCounts::of(builder.export, columns, SAMPLE_VALUES);
    let options: Vec<InferredOption> =
        listed.chain(answer.texts().map(InferredOption::observed)).collect();
    let is_closed = !builder.shape(columns, false)?.kind.is_open_text()
        && options.len() < limits::MULTI_OPTIONS;
    builder.joined(columns, QuestionShape::new(Kind::Multi, options)).filter(|_| is_closed)
}

fn is_free_text(builder: QuestionBuilder<'_>, part: &ColumnCopies) -> bool {
    let heading = builder.heading(part);
    let is_text = |shape: QuestionShape| match shape.kind {
        Kind::Single => shape.has_write_ins || heading.is_unnamed,
        Kind::Text => true,
        Kind::Multi | Kind::Scale | Kind::Nps | Kind::Number | Kind::Date | Kind::Ranking => false,
    };
    heading.entry == EntryMode::Unknown
        && heading.labels.is_empty()
        && AnswerCounts::of(builder.export, part, TICK_SAMPLE_VALUES).answers.len() > 2
        && builder.shape(part, false).is_some_and(is_text)
}

/// One option per part, provided that each part only says whether its option was ticked.
fn tick_options(
    builder: QuestionBuilder<'_>,
    parts: &[ColumnCopies],
    write_ins: usize,
) -> Option<Vec<InferredOption>> {
    let all_are = |entry| parts.iter().all(|part| builder.heading(part).entry == entry);
    let is_certain = all_are(EntryMode::Tick);
    let count = parts.len() + write_ins;
    if count > limits::MULTI_OPTIONS || !is_certain && (count < 2 || !all_are(EntryMode::Unknown)) {
        return None;
    }
    let marks: Vec<TickColumn<'_>> =
        parts.iter().map(|part| TickColumn::of(builder, part)).collect();
    if !is_certain && !are_ticks(builder, parts, &marks) {
        return None;
    }
    let option = |marks: &TickColumn<'_>| match (marks.heading, marks.label) {
        // A header such as `Column2` says nothing, so the option is known by the label in its
        // cells.
        (heading, Some(label)) if heading.is_unnamed && !marks.has_denial => {
            InferredOption::observed(label)
        }
        (heading, Some(label)) if heading.part.is_empty() => {
            InferredOption { cell: heading.name.clone(), ..InferredOption::observed(label) }
        }
        (heading, _) => InferredOption::listed(&heading.name, heading.option_label()),
    };
    Some(marks.iter().map(option).collect())
}

/// Whether the columns hold ticks. They could also be the rows of a small grid, in each of which
/// everybody gave the same answer.
fn are_ticks(
    builder: QuestionBuilder<'_>,
    parts: &[ColumnCopies],
    marks: &[TickColumn<'_>],
) -> bool {
    let table = &builder.export.table;
    let labels = || marks.iter().filter_map(|marks| marks.label);
    let repeat_headers = marks.iter().all(|marks| {
        marks.label.is_none_or(|label| key(&marks.heading.part).ends_with(&key(label)))
    });
    let is_rating = |label: &str| {
        let is_code = table.format == Format::SurveyMonkey && table.rows() >= MIN_ROWS_FOR_CODES;
        numbers::parse(label).is_some() && !is_code
            || worded::degree(label).is_some() && table.rows() < LARGE_SAMPLE
    };
    let name_options = parts.len() > 1
        && labels().map(key).collect::<HashSet<_>>().len() == labels().count()
        && (!labels().any(is_rating) || table.rows() >= LARGE_SAMPLE && !labels().all(is_rating));
    // A "no" or a 0 may be an answer. Reading it as no tick would drop those who gave only such
    // answers from the base.
    let denials_are_blank = || {
        table.format == Format::LimeSurvey
            || !marks.iter().any(|marks| marks.says_no)
                && (!marks.iter().any(|marks| marks.says_zero) || nearly_all_tick(builder, parts))
    };
    marks.iter().map(|marks| marks.spellings).max() == Some(1)
        && (repeat_headers || name_options)
        && denials_are_blank()
}

fn nearly_all_tick(builder: QuestionBuilder<'_>, parts: &[ColumnCopies]) -> bool {
    let export = builder.export;
    let mut asked = RowSet::none(export.table.rows());
    let mut ticked = RowSet::none(export.table.rows());
    for &column in parts.iter().flatten() {
        asked |= &export.filled(column);
        ticked |= &export.ticked(column);
    }
    ticked.count() * 100 >= asked.count() * MIN_TICKING_PERCENT
}

/// What the column for one option holds.
struct TickColumn<'a> {
    heading: &'a Heading,
    /// How many different values would count as a tick.
    spellings: usize,
    /// The value that marks a tick, unless it is just a 1, an x or a yes.
    label: Option<&'a str>,
    /// Whether some cell says explicitly that the option was not ticked.
    has_denial: bool,
    says_no: bool,
    says_zero: bool,
}

impl<'a> TickColumn<'a> {
    fn of(builder: QuestionBuilder<'a>, part: &ColumnCopies) -> Self {
        let heading = builder.heading(part);
        let spellings =
            heading.labels.iter().filter(|label| !label.is_missing).count().saturating_sub(2) * 2;
        let mut marks = Self {
            heading,
            spellings,
            label: None,
            has_denial: false,
            says_no: false,
            says_zero: false,
        };
        for cell in AnswerCounts::of(builder.export, part, TICK_SAMPLE_VALUES).texts() {
            let answer = heading.label_of(cell).map_or(cell, |label| &label.text);
            if heading.is_tick(cell) {
                marks.spellings += 1;
                let is_mark = TICKED.matches(answer)
                    || YES.matches(answer)
                    || answer.starts_with(['✓', '✔', '☑', '✅'])
                        && answer.len() <= MAX_CHECK_MARK_BYTES;
                marks.label = Some(answer).filter(|_| !is_mark);
            } else {
                marks.has_denial = true;
                marks.says_no |= NO.matches(answer) && !answer.eq_ignore_ascii_case("false");
                marks.says_zero |= !is_placeholder(answer)
                    && (answer.len() <= MAX_ZERO_BYTES || !UNTICKED.matches(answer));
            }
        }
        marks
    }
}
