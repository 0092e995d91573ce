//! A question's inferred kind and options, and how they are written in a definition.

use domain::{
    Kind, Literal, OptionDefinition, QuestionDefinition, RuleDefinition,
    names::{fold, shorten},
    untrusted::redact,
};
use foldhash::HashSet;

use crate::{
    platform::{ValueLabel, with_part},
    spelling::{is_other, numbers, tidy},
};

/// The label and the value of the option that is added for write-ins.
pub(crate) const OTHER: &str = "Other";
/// A cell with only invisible characters is labelled with this many characters of its escaped form.
const MAX_ESCAPED_LABEL_CHARS: usize = 40;

/// A question's kind and options.
#[derive(Clone, Debug, Default)]
pub(super) struct QuestionShape {
    pub(super) kind: Kind,
    /// The ends of a scale.
    pub(super) range: Option<(i64, i64)>,
    pub(super) options: Vec<InferredOption>,
    /// Whether some cells hold text that matches no option.
    pub(super) has_write_ins: bool,
}

/// One option.
#[derive(Clone, Debug)]
pub(super) struct InferredOption {
    /// The cell value for this option, or the name of its own column.
    pub(super) cell: String,
    pub(super) label: String,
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
        Self { cell: cell.to_owned(), label: label.to_owned(), score: None, is_missing: false }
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

impl QuestionShape {
    pub(super) fn new(kind: Kind, options: Vec<InferredOption>) -> Self {
        Self { kind, options, ..Self::default() }
    }

    /// A question of this shape, without a code.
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
        for InferredOption { cell, label, score, is_missing } in &self.options {
            let value = score.map_or(cell.clone(), |score| score.to_string());
            if !values.insert(fold(&value)) {
                continue;
            }
            // Labels take precedence over values, so a code that equals another option's label
            // needs an explicit mapping too.
            if *cell != value || cell != label && numbers.contains(cell.as_str()) {
                question.cells.insert(cell.clone(), value.as_str().into());
            }
            let label = if labels.insert(fold(label)) {
                label.clone()
            } else {
                format!("{label} ({value})")
            };
            if score.is_none() || label != value {
                question.options.push(OptionDefinition::Full {
                    value: Some(value.into()),
                    label: Some(label),
                    missing: *is_missing,
                });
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
