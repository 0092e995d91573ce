//! Converts the file's columns for one question into its column of answers.

use domain::{
    Answer, CellError, Codes, Column, Kind, Numbers, Questionnaire, RowSet, Texts, Times,
};
use foldhash::HashMap;

use super::{Binding, ColumnError, grouping, metadata::DateReader, options::Options};
use crate::{
    ImportError,
    platform::PlatformExport,
    spelling::{is_placeholder, numbers},
};

/// The value of the option that is added for people who said no to every option of a multi-select.
pub(crate) const NONE_TICKED: &str = "none ticked";

/// Reads the answers to each question.
pub(super) struct AnswerReader<'a> {
    pub(super) export: &'a PlatformExport,
    pub(super) questionnaire: &'a Questionnaire,
    pub(super) binding: &'a Binding,
    pub(super) calendar: &'a DateReader<'a>,
}

/// The options that each cell of a column lists.
struct OptionLists {
    distinct: Vec<Vec<usize>>,
    /// For each row, the index of its list in `distinct`.
    rows: Vec<u32>,
}

impl AnswerReader<'_> {
    pub(super) fn column(&self, index: usize) -> Result<Column, ColumnError> {
        let columns = self.binding.of(index);
        let options = || Options::of(self.questionnaire, index).map_err(ImportError::from);
        let mapped = self.questionnaire.definition().questions[index].cells.iter();
        let blanks: Vec<&str> =
            mapped.filter(|(_, value)| value.0.is_empty()).map(|(cell, _)| cell.as_str()).collect();
        Ok(match self.questionnaire.questions()[index].kind() {
            Kind::Single | Kind::Scale | Kind::Nps => {
                Column::Coded(self.codes(&options()?, columns)?)
            }
            Kind::Multi => Column::Ticks(self.ticks(&options()?, columns)?),
            Kind::Ranking => Column::Ranks(self.ranks(&options()?, columns)?),
            Kind::Number => Column::Numbers(self.numbers(&options()?, columns)?),
            Kind::Text => Column::Texts(self.texts(columns, &blanks)?),
            Kind::Date => {
                let days = first_filled(
                    columns,
                    |&day| day == Times::NONE,
                    |column| self.calendar.days(column, &blanks),
                );
                Column::Times(Times::from_seconds(days?))
            }
        })
    }

    /// Maps each row of a column with `read`, and gives an error the line and column of its cell.
    fn read<'a, T: Copy, E: ToString>(
        &'a self,
        column: usize,
        read: impl FnMut(&'a str) -> Result<T, E>,
    ) -> Result<Vec<T>, ImportError> {
        self.export
            .cells(column)
            .try_map(read)
            .map_err(|error| self.export.cell_error(column, error))
    }

    fn codes(&self, options: &Options<'_>, columns: &[usize]) -> Result<Codes, ImportError> {
        let code = |column: usize, cell: &str| {
            options
                .choice(&self.export.headings[column], cell)
                .map(|choice| choice.map_or(0, |at| at + 1))
        };
        if options.question.choices().len() <= usize::from(u8::MAX) {
            let read = |column| self.read(column, |cell| code(column, cell).map(|code| code as u8));
            first_filled(columns, |&code| code == 0, read).map(Codes::Byte)
        } else {
            let read =
                |column| self.read(column, |cell| code(column, cell).map(|code| code as u16));
            first_filled(columns, |&code| code == 0, read).map(Codes::Short)
        }
    }

    fn ticks(&self, options: &Options<'_>, columns: &[usize]) -> Result<Vec<RowSet>, ImportError> {
        let mut ticks =
            vec![RowSet::none(self.export.table.rows()); options.question.choices().len()];
        for &column in columns {
            if let Some(choice) = self.option_of(options, columns, column) {
                ticks[choice] |= &self.export.ticked(column);
                continue;
            }
            let OptionLists { distinct, rows } = self.lists(options, column)?;
            // Options are handled eight at a time, as the bits of one byte per row, so that the
            // loops vectorise.
            for (eight, sets) in ticks.chunks_mut(8).enumerate() {
                let bits = |list: &Vec<usize>| {
                    list.iter()
                        .filter(|&at| at / 8 == eight)
                        .fold(0, |bits, at| bits | 1 << (at % 8))
                };
                let bytes: Vec<u8> = distinct.iter().map(bits).collect();
                let bytes: Vec<u8> = rows.iter().map(|&list| bytes[list as usize]).collect();
                for (bit, set) in sets.iter_mut().enumerate() {
                    *set |= &Codes::Byte(bytes.iter().map(|byte| byte >> bit & 1).collect())
                        .rows_in(1..=1);
                }
            }
        }
        let mut choices = options.question.choices().iter();
        if let Some(none) = choices.position(|choice| choice.value == NONE_TICKED) {
            let rows = self.export.table.rows();
            let own = columns.iter().filter(|&&at| self.option_of(options, columns, at).is_some());
            let decided = Vec::from_iter(own.map(|&column| self.export.decided(column)));
            let unticked = &RowSet::union(rows, &decided) - &RowSet::union(rows, &ticks);
            ticks[none] |= &unticked;
        }
        Ok(ticks)
    }

    /// Each column holds either the rank given to one option, or the option given one rank.
    fn ranks(&self, options: &Options<'_>, columns: &[usize]) -> Result<Vec<Codes>, ImportError> {
        let count = options.question.choices().len();
        let mut ranks = vec![vec![0; self.export.table.rows()]; count];
        for (place, &column) in columns.iter().enumerate() {
            if let Some(choice) = self.option_of(options, columns, column) {
                ranks[choice] = self.read(column, |cell| match numbers::whole(cell) {
                    Some(rank) if (0..=count as i64).contains(&rank) => Ok(rank as u16),
                    _ if self.export.headings[column].is_blank(cell) || is_placeholder(cell) => {
                        Ok(0)
                    }
                    _ => Err(format!(
                        "{} is not a rank from 1 to {count}",
                        domain::names::quoted(cell)
                    )),
                })?;
                continue;
            }
            let OptionLists { distinct, rows } = self.lists(options, column)?;
            for (row, &list) in rows.iter().enumerate() {
                for (rank, &choice) in (place + 1..).zip(&distinct[list as usize]) {
                    if std::mem::replace(&mut ranks[choice][row], rank.min(count) as u16) != 0 {
                        let twice = CellError::RankedTwice(
                            options.question.choices()[choice].label.clone(),
                        );
                        return Err(self.export.cell_error(column, (row, twice)));
                    }
                }
            }
        }
        Ok(ranks
            .iter()
            .map(|ranks| Codes::collect(count, ranks.iter().map(|&rank| rank.into())))
            .collect())
    }

    /// The option that a whole column stands for. It is `None` if the cells name the options.
    fn option_of(&self, options: &Options<'_>, columns: &[usize], column: usize) -> Option<usize> {
        let heading = &self.export.headings[column];
        let by_name =
            options.question.choices().iter().position(|choice| choice.value == heading.name);
        let has_part = !heading.part.is_empty() && columns.len() > 1;
        by_name.or_else(|| options.find(&heading.part).filter(|_| has_part))
    }

    fn lists(&self, options: &Options<'_>, column: usize) -> Result<OptionLists, ImportError> {
        let splitter = options.splitter(self.export.answers(column));
        let mut distinct = vec![Vec::new()];
        let mut known: HashMap<&str, u32> = HashMap::default();
        let rows = self.read(column, |cell| match known.get(cell) {
            Some(&list) => Ok::<_, CellError>(list),
            None if self.export.headings[column].is_blank(cell) => Ok(0),
            None => {
                distinct.push(splitter.choices(cell)?);
                Ok(*known.entry(cell).or_insert(distinct.len() as u32 - 1))
            }
        })?;
        Ok(OptionLists { distinct, rows })
    }

    fn numbers(&self, options: &Options<'_>, columns: &[usize]) -> Result<Numbers, ColumnError> {
        let choices = options.question.choices().len();
        let mut instead = vec![RowSet::none(self.export.table.rows()); choices];
        let read = |column| self.numbers_in(options, column, &mut instead);
        let values = first_filled(columns, |value: &f64| value.is_nan(), read)?;
        Ok(Numbers { values, instead })
    }

    /// The numbers in one column. A row that chose an option instead, such as "Don't know", is NaN
    /// and is added to that option's set in `instead`.
    fn numbers_in(
        &self,
        options: &Options<'_>,
        column: usize,
        instead: &mut [RowSet],
    ) -> Result<Vec<f64>, ColumnError> {
        let question = options.question;
        let choices = question.choices().iter().enumerate();
        let numeric_choices: Vec<_> =
            choices.filter_map(|(at, choice)| Some((numbers::parse(&choice.value)?, at))).collect();
        let heading = &self.export.headings[column];
        let grouping = grouping(self.export, column)?;
        let unit = self.export.unit(column);
        let answer = |cell: &str| match grouping.parse(unit.strip(cell)) {
            _ if heading.is_blank(cell) => Ok(Answer::Blank),
            Some(number) => match numeric_choices.iter().find(|(value, _)| *value == number) {
                Some(&(_, choice)) => Ok(Answer::Choice(choice)),
                None => question.accept_number(number),
            },
            None => match options.choice(heading, cell) {
                Ok(choice) => Ok(choice.map_or(Answer::Blank, Answer::Choice)),
                Err(_) => Err(CellError::NotANumber(cell.to_owned())),
            },
        };
        if !instead.is_empty() {
            let picked = self.export.cells(column).map(|cell| match answer(cell) {
                Ok(Answer::Choice(choice)) => choice as u16 + 1,
                _ => 0,
            });
            let picked = picked.iter().enumerate().filter(|(_, code)| **code > 0);
            picked.for_each(|(row, &code)| instead[usize::from(code) - 1].insert(row));
        }
        let value_of = |answer| if let Answer::Number(x) = answer { x } else { f64::NAN };
        Ok(self.read(column, |cell| answer(cell).map(value_of))?)
    }

    fn texts(&self, columns: &[usize], blanks: &[&str]) -> Result<Texts, ImportError> {
        let mut all = columns.iter().map(|&column| self.texts_in(column, blanks));
        let first = all.next().unwrap_or_else(|| Ok(Texts::default()))?;
        all.try_fold(first, |first, next| {
            Ok(first
                .iter()
                .zip(next?.iter())
                .map(|(a, b)| if a.is_empty() { b } else { a })
                .collect())
        })
    }

    /// A column's texts, or only its write-ins if another question reads the options in it.
    fn texts_in(&self, column: usize, blanks: &[&str]) -> Result<Texts, ImportError> {
        let heading = &self.export.headings[column];
        let cells = self.export.cells(column);
        let Some(owner) = self.binding.owner_of(column) else {
            let is_blank = |cell: &str| heading.is_blank(cell) || blanks.contains(&cell);
            return Ok(cells.texts(|cell| if is_blank(cell) { "" } else { cell }.into()));
        };
        let options = Options::of(self.questionnaire, owner)?;
        let kind = options.question.kind();
        let is_joined = kind.takes_several_options();
        let splitter = is_joined.then(|| options.splitter(self.export.answers(column)));
        let unit = self.export.unit(column);
        Ok(cells.texts(|cell| match &splitter {
            _ if heading.is_blank(cell) || is_placeholder(cell) => "".into(),
            Some(splitter) => splitter
                .split(cell)
                .rest
                .join(&splitter.separator.to_string())
                .trim()
                .to_owned()
                .into(),
            None if kind.is_open_number() && numbers::parse(unit.strip(cell)).is_some() => {
                "".into()
            }
            None => if options.find(cell).is_some() { "" } else { cell }.into(),
        }))
    }
}

/// For each row, the value in the first of `columns` where it is not blank.
fn first_filled<T: Copy, E>(
    columns: &[usize],
    is_blank: impl Fn(&T) -> bool,
    mut read: impl FnMut(usize) -> Result<Vec<T>, E>,
) -> Result<Vec<T>, E> {
    let Some((&first, rest)) = columns.split_first() else { return Ok(Vec::new()) };
    let mut values = read(first)?;
    for &column in rest {
        let gaps = values.iter_mut().zip(read(column)?).filter(|(value, _)| is_blank(value));
        gaps.for_each(|(value, other)| *value = other);
    }
    Ok(values)
}
