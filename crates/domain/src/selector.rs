//! A test of one answer, in terms of choice indexes and ranges.

use std::ops::RangeInclusive;

/// A [`Condition`](crate::Condition) bound to its question. It is false for anyone who did not answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    /// The answers that it looks for.
    pub selector: Selector,
    /// If true, the test holds for every answer that the selector does not match.
    pub negated: bool,
}

/// Some of the answers to a question: any of the choices, or a number in any of the ranges.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selector {
    /// Indexes into [`Question::choices`](crate::Question::choices).
    pub choices: Vec<usize>,
    /// Ranges of numbers. Only a number question has these.
    pub ranges: Vec<RangeInclusive<f64>>,
}

impl Test {
    /// Holds for any answer at all.
    pub const ANSWERED: Self =
        Self { selector: Selector { choices: Vec::new(), ranges: Vec::new() }, negated: true };
}
