//! How a question is read: its kind and options, why, and what is doubtful about that.

use domain::{
    Doubt, Kind, Literal, OptionDefinition, QuestionDefinition, RuleDefinition,
    names::{fold, shorten},
    untrusted::redact,
};
use foldhash::HashSet;

use crate::{
    platform::{ValueLabel, with_part},
    spelling::{NonAnswer, is_other, numbers, tidy},
};

/// The label and the value of the option that is added for write-ins.
pub(crate) const OTHER: &str = "Other";
/// A cell with only invisible characters is labelled with this many characters of its escaped form.
const MAX_ESCAPED_LABEL_CHARS: usize = 40;

/// What a rule makes of a question. It is sure if there are no doubts.
#[derive(Clone, Debug, Default)]
pub(super) struct Reading {
    pub(super) kind: Kind,
    /// The ends of a scale.
    pub(super) range: Option<(i64, i64)>,
    pub(super) options: Vec<InferredOption>,
    /// Whether some cells hold text that matches no option.
    pub(super) has_write_ins: bool,
    /// In a text or a date, the cells that stand for no answer.
    pub(super) blanks: Vec<String>,
    /// Whether a scale is scored the other way from its numbers in the file.
    pub(super) is_reversed: bool,
    /// Why it is of this kind, as a clause for the import report.
    pub(super) reason: &'static str,
    pub(super) doubts: Vec<Doubt>,
}

/// The doubt about answers that are left out of the figures, if there are any.
pub(super) fn assumed_missing(labels: Vec<String>) -> Option<Doubt> {
    (!labels.is_empty()).then_some(Doubt::AssumedMissing { labels })
}

/// One option.
#[derive(Clone, Debug)]
pub(super) struct InferredOption {
    /// The cell value for this option, or the name of its own column.
    pub(super) cell: String,
    /// Other cell values that mean the same, such as translations.
    pub(super) aliases: Vec<String>,
    pub(super) label: String,
    pub(super) non_answer: Option<NonAnswer>,
    pub(super) score: Option<i64>,
    pub(super) is_missing: bool,
}

impl InferredOption {
    /// An option that is known only from respondents' cells. Identifiers in it are redacted.
    pub(super) fn observed(cell: &str) -> Self {
        let label = redact(&tidy(cell)).into_owned();
        let label = if label.is_empty() {
            shorten(&cell.escape_default().to_string(), MAX_ESCAPED_LABEL_CHARS)
        } else {
            label
        };
        Self::listed(&label, &label)
    }

    /// An option that the survey's author wrote.
    pub(super) fn listed(cell: &str, label: &str) -> Self {
        Self {
            cell: cell.to_owned(),
            aliases: Vec::new(),
            label: label.to_owned(),
            non_answer: NonAnswer::of(label),
            score: None,
            is_missing: false,
        }
    }

    pub(super) fn missing(self) -> Self {
        Self { is_missing: true, ..self }
    }

    pub(super) fn scored(self, score: i64) -> Self {
        Self { score: Some(score), ..self }
    }
}

impl From<&ValueLabel> for InferredOption {
    fn from(label: &ValueLabel) -> Self {
        Self { is_missing: label.is_missing, ..Self::listed(&label.cell, &label.text) }
    }
}

impl Reading {
    pub(super) fn new(kind: Kind, options: Vec<InferredOption>, reason: &'static str) -> Self {
        Self { kind, options, reason, ..Self::default() }
    }

    pub(super) fn text(reason: &'static str) -> Self {
        Self::new(Kind::Text, Vec::new(), reason)
    }

    /// An unordered choice. "Don't know" counts as an answer, but "Not applicable" does not.
    pub(super) fn choice(
        kind: Kind,
        mut options: Vec<InferredOption>,
        reason: &'static str,
    ) -> Self {
        let is_no_answer = |option: &InferredOption| {
            matches!(option.non_answer, Some(NonAnswer::NoAnswer | NonAnswer::NotAsked))
        };
        if !options.iter().all(is_no_answer) {
            options.iter_mut().for_each(|option| option.is_missing |= is_no_answer(option));
        }
        Self::new(kind, options, reason)
    }

    pub(super) fn because(self, reason: &'static str) -> Self {
        Self { reason, ..self }
    }

    pub(super) fn doubting(mut self, doubt: Option<Doubt>) -> Self {
        self.doubts.extend(doubt);
        self
    }

    /// A question that is read in this way, without a code.
    pub(super) fn question(mut self, text: String, headers: Vec<String>) -> QuestionDefinition {
        let other = self.has_write_ins.then(|| self.other());
        let range = self.range.filter(|_| self.kind.is_scale());
        let mut question = QuestionDefinition {
            kind: self.kind,
            text,
            headers,
            min: range.map(|(min, _)| min as f64),
            max: range.map(|(_, max)| max as f64),
            write_ins: other.map(Literal),
            cells: self.blanks.into_iter().map(|cell| (cell, "".into())).collect(),
            reversed: self.is_reversed,
            doubts: self.doubts,
            ..QuestionDefinition::default()
        };
        let mut values = HashSet::default();
        let mut labels = HashSet::default();
        let numbers: HashSet<&str> = self
            .options
            .iter()
            .map(|option| option.label.as_str())
            .filter(|label| numbers::parse(label).is_some())
            .collect();
        for InferredOption { cell, aliases, label, non_answer, score, is_missing } in &self.options
        {
            // After reversing, a point's score may equal the code of an option that is off the
            // scale.
            let is_score = |cell: &String| {
                self.options
                    .iter()
                    .any(|point| point.score.is_some_and(|score| score.to_string() == *cell))
            };
            let value = match score {
                Some(score) => score.to_string(),
                None if range.is_some() && is_score(cell) => format!("code {cell}"),
                None => cell.clone(),
            };
            if !values.insert(fold(&value)) {
                continue;
            }
            // Labels take precedence over values, so a code that equals another option's label
            // needs an explicit mapping too.
            if *cell != value || cell != label && numbers.contains(cell.as_str()) {
                question.cells.insert(cell.clone(), value.as_str().into());
            }
            question.cells.extend(aliases.iter().map(|cell| (cell.clone(), value.as_str().into())));
            if *is_missing && *non_answer == Some(NonAnswer::NotAsked) {
                question.not_asked.push(value.as_str().into());
            }
            let label = if labels.insert(fold(label)) {
                label.clone()
            } else {
                format!("{label} ({value})")
            };
            if score.is_none() || label != value {
                question.options.push(OptionDefinition::full(
                    Some(value.into()),
                    Some(label),
                    *is_missing,
                ));
            }
        }
        question
    }

    /// The value of the option for write-ins, which is added if there is none.
    fn other(&mut self) -> String {
        if let Some(option) =
            self.options.iter().find(|option| option.score.is_none() && is_other(&option.label))
        {
            return option.cell.clone();
        }
        let is_missing = self.kind.is_numeric();
        self.options.push(InferredOption { is_missing, ..InferredOption::listed(OTHER, OTHER) });
        OTHER.to_owned()
    }
}

/// The text question that keeps what people wrote under the option `other` of `question`.
pub(crate) fn write_ins_of(question: &QuestionDefinition, other: &Literal) -> QuestionDefinition {
    let asked_if = RuleDefinition {
        question: Some(question.code.clone()),
        any_of: Some(vec![other.clone()]),
        ..RuleDefinition::default()
    };
    QuestionDefinition {
        code: format!("{}_other", question.code),
        text: with_part(&question.text, OTHER),
        headers: question.headers.clone(),
        show_if: vec![asked_if],
        routing_inferred: true,
        ..QuestionDefinition::default()
    }
}
