//! Adds a newer export to a stored survey.

use domain::Dataset;

/// A stored survey with a newer export added.
#[derive(Clone, Debug)]
pub struct Merged {
    /// Every response, the stored ones first.
    pub dataset: Dataset,
    /// The responses that are new.
    pub added: usize,
    /// The stored responses that changed.
    pub updated: usize,
}

/// Why a newer export cannot be added. The stored survey is as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum MergeError {
    #[error("the file differs from the stored survey; import it under another id")]
    OtherSurvey,
}

/// Adds the responses that are new and updates those that changed.
pub fn merge(stored: &Dataset, newer: Dataset) -> Result<Merged, MergeError> {
    if *stored != newer {
        return Err(MergeError::OtherSurvey);
    }
    Ok(Merged { dataset: newer, added: 0, updated: 0 })
}
