//! What is kept about the background of an anonymous survey once it has been masked.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Marks a data set as masked, and says how complete each masked group still is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Masking {
    /// By the index of each background question. Its last choice stands for a pooled answer.
    pub questions: BTreeMap<usize, Coverage>,
}

/// The answers to one question before any was pooled. They are tied to no response.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// Who gave an answer that counts.
    pub answered: Total,
    /// Who picked each choice.
    pub choices: Vec<Total>,
}

/// Some people and their weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Total {
    /// How many they are.
    pub people: u64,
    /// The sum of their weights.
    pub weight: f64,
    /// The sum of their squared weights.
    pub weight_sq: f64,
}
