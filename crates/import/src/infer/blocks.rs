//! Groups columns into questions: multi-selects, rankings, grids and single columns.

use domain::{Literal, QuestionDefinition, RowSet, names::fold};
use foldhash::HashMap;

use super::{
    CodeSource, DraftQuestion,
    clues::{Asks, Clues},
    context::FileContext,
    grid, multi_select, option_columns, ranking,
    reading::{Reading, write_ins_of},
    rules,
};
use crate::{
    Format,
    platform::{ColumnRole, EntryMode, Heading, PlatformExport},
};

/// The most copies of one column that are merged. It bounds the pairwise check for overlap.
const MAX_COPIES: usize = 32;
/// A text this long is a full question, in which a word such as "team" says little.
const MAX_BACKGROUND_TEXT_BYTES: usize = 60;

/// A column, followed by any copies of it that other respondents filled in.
pub(super) type ColumnCopies = Vec<usize>;

/// The columns of a block, or a single column that is in no block.
pub(super) struct ColumnGroup {
    pub(super) parts: Vec<ColumnCopies>,
    pub(super) write_ins: Vec<usize>,
}

/// Groups the answer columns, in order of first appearance. Those that are `used_otherwise`, such as
/// the weight, are no questions.
pub(super) fn group(export: &PlatformExport, used_otherwise: &[usize]) -> Vec<ColumnGroup> {
    let passes = passes(export);
    let mut groups: Vec<ColumnGroup> = Vec::new();
    let mut by_key: HashMap<(&str, usize), usize> = HashMap::default();
    // A branch or an edited question repeats a header, and each respondent fills one of the copies.
    let mut by_header: HashMap<_, (usize, usize)> = HashMap::default();
    for (column, heading) in export.headings.iter().enumerate() {
        if heading.role != ColumnRole::Answer || used_otherwise.contains(&column) {
            continue;
        }
        let block = heading.block.as_ref().map(|block| (block.key.as_str(), passes[column]));
        let header = (block, header_of(export, column));
        if let Some(&(group, part)) = by_header
            .get(&header)
            .filter(|_| !header.1.is_empty() && heading.entry != EntryMode::WriteIn)
        {
            let copies = &mut groups[group].parts[part];
            let filled = export.filled(column);
            if copies.len() < MAX_COPIES
                && copies.iter().all(|&copy| (export.filled(copy) & &filled).is_empty())
            {
                copies.push(column);
                continue;
            }
        }
        let at = block.map_or(groups.len(), |key| *by_key.entry(key).or_insert(groups.len()));
        if at == groups.len() {
            groups.push(ColumnGroup { parts: Vec::new(), write_ins: Vec::new() });
        }
        if heading.entry == EntryMode::WriteIn {
            groups[at].write_ins.push(column);
        } else {
            by_header.insert(header, (at, groups[at].parts.len()));
            groups[at].parts.push(vec![column]);
        }
    }
    groups
}

/// All rows of a column's header, before repeats were numbered.
fn header_of(export: &PlatformExport, column: usize) -> String {
    export.table.header.iter().map(|row| fold(&row[column])).collect()
}

/// For each column, which time its block is asked of the same people, as in a loop. A block that
/// comes again for other people is a branch, and counts as the first time.
fn passes(export: &PlatformExport) -> Vec<usize> {
    let headings = &export.headings;
    let key = |column: usize| headings[column].block.as_ref().map(|block| &block.key);
    let columns = Vec::from_iter(0..headings.len());
    let mut passes = vec![0; headings.len()];
    // By block and first header: who answered it so far, and how many times it came again.
    let mut earlier: HashMap<_, (RowSet, usize)> = HashMap::default();
    let runs = columns.chunk_by(|&a, &b| key(a).is_some() && key(a) == key(b));
    let runs = Vec::from_iter(runs.filter(|run| run.len() > 1));
    let mut uses: HashMap<_, usize> = HashMap::default();
    for &column in runs.iter().copied().flatten() {
        *uses.entry((key(column), header_of(export, column))).or_default() += 1;
    }
    for run in runs.into_iter().filter(|run| uses[&(key(run[0]), header_of(export, run[0]))] > 1) {
        let first = header_of(export, run[0]);
        let is_first = |column: usize| header_of(export, column) == first;
        for own in run.chunk_by(|&a, &b| !is_first(b) || is_first(a)) {
            let filled = Vec::from_iter(own.iter().map(|&column| export.filled(column)));
            let people = RowSet::union(export.table.rows(), &filled);
            let none = || (RowSet::none(export.table.rows()), 0);
            let (answered, repeats) =
                earlier.entry((key(own[0]), first.clone())).or_insert_with(none);
            if (&*answered & &people).is_empty() {
                *answered |= &people;
            } else {
                *repeats += 1;
                own.iter().for_each(|&column| passes[column] = *repeats);
            }
        }
    }
    passes
}

/// The questions in one group of columns.
pub(super) fn drafts(builder: QuestionBuilder<'_>, group: &ColumnGroup) -> Vec<DraftQuestion> {
    let ColumnGroup { parts, write_ins } = group;
    let joined = option_columns::drafts(builder, group);
    if let Some(drafts) = joined.or_else(|| multi_select::drafts(builder, group)) {
        return drafts;
    }
    let mut drafts = match parts.as_slice() {
        [only]
            if let [write_in] = write_ins[..]
                && builder.is_alternative(only, write_in) =>
        {
            return builder.with_alternative(only, write_in);
        }
        [only] if builder.heading(only).part.is_empty() => {
            builder.question(only, builder.reading(only, false), false)
        }
        _ => ranking::draft(builder, parts)
            .map_or_else(|| grid::drafts(builder, parts), |draft| vec![draft]),
    };
    drafts.extend(write_ins.iter().filter_map(|&column| builder.write_in(column, None)));
    drafts
}

/// Builds draft questions from the columns of one export.
#[derive(Clone, Copy)]
pub(super) struct QuestionBuilder<'a> {
    pub(super) export: &'a PlatformExport,
    pub(super) context: &'a FileContext,
}

impl<'a> QuestionBuilder<'a> {
    pub(super) fn heading(&self, part: &[usize]) -> &'a Heading {
        &self.export.headings[part[0]]
    }

    fn headers(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.export.headings[column].name.clone()).collect()
    }

    pub(super) fn clues(&self, columns: &'a [usize], is_grid_row: bool) -> Clues<'a> {
        Clues::of(self.export, self.context, columns, is_grid_row)
    }

    pub(super) fn reading(&self, columns: &[usize], is_grid_row: bool) -> Option<Reading> {
        rules::read(Clues::of(self.export, self.context, columns, is_grid_row))
    }

    /// The question for one part, followed by a text question for its write-ins if it has any.
    pub(super) fn question(
        &self,
        part: &[usize],
        reading: Option<Reading>,
        is_grid_row: bool,
    ) -> Vec<DraftQuestion> {
        let Some(reading) = reading else { return Vec::new() };
        let heading = self.heading(part);
        let reason = reading.reason;
        let mut question = reading.question(heading.title.text.clone(), self.headers(part));
        // Bands of income or age are ordered like a scale, but they are background: other people
        // can know a respondent's answer.
        let asks = Asks::of(&question.text);
        let is_background =
            question.text.len() < MAX_BACKGROUND_TEXT_BYTES && asks.background && !asks.rating;
        question.background =
            (question.kind.is_scale() && is_background && !is_grid_row).then_some(true);
        let name = match &heading.block {
            Some(block) if is_grid_row || !heading.part.is_empty() => CodeSource::Row {
                grid: block.title.clone(),
                own: heading.title.clone(),
                part: heading.part.clone(),
            },
            _ => CodeSource::Alone(heading.title.clone()),
        };
        let write_ins = question.write_ins.as_ref().map(|other| write_ins_of(&question, other));
        let write_ins = write_ins.map(DraftQuestion::write_ins);
        [DraftQuestion { question, name, reason }].into_iter().chain(write_ins).collect()
    }

    /// Several columns as one question.
    pub(super) fn joined(&self, columns: &[usize], reading: Reading) -> Option<DraftQuestion> {
        let heading = self.heading(columns);
        let title = heading.block.as_ref().map_or(&heading.title, |block| &block.title).clone();
        let reason = reading.reason;
        let mut question = reading.question(title.text.clone(), self.headers(columns));
        question.group.clone_from(&heading.grid);
        (!question.options.is_empty()).then_some(DraftQuestion {
            question,
            name: CodeSource::Alone(title),
            reason,
        })
    }

    /// The text question for a column of write-ins. `parent` is the question and the option that
    /// they belong to, if known.
    pub(super) fn write_in(
        &self,
        column: usize,
        parent: Option<(&DraftQuestion, Literal)>,
    ) -> Option<DraftQuestion> {
        self.export.answers(column).next()?;
        let heading = &self.export.headings[column];
        let headers = self.headers(&[column]);
        Some(match parent {
            Some((parent, other)) => {
                let question =
                    QuestionDefinition { headers, ..write_ins_of(&parent.question, &other) };
                DraftQuestion::write_ins(question)
            }
            None => {
                let question = Reading::default().question(heading.title.text.clone(), headers);
                let name = CodeSource::Alone(heading.title.clone());
                DraftQuestion { name, ..DraftQuestion::write_ins(question) }
            }
        })
    }

    /// Whether people filled in the `write_in` column instead of picking an option in `part`.
    fn is_alternative(&self, part: &[usize], write_in: usize) -> bool {
        let written = self.export.filled(write_in);
        matches!(self.export.table.format, Format::SurveyMonkey | Format::Typeform)
            && !written.is_empty()
            && part.iter().all(|&column| (self.export.filled(column) & &written).is_empty())
            && self.reading(part, false).is_some_and(|reading| {
                reading.kind.is_single_choice() || reading.kind.is_multi_select()
            })
    }

    fn with_alternative(&self, part: &[usize], write_in: usize) -> Vec<DraftQuestion> {
        let reading =
            self.reading(part, false).map(|reading| Reading { has_write_ins: true, ..reading });
        self.question(&[part, &[write_in]].concat(), reading, false)
    }
}
