//! Says what each column of a table is. There is one module per platform, and none of them converts
//! answers.

mod constant_sum;
pub(crate) mod drop_out;
mod duration;
mod forms;
mod heading;
mod identifiers;
mod joins;
mod kobo;
mod labelled;
mod lime_survey;
mod notation;
pub(crate) mod plain;
pub(crate) mod qualtrics;
pub(crate) mod redcap;
mod repeats;
pub(crate) mod space_joined;
mod survey_monkey;
mod typeform;

use domain::{
    RowSet,
    names::{fold, nearest},
    untrusted::clean,
};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

pub(crate) use self::{
    heading::{ColumnRole, EntryMode, Heading, StoredAs, Title, ValueLabel, with_part},
    identifiers::is_full_name,
    notation::Notation,
};
use self::{
    heading::{split_part, split_shared_stems},
    repeats::repeated_rows,
};
use crate::{
    Format, ImportError,
    report::Reasons,
    spelling::{NO, TICKED, UNTICKED, YES, is_placeholder, numbers::Grouping, units::SharedUnit},
    table::{Cells, Row, Table},
};

/// How many values of each column are searched for R's "NA".
const NA_SAMPLE_VALUES: usize = 64;
/// The share of responses that may lack a weight.
const MAX_BLANK_WEIGHTS_PERCENT: usize = 5;
/// How many similar headers are suggested for a column that is missing.
const SUGGESTIONS: usize = 3;

/// A table whose columns have been described, and whose rows are all responses.
pub(crate) struct PlatformExport {
    pub(crate) table: Table,
    /// One for each column.
    pub(crate) headings: Vec<Heading>,
    /// The zone of its times, where the file states it.
    pub(crate) timezone: Option<String>,
    /// Notes for anyone who reads the results.
    pub(crate) notes: Vec<String>,
    /// How the file writes numbers, for columns whose own values do not show it.
    pub(crate) notation: Notation,
    /// Whether a single choice has a column for each option, as a multi-select has.
    pub(crate) spreads_single_choices: bool,
    /// Filled in when a definition is inferred.
    pub(crate) reasons: Reasons,
}

/// Recognises a platform's header that starts at the first of `rows`. Returns the platform and the
/// number of header rows.
pub(crate) fn recognise(rows: &[&Row]) -> Option<(Format, usize)> {
    let with = |format| move |height| (format, height);
    (qualtrics::header_height(rows).map(with(Format::Qualtrics)))
        .or_else(|| survey_monkey::header_height(rows).map(with(Format::SurveyMonkey)))
        .or_else(|| lime_survey::header_height(rows).map(with(Format::LimeSurvey)))
        .or_else(|| forms::recognise(rows).map(|format| (format, 1)))
        .or_else(|| typeform::is_header(rows[0]).then_some((Format::Typeform, 1)))
        .or_else(|| kobo::is_header(rows[0]).then_some((Format::Kobo, 1)))
        .or_else(|| redcap::is_header(rows[0]).then_some((Format::Redcap, 1)))
}

impl PlatformExport {
    /// Describes the columns, and drops the rows that are not responses.
    pub(crate) fn new(mut table: Table) -> Result<Self, ImportError> {
        let mut headings = match table.format {
            Format::Qualtrics => qualtrics::headings(&table),
            Format::SurveyMonkey => survey_monkey::headings(&table),
            Format::GoogleForms => forms::google_headings(&table),
            Format::MicrosoftForms => forms::microsoft_headings(&table),
            Format::Typeform => typeform::headings(&table),
            Format::LimeSurvey => lime_survey::headings(&table),
            Format::Redcap => redcap::headings(&mut table)?,
            Format::Spss | Format::Stata => labelled::headings(&table),
            Format::Plain if table.has_parts => survey_monkey::headings(&table),
            Format::Plain | Format::Kobo => plain::headings(&table),
        };
        duration::assign_role(&mut headings);
        let mut export = Self::with_headings(table, headings);
        export.unmark_ticked_write_ins();
        export.remove_test_responses();
        labelled::remove_imputations(&mut export.table, &mut export.headings);
        export.remove_repeats();
        constant_sum::fill_blanks(&mut export.table, &mut export.headings);
        Ok(export)
    }

    /// Describes a list of people. A start date or a status in it is about them, not a response.
    pub(crate) fn of_people(table: Table) -> Self {
        let mut headings = labelled::headings(&table);
        for heading in &mut headings {
            let is_identifier = matches!(heading.role, ColumnRole::Id | ColumnRole::Identifier);
            heading.role = if is_identifier { ColumnRole::Identifier } else { ColumnRole::Answer };
        }
        Self::with_headings(table, headings)
    }

    fn with_headings(table: Table, mut headings: Vec<Heading>) -> Self {
        let names = unique_names(headings.iter().map(|heading| heading.name.clone()));
        headings.iter_mut().zip(names).for_each(|(heading, name)| heading.name = name);
        // R writes NA for every gap. If only one column has it, it may be an answer instead.
        let has_na =
            |cells: &&Cells| cells.values().take(NA_SAMPLE_VALUES).any(|cell| cell == "NA");
        if table.columns.iter().filter(has_na).nth(1).is_some() {
            headings.iter_mut().for_each(|heading| heading.blanks.push("NA".into()));
        }
        let notation = Notation::of(&table, &headings);
        let timezone = qualtrics::timezone(&table);
        let reasons = Reasons::default();
        let spreads_single_choices = survey_monkey::is_expanded(&table);
        let notes = Vec::new();
        Self { table, headings, timezone, notes, notation, spreads_single_choices, reasons }
    }

    /// Marks the columns that could identify a respondent, except the `wanted` ones.
    pub(crate) fn find_identifiers(&mut self, wanted: &HashSet<usize>) {
        let columns = self.headings.par_iter_mut().zip(&self.table.columns).enumerate();
        columns.for_each(|(column, (heading, cells))| {
            if wanted.contains(&column) {
                heading.role = ColumnRole::Answer;
            } else if heading.role == ColumnRole::Answer
                && identifiers::is_identifying(heading, cells)
            {
                heading.role = ColumnRole::Identifier;
            }
        });
    }

    pub(crate) fn cells(&self, column: usize) -> &Cells {
        &self.table.columns[column]
    }

    /// The first column with this role.
    pub(crate) fn column_for(&self, role: ColumnRole) -> Option<usize> {
        self.headings.iter().position(|heading| heading.role == role)
    }

    /// The texts in a column that are answers, some more than once.
    pub(crate) fn answers(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.cells(column).values().filter(move |cell| !self.headings[column].is_blank(cell))
    }

    /// What a column holds if all its answers are the same: that answer, or nothing if it is empty.
    pub(crate) fn only_answer(&self, column: usize) -> Option<Option<&str>> {
        let first = self.answers(column).next();
        self.answers(column).all(|cell| Some(cell) == first).then_some(first)
    }

    /// The rows that have an answer in a column.
    pub(crate) fn filled(&self, column: usize) -> RowSet {
        self.cells(column).rows_where(|cell| !self.headings[column].is_blank(cell))
    }

    /// The rows that ticked the option that a column stands for.
    pub(crate) fn ticked(&self, column: usize) -> RowSet {
        self.cells(column).rows_where(|cell| self.headings[column].is_tick(cell))
    }

    /// The rows that say whether they ticked the option that a column stands for.
    pub(crate) fn decided(&self, column: usize) -> RowSet {
        let heading = &self.headings[column];
        self.cells(column).rows_where(|cell| !heading.is_blank(cell) && !heading.is_missing(cell))
    }

    /// A column's thousands separator. It is `None` if the values are ambiguous and nothing settles
    /// it.
    pub(crate) fn grouping(&self, column: usize) -> Option<Grouping> {
        let unit = self.unit(column);
        self.notation.grouping(self.answers(column).map(|cell| unit.strip(cell)))
    }

    /// A column's numbers as weights, with NaN for any other cell. A few blanks get weight zero, as
    /// in SPSS and Stata. More blanks mean that the column is for only part of the sample.
    pub(crate) fn weights(&self, column: usize, grouping: Grouping) -> Vec<f64> {
        let is_blank = |cell: &str| self.headings[column].is_blank(cell) || is_placeholder(cell);
        let blanks = self.cells(column).rows_where(is_blank).count();
        let are_few = blanks * 100 <= self.table.rows() * MAX_BLANK_WEIGHTS_PERCENT;
        self.cells(column).map(|cell| match are_few && is_blank(cell) {
            true => 0.0,
            false => grouping.parse(cell).unwrap_or(f64::NAN),
        })
    }

    /// The unit that most numbers in a column come with.
    pub(crate) fn unit(&self, column: usize) -> SharedUnit {
        SharedUnit::of(self.answers(column))
    }

    /// An error at a cell.
    pub(crate) fn cell_error(
        &self,
        column: usize,
        (row, problem): (usize, impl ToString),
    ) -> ImportError {
        let line = self.table.line(row);
        let column = self.headings[column].name.clone();
        ImportError::Cell { line, column, problem: problem.to_string() }
    }

    pub(crate) fn missing_column(&self, needed_by: String, column: &str) -> ImportError {
        let names = self.headings.iter().map(|heading| heading.name.as_str());
        let nearest = nearest(column, names, SUGGESTIONS).into_iter().map(str::to_owned).collect();
        ImportError::MissingColumn { needed_by, column: column.to_owned(), nearest }
    }

    /// An "Other" column that holds only ticks is an ordinary option, not a write-in.
    fn unmark_ticked_write_ins(&mut self) {
        for column in 0..self.headings.len() {
            let heading = &self.headings[column];
            let answers = || self.answers(column);
            let denies = |cell: &str| NO.matches(cell) || UNTICKED.matches(cell);
            let is_mark = |cell: &str| YES.matches(cell) || TICKED.matches(cell) || denies(cell);
            let is_own_tick = |cell: &str| cell == "1" || cell == heading.part;
            if heading.entry == EntryMode::WriteIn
                && (answers().all(is_mark) && answers().any(denies)
                    || answers().all(is_own_tick) && answers().next().is_some())
            {
                self.headings[column].entry = EntryMode::Unknown;
            }
        }
    }

    fn remove_test_responses(&mut self) {
        let tests = qualtrics::test_rows(&self.table, &self.headings);
        let count =
            tests.iter().fold(RowSet::none(self.table.rows()), |all, (_, rows)| all | rows).count();
        if count > 0 && count == self.table.rows() {
            let note = "Every row is a preview, test or spam response. They were kept, as the file holds nothing else.";
            self.notes.push(note.to_owned());
        } else {
            self.table.remove(&tests);
        }
    }
}

/// Numbers the names that repeat, and names the columns that have none.
pub(crate) fn unique_names(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut uses: HashMap<String, usize> = HashMap::default();
    let unique = names.enumerate().map(|(column, name)| {
        let name = clean(&name).trim().to_owned();
        let name = if name.is_empty() { format!("Column {}", column + 1) } else { name };
        let mut unique = name.clone();
        while uses.contains_key(&fold(&unique)) {
            let count = uses.entry(fold(&name)).or_default();
            *count += 1;
            unique = format!("{name} ({count})");
        }
        uses.insert(fold(&unique), 1);
        unique
    });
    unique.collect()
}
