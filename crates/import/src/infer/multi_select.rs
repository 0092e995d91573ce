//! Joins the columns of a multi-select, which has one column per option.

use domain::{Kind, RowSet, limits};
use foldhash::HashSet;

use super::{
    DraftQuestion,
    blocks::{ColumnCopies, ColumnGroup, QuestionBuilder},
    clues::Asks,
    mentions,
    numeric::LARGE_SAMPLE,
    reading::{InferredOption, OTHER, Reading},
    tick_column::{MIN_BINARY_COLUMNS, TickColumn},
    worded,
};
use crate::{
    Format,
    convert::NONE_TICKED,
    platform::{EntryMode, Heading, PlatformExport, StoredAs},
    spelling::{is_none_option, is_other, key, numbers},
};

const NONE_LABEL: &str = "None of these";

/// From this many rows on, a column that always holds one number may hold an option's
/// code, and not a rating that everybody agreed on.
const MIN_ROWS_FOR_CODES: usize = 5;
/// If this share of those asked ticked something, the rest skipped the question.
const MIN_TICKING_PERCENT: usize = 98;
/// The columns are a grid if there are fewer than this many columns of ticks for each column that
/// holds something else.
const MIN_TICK_COLUMNS_PER_ODD_ONE: usize = 2;

/// This few people who wrote in may all have ticked one option by chance.
const MAX_CHANCE_WRITERS: usize = 2;

/// If the group is a multi-select, returns it, followed by the text questions for its write-ins.
pub(super) fn drafts(
    builder: QuestionBuilder<'_>,
    ColumnGroup { parts, write_ins }: &ColumnGroup,
) -> Option<Vec<DraftQuestion>> {
    if builder.heading(parts.first()?).entry == EntryMode::Mention {
        return mentions::draft(builder, &parts.concat()).map(|draft| vec![draft]);
    }
    // A column of free text among the ticks is "Other", whatever its header says. Any other odd
    // column is a question of its own.
    let (ticks, odd) = split_odd(builder, parts);
    let (typed, odd): (Vec<_>, Vec<_>) =
        odd.into_iter().partition(|part| is_free_text(builder, part));
    let write_ins: Vec<usize> =
        typed.iter().map(|part| part[0]).chain(write_ins.iter().copied()).collect();
    let mut options = tick_options(builder, &ticks, write_ins.len())?;
    let heading = |column: usize| &builder.export.headings[column];
    let owner = |column: usize| owner_of_box(builder, &ticks, &options, column);
    let owners: Vec<Option<String>> = write_ins.iter().map(|&column| owner(column)).collect();
    let boxes = write_ins.iter().zip(&owners).filter(|(_, owner)| owner.is_none());
    let boxes: Vec<usize> = boxes.map(|(&column, _)| column).collect();
    let other = |heading: &Heading| {
        InferredOption::listed(
            &heading.name,
            if is_other(&heading.part) { &heading.part } else { OTHER },
        )
    };
    options.extend(boxes.iter().map(|&column| other(heading(column))));
    let reading =
        Reading::choice(Kind::Multi, options, "each of its columns holds one option's ticks");
    let multi = builder.joined(&[ticks.concat(), boxes].concat(), reading)?;
    let texts = write_ins.iter().zip(&owners).filter_map(|(&column, owner)| {
        let option = owner.as_ref().unwrap_or(&heading(column).name);
        builder.write_in(column, Some((&multi, option.as_str().into())))
    });
    let texts: Vec<DraftQuestion> = texts.collect();
    let apart =
        odd.iter().flat_map(|part| builder.question(part, builder.reading(part, false), false));
    Some([multi].into_iter().chain(texts).chain(apart).collect())
}

/// The option whose text a box holds, if that has a tick of its own. It is "Other", or an option that
/// the same people ticked. Of those who ticked the option just before the box, most are enough.
fn owner_of_box(
    builder: QuestionBuilder<'_>,
    ticks: &[ColumnCopies],
    options: &[InferredOption],
    column: usize,
) -> Option<String> {
    let export = builder.export;
    let writers = export.filled(column);
    let is_owner = |(part, option): &(&ColumnCopies, &InferredOption)| {
        let are_same_people = || {
            let ticked = export.ticked(part[0]);
            let is_next = part[0] + 1 == column;
            writers.count() > MAX_CHANCE_WRITERS
                && (writers.count() == ticked.count()
                    || is_next && writers.count() > ticked.count() / 2)
                && (&writers - &ticked).is_empty()
        };
        is_other(&option.label) || are_same_people()
    };
    let owners = ticks.iter().zip(options).filter(is_owner);
    owners.min_by_key(|(part, _)| part[0].abs_diff(column)).map(|(_, option)| option.cell.clone())
}

/// The parts that may hold ticks, and the few among them that hold more than that.
fn split_odd(
    builder: QuestionBuilder<'_>,
    parts: &[ColumnCopies],
) -> (Vec<ColumnCopies>, Vec<ColumnCopies>) {
    let holds_ticks = |part: &ColumnCopies| {
        builder.heading(part).entry == EntryMode::Tick
            || TickColumn::of(builder.export, part).spellings <= 1
    };
    let (ticks, odd): (Vec<_>, Vec<_>) = parts.iter().cloned().partition(holds_ticks);
    let are_few = ticks.len() >= odd.len() * MIN_TICK_COLUMNS_PER_ODD_ONE;
    if are_few { (ticks, odd) } else { (parts.to_vec(), Vec::new()) }
}

pub(super) fn is_free_text(builder: QuestionBuilder<'_>, part: &[usize]) -> bool {
    let heading = builder.heading(part);
    let is_text = |reading: Reading| match reading.kind {
        Kind::Single => reading.has_write_ins || heading.is_unnamed || is_other(&heading.part),
        Kind::Text => true,
        Kind::Multi | Kind::Number => is_other(&heading.part),
        Kind::Scale | Kind::Nps | Kind::Date | Kind::Ranking => false,
    };
    matches!(heading.entry, EntryMode::Unknown | EntryMode::Typed)
        && heading.labels.is_empty()
        && builder.reading(part, false).is_some_and(is_text)
}

/// One option per part, provided that each part only says whether its option was ticked.
fn tick_options(
    builder: QuestionBuilder<'_>,
    parts: &[ColumnCopies],
    write_ins: usize,
) -> Option<Vec<InferredOption>> {
    let entries = || parts.iter().map(|part| builder.heading(part).entry);
    let is_certain = entries().any(|entry| entry == EntryMode::Tick);
    let count = parts.len() + write_ins;
    let is_possible = count > 1
        && entries().all(|entry| entry == EntryMode::Unknown)
        && !parts.iter().any(|part| builder.heading(part).is_stored_alone());
    if count > limits::MULTI_OPTIONS || !is_certain && !is_possible {
        return None;
    }
    let marks: Vec<TickColumn<'_>> =
        parts.iter().map(|part| TickColumn::of(builder.export, part)).collect();
    let are_all_ticks =
        marks.iter().all(|own| own.heading.entry == EntryMode::Tick || own.spellings <= 1);
    if !are_all_ticks || !is_certain && !are_ticks(builder, parts, &marks) {
        return None;
    }
    let counting_denials = StoredAs::Option { keeps_none_ticked: true };
    let denials = if marks.iter().any(|marks| marks.heading.stored_as == counting_denials) {
        Denials::Counted
    } else if is_certain {
        Denials::Blank
    } else {
        denials(builder, parts, &marks, write_ins > 0)?
    };
    let none =
        (denials == Denials::Counted).then(|| InferredOption::listed(NONE_TICKED, NONE_LABEL));
    let option = |marks: &TickColumn<'_>| match (marks.heading, marks.label) {
        // A header such as `Column2` says nothing, so the option is known by the label in its
        // cells.
        (heading, Some(label)) if heading.is_unnamed && !marks.has_denial => {
            InferredOption::observed(label)
        }
        (heading, Some(label)) if heading.part.is_empty() && numbers::parse(label).is_none() => {
            InferredOption { cell: heading.name.clone(), ..InferredOption::observed(label) }
        }
        (heading, Some(label)) if heading.labels.len() > 2 => {
            InferredOption::listed(&heading.name, label)
        }
        (heading, _) => InferredOption::listed(&heading.name, heading.option_label()),
    };
    Some(marks.iter().map(option).chain(none).collect())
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
    // Ratings on which everybody agreed would not count up from column to column.
    let codes: Vec<f64> = labels().filter_map(numbers::parse).collect();
    let count_up = codes.len() > 1 && codes.is_sorted_by(|a, b| a < b);
    let is_rating = |label: &str| {
        let is_code = (table.format == Format::SurveyMonkey || count_up)
            && table.rows() >= MIN_ROWS_FOR_CODES;
        numbers::parse(label).is_some() && !is_code
            || worded::degree(label).is_some() && table.rows() < LARGE_SAMPLE
    };
    // Boxes in each of which one person typed something are no ticks.
    let name_options = parts.len() > 1
        && marks.iter().any(|own| {
            own.people > 1
                || own.people == 1 && own.is_plain_tick()
                || table.rows() < MIN_ROWS_FOR_CODES
        })
        && labels().map(key).collect::<HashSet<_>>().len() == labels().count()
        && (!labels().any(is_rating) || table.rows() >= LARGE_SAMPLE && !labels().all(is_rating));
    marks.iter().map(|marks| marks.spellings).max() == Some(1) && (repeat_headers || name_options)
}

/// What it means that someone has a "no" or a 0 for every option.
#[derive(PartialEq)]
enum Denials {
    /// They did not answer, or there is no such person.
    Blank,
    /// They stay in the base, under an option of their own.
    Counted,
}

/// It is `None` if the columns have different bases, as the rows of a grid do. A grid has no "Other"
/// box, and does not say "tick all that apply".
fn denials(
    builder: QuestionBuilder<'_>,
    parts: &[ColumnCopies],
    marks: &[TickColumn<'_>],
    has_write_ins: bool,
) -> Option<Denials> {
    let block = builder.heading(&parts[0]).block.as_ref();
    if builder.export.table.format == Format::LimeSurvey
        && marks.iter().any(|marks| !marks.heading.part.is_empty())
        || block.is_some_and(|block| Asks::of(&block.title.text).several)
        || !marks.iter().any(|marks| marks.says_no || marks.says_zero)
    {
        return Some(Denials::Blank);
    }
    let export = builder.export;
    let of_parts = |rows: fn(&PlatformExport, usize) -> RowSet| {
        let of_part = |part: &ColumnCopies| {
            let copies = Vec::from_iter(part.iter().map(|&column| rows(export, column)));
            RowSet::union(export.table.rows(), &copies)
        };
        Vec::from_iter(parts.iter().map(of_part))
    };
    let (decided, ticked) = (of_parts(PlatformExport::decided), of_parts(PlatformExport::ticked));
    let [asked, ticking] =
        [&decided, &ticked].map(|sets| RowSet::union(export.table.rows(), sets).count());
    let says_no = marks.iter().any(|marks| marks.says_no);
    let offers_none = marks.iter().any(|marks| is_none_option(marks.heading.option_label()));
    let has_one_base = decided.iter().all(|rows| rows.is_empty() || rows.count() == asked);
    if offers_none || !says_no && ticking * 100 >= asked * MIN_TICKING_PERCENT {
        Some(Denials::Blank)
    } else if has_one_base && parts.len() + usize::from(has_write_ins) >= MIN_BINARY_COLUMNS {
        Some(if ticking < asked { Denials::Counted } else { Denials::Blank })
    } else {
        let hold_own_codes = marks.iter().filter(|marks| marks.label.is_some()).count() > 1;
        (has_write_ins && parts.len() > 1 || hold_own_codes).then_some(Denials::Blank)
    }
}
