//! Matches what a cell says with a question's options.

use domain::{
    CellError, DefinitionError, Question, Questionnaire,
    names::{quoted, unquoted},
    untrusted::redact,
};
use foldhash::HashMap;

use crate::{
    platform::Heading,
    spelling::{
        is_placeholder, key,
        numbers::{self, Grouping},
    },
};

/// What platforms join ticks with.
pub(crate) const SEPARATORS: [char; 7] = ['┋', ';', '；', ',', '|', '\n', '/'];

/// What a program puts around each tick in a list such as `["Tea", "Cake"]`.
pub(crate) const QUOTES: [char; 2] = ['"', '\''];

/// How many cells are split to choose a column's separator.
const SAMPLE_CELLS: usize = 100;

/// The options of one question, by every name that a cell may use.
pub(crate) struct Options<'a> {
    pub(crate) question: &'a Question,
    /// Numeric cells that the definition maps to an option. They take precedence over an option
    /// with that label or value.
    codes: HashMap<&'a str, usize>,
    by_key: HashMap<String, usize>,
    /// The option that takes any other text.
    write_in: Option<usize>,
}

/// What a cell of joined ticks holds.
#[derive(Default)]
pub(crate) struct SplitCell<'a> {
    /// In the order of the cell.
    pub(crate) choices: Vec<usize>,
    /// The pieces that match no option.
    pub(crate) rest: Vec<&'a str>,
}

impl<'a> Options<'a> {
    pub(crate) fn of(
        questionnaire: &'a Questionnaire,
        index: usize,
    ) -> Result<Self, DefinitionError> {
        let question = &questionnaire.questions()[index];
        let written = &questionnaire.definition().questions[index];
        let choices = || question.choices().iter().zip(0..);
        let by_value: HashMap<&str, usize> =
            choices().map(|(choice, at)| (choice.value.as_str(), at)).collect();
        let find =
            |value: &str| by_value.get(value).copied().or_else(|| question.find_choice(value));
        let mapped =
            written.cells.iter().filter_map(|(cell, value)| Some((cell.as_str(), find(&value.0)?)));
        let (codes, worded): (HashMap<_, _>, HashMap<_, _>) =
            mapped.partition(|(cell, _)| numbers::parse(cell).is_some());
        // Later names overwrite earlier ones, so labels come last: they best show what the owner
        // means.
        let values = choices().map(|(choice, at)| (choice.value.as_str(), at));
        let names =
            values.chain(worded).chain(choices().map(|(choice, at)| (choice.label.as_str(), at)));
        let write_in = written.write_ins.as_ref().map(|value| {
            find(&value.0).ok_or_else(|| DefinitionError {
                place: format!("questions[{index}].write_ins"),
                problem: format!("{} is not one of the options", quoted(&value.0)),
            })
        });
        let by_key = names.map(|(name, at)| (key(name), at)).collect();
        Ok(Self { question, codes, by_key, write_in: write_in.transpose()? })
    }

    pub(crate) fn find(&self, cell: &str) -> Option<usize> {
        let exactly =
            |cell: &str| self.codes.get(cell).copied().or_else(|| self.question.find_choice(cell));
        if self.question.choices().is_empty() {
            return None;
        }
        (exactly(cell))
            .or_else(|| self.by_key.get(&key(cell)).copied())
            .or_else(|| self.question.find_choice(unquoted(cell)))
            .or_else(|| exactly(&Grouping::Neither.parse(cell)?.to_string()))
            .or_else(|| self.by_key.get(&key(&redact(cell))).copied())
    }

    /// The option in a cell that holds one.
    pub(crate) fn choice(&self, heading: &Heading, cell: &str) -> Result<Option<usize>, CellError> {
        match self.find(cell) {
            _ if heading.is_blank(cell) => Ok(None),
            Some(choice) => Ok(Some(choice)),
            None => self.unlisted(cell),
        }
    }

    /// The option for a text that matches none: no answer for a placeholder, or else the write-in
    /// option.
    pub(crate) fn unlisted(&self, text: &str) -> Result<Option<usize>, CellError> {
        if is_placeholder(text) {
            return Ok(None);
        }
        self.write_in.map(Some).ok_or_else(|| CellError::UnknownOption {
            found: text.to_owned(),
            nearest: self.question.nearest_labels(text),
        })
    }

    /// A splitter for one column, with the separator that finds the most options in its cells.
    pub(crate) fn splitter<'c>(
        &self,
        cells: impl Iterator<Item = &'c str> + Clone,
    ) -> Splitter<'_> {
        let with = |separator| {
            let names = self.by_key.keys().map(|name| name.matches(separator).count() + 1);
            Splitter { options: self, separator, longest_run: names.max().unwrap_or(1) }
        };
        // KoBo and ODK join ticks with spaces. Labels and write-ins have spaces too, so that
        // separator is taken only if it explains every cell.
        let spaced = with(' ');
        let sample = cells.clone().filter(|cell| cell.contains(' ')).take(SAMPLE_CELLS);
        let mut splits = sample.map(|cell| spaced.split(cell));
        if splits.clone().all(|split| split.rest.is_empty())
            && splits.any(|split| split.choices.len() > 1)
        {
            return spaced;
        }
        let sample = cells.filter(|cell| cell.contains(SEPARATORS)).take(SAMPLE_CELLS);
        let found = |splitter: &Splitter<'_>| {
            sample.clone().map(|cell| splitter.split(cell).choices.len()).sum::<usize>()
        };
        let best = SEPARATORS.into_iter().rev().map(with).max_by_key(found);
        best.unwrap_or_else(|| with(';'))
    }
}

/// Reads cells that join several options.
pub(crate) struct Splitter<'a> {
    options: &'a Options<'a>,
    pub(crate) separator: char,
    /// The largest number of pieces that the separator cuts one label into.
    longest_run: usize,
}

impl Splitter<'_> {
    /// A label may itself contain the separator, so the longest run of pieces that matches an
    /// option wins.
    pub(crate) fn split<'c>(&self, cell: &'c str) -> SplitCell<'c> {
        let mut ticks = SplitCell::default();
        let mut rest = cell;
        while !rest.is_empty() {
            let cuts = rest.match_indices(self.separator).map(|(at, _)| at).chain([rest.len()]);
            let cuts: Vec<usize> = cuts.take(self.longest_run).collect();
            let found =
                cuts.iter().rev().find_map(|&cut| Some((cut, self.find(rest[..cut].trim())?)));
            let cut = found.map_or(cuts[0], |(cut, _)| cut);
            match found {
                Some((_, choice)) => ticks.choices.push(choice),
                None if rest[..cut].trim().is_empty() => {}
                None => ticks.rest.push(&rest[..cut]),
            }
            rest = rest.get(cut + self.separator.len_utf8()..).unwrap_or_default();
        }
        ticks
    }

    fn find(&self, piece: &str) -> Option<usize> {
        let listed = || {
            let quoted = piece.trim_start_matches('[').trim_end_matches(']');
            self.options.find(quoted.strip_prefix(QUOTES)?.strip_suffix(QUOTES)?.trim())
        };
        self.options.find(piece).or_else(listed)
    }

    /// Every option in a cell, including the write-in option if some text matches no other.
    pub(crate) fn choices(&self, cell: &str) -> Result<Vec<usize>, CellError> {
        let SplitCell { mut choices, rest } = self.split(cell);
        for text in rest {
            let unlisted = self.options.unlisted(text.trim())?;
            choices.extend(unlisted.filter(|choice| !choices.contains(choice)));
        }
        Ok(choices)
    }
}
