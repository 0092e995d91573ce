//! Uncertainties about how a file was imported. A doubt stays in the definition, and in the notes
//! of every result that depends on it, until someone confirms or corrects the reading.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DefinitionError, DesignPart, names::quoted};

/// The maximum number of doubts on a question or a survey, and of values named in one doubt. Both
/// limits keep a result's notes short.
const MAX_DOUBTS: usize = 4;
const MAX_NAMED_VALUES: usize = 4;

/// One thing that may have been read wrongly. Its `Display` form is a sentence about "it": the
/// question, or the survey.
///
/// ```
/// let doubt = domain::Doubt::PossibleMissingCodes { values: vec!["99".into()] };
/// assert_eq!(doubt.to_string(), r#"It counts "99" as a real value, which may be a code for no answer."#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "cause", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Doubt {
    /// The scale may have points that nobody chose, which would shift its scores.
    UnchosenPoints,
    /// The order or the direction of the scale's points is partly a guess.
    GuessedOrder,
    /// The options are read as unordered, but may be the points of a scale.
    PossibleScale,
    /// Bare numbers are read as a rating or a quantity, but may be codes for options.
    PossibleCodes,
    /// The answers are read as options, but may have been typed.
    PossibleText,
    /// The answers are read as open text, but may have been picked from a list.
    PossibleList,
    /// Some answers that count as "Other" may be options that few people chose.
    PossibleOptions,
    /// Values that count as valid, but may be missing-value codes.
    PossibleMissingCodes {
        /// The values, as the file has them.
        values: Vec<String>,
    },
    /// One answer lies far from all others. It is not named, as it is one person's.
    PossibleTypingError,
    /// Answers that are treated as missing, but may be valid.
    AssumedMissing {
        /// The labels of these answers.
        labels: Vec<String>,
    },
    /// People answered in several languages, and the translations of an option were not matched.
    SplitByLanguage,
    /// On a survey: a column looks like a weight, but is not used.
    UnusedWeight {
        /// The column's header.
        column: String,
    },
    /// On a survey: a column looks like the sample's strata or clusters, but is not used.
    UnusedDesign {
        /// Whether the column looks like strata or like clusters.
        part: DesignPart,
        /// The column's header.
        column: String,
    },
    /// On a survey: some cells hold codes whose labels the file lacks.
    MissingLabels,
}

/// The field of a correction that resolves a doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReadingPart {
    /// The question's kind.
    Kind,
    /// Its options, from low to high.
    Options,
    /// Which answers stay out of shares and means.
    Missing,
    /// Which options are the same.
    Merge,
    /// The survey's weight.
    Weight,
    /// The survey's strata.
    Strata,
    /// The survey's clusters.
    Clusters,
}

impl From<DesignPart> for ReadingPart {
    fn from(part: DesignPart) -> Self {
        match part {
            DesignPart::Strata => Self::Strata,
            DesignPart::Clusters => Self::Clusters,
        }
    }
}

/// A [`Doubt`] in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ExplainedDoubt {
    /// What may have been read wrongly.
    pub doubt: String,
    /// How to resolve the doubt.
    pub remedy: &'static str,
    /// The argument of `correct_reading` that resolves the doubt.
    pub correct_reading: ReadingPart,
}

impl Doubt {
    /// The part of the reading to confirm or correct.
    pub fn settled_by(&self) -> ReadingPart {
        match self {
            Self::UnchosenPoints
            | Self::GuessedOrder
            | Self::PossibleScale
            | Self::PossibleOptions => ReadingPart::Options,
            Self::PossibleCodes | Self::PossibleText | Self::PossibleList | Self::MissingLabels => {
                ReadingPart::Kind
            }
            Self::PossibleMissingCodes { .. }
            | Self::PossibleTypingError
            | Self::AssumedMissing { .. } => ReadingPart::Missing,
            Self::SplitByLanguage => ReadingPart::Merge,
            Self::UnusedWeight { .. } => ReadingPart::Weight,
            Self::UnusedDesign { part, .. } => (*part).into(),
        }
    }

    /// The header of the column that may be a weight, strata or clusters.
    pub fn unused_column(&self) -> Option<&String> {
        match self {
            Self::UnusedWeight { column } | Self::UnusedDesign { column, .. } => Some(column),
            _ => None,
        }
    }

    /// How to resolve the doubt, as a sentence for a person.
    pub fn remedy(&self) -> &'static str {
        if *self == Self::MissingLabels {
            return "To settle this, import it with its questionnaire, or say what kind each such question is.";
        }
        if *self == Self::PossibleOptions {
            return "To settle this, confirm its options, or import it with a definition that lists them all.";
        }
        match self.settled_by() {
            ReadingPart::Kind => "To settle this, say what kind of question it is.",
            ReadingPart::Options => "To settle this, list all its points from low to high.",
            ReadingPart::Missing => "To settle this, say which values stand for no answer.",
            ReadingPart::Merge => "To settle this, merge the options that mean the same.",
            ReadingPart::Weight => {
                "To settle this, use it as the weight, or keep it as an ordinary question."
            }
            ReadingPart::Strata => "To settle this, say which column holds the strata.",
            ReadingPart::Clusters => "To settle this, say which column holds the clusters.",
        }
    }

    /// The doubt with its remedy, for a report.
    pub fn explained(&self) -> ExplainedDoubt {
        ExplainedDoubt {
            doubt: self.to_string(),
            remedy: self.remedy(),
            correct_reading: self.settled_by(),
        }
    }
}

pub(crate) fn check(doubts: &[Doubt]) -> Result<(), DefinitionError> {
    if doubts.len() > MAX_DOUBTS {
        return Err(DefinitionError::new("doubts", format_args!("list at most {MAX_DOUBTS}")));
    }
    Ok(())
}

fn listed(values: &[String]) -> String {
    let named: Vec<_> = values.iter().take(MAX_NAMED_VALUES).map(|value| quoted(value)).collect();
    named.join(" or ")
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match self {
            Self::UnchosenPoints => {
                "Its scale may have points that nobody chose, which would change its figures."
            }
            Self::GuessedOrder => "The order of its points is partly a guess.",
            Self::PossibleScale => "Its options are read as unordered, but may be a scale.",
            Self::PossibleCodes => "Its numbers are averaged, but may be codes for options.",
            Self::PossibleText => "Its answers are read as options, but may have been typed.",
            Self::PossibleList => "Its answers are read as open text, but may come from a list.",
            Self::PossibleOptions => {
                "Answers that very few people gave count as \"Other\", but may have been options."
            }
            Self::PossibleMissingCodes { values } => &format!(
                "It counts {} as a real value, which may be a code for no answer.",
                listed(values)
            ),
            Self::PossibleTypingError => {
                "One answer lies far from all others and may be a typing error, so prefer the median to the mean."
            }
            Self::AssumedMissing { labels } => &format!(
                "It leaves {} out of its figures, which may be a real answer.",
                listed(labels)
            ),
            Self::SplitByLanguage => {
                "It was answered in several languages, so one option may be listed once for each."
            }
            Self::UnusedWeight { column } => {
                &format!("The column {} looks like a weight, but is not used.", quoted(column))
            }
            Self::UnusedDesign { part, column } => &format!(
                "The column {} may hold the {} that the sample was drawn in. Ranges and tests do not allow for them.",
                quoted(column),
                part.name()
            ),
            Self::MissingLabels => {
                "The file holds codes without their labels, so a code may be taken for a score, and a scale may run the other way."
            }
        };
        formatter.write_str(sentence)
    }
}

impl fmt::Display for ExplainedDoubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.doubt, self.remedy)
    }
}
