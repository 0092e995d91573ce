//! What an analysis is: a request, its figures, and how to get from one to the other.

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    Result, Sample, Scope, Snapshot,
    report::{Finding, Present},
};

/// A question that can be asked of a survey. Its fields are its arguments.
pub trait Request: DeserializeOwned + JsonSchema {
    /// What it finds, apart from the summary, base, source and notes that every finding has.
    type Figures: Serialize + JsonSchema + Present + Send + Sync + 'static;

    /// Whether it reads answers, and so takes `filter` and `weighted`.
    const TAKES_SCOPE: bool = true;
    /// Whether it is answered, as if nobody had responded, while an anonymous survey is still open.
    const WORKS_WITHOUT_ANSWERS: bool = false;
    /// Whether it returns words that respondents wrote.
    const READS_VERBATIMS: bool = false;

    /// Answers it for the people in `sample`.
    fn run(&self, sample: &Sample<'_>) -> Result<Finding<Self::Figures>>;

    /// Arguments that suit `survey`, if it has the questions for it.
    fn example(survey: &Snapshot) -> Option<Value>;
}

impl Snapshot {
    /// Asks a question about all respondents, weighted if the survey has a weight.
    pub fn ask<R: Request>(&self, request: &R) -> Result<Finding<R::Figures>> {
        self.ask_within(&Scope::default(), request)
    }

    /// Asks a question about the respondents in `scope`.
    ///
    /// # Errors
    ///
    /// When an argument names nothing suitable, when the answer could single people out, or when
    /// the data cannot answer it.
    pub fn ask_within<R: Request>(
        &self,
        scope: &Scope,
        request: &R,
    ) -> Result<Finding<R::Figures>> {
        answer(request, self, None, scope)
    }

    /// Refuses a scope that every analysis would refuse.
    pub fn check(&self, scope: &Scope) -> Result<()> {
        Sample::new(self, None, scope).map(drop)
    }

    /// Asks a question that compares this survey with an `earlier` one.
    pub fn ask_against<R: Request>(
        &self,
        earlier: &Self,
        scope: &Scope,
        request: &R,
    ) -> Result<Finding<R::Figures>> {
        answer(request, self, Some(earlier), scope)
    }
}

pub(crate) fn answer<R: Request>(
    request: &R,
    survey: &Snapshot,
    earlier: Option<&Snapshot>,
    scope: &Scope,
) -> Result<Finding<R::Figures>> {
    request.run(&if R::WORKS_WITHOUT_ANSWERS && survey.needs_masking() {
        Sample::nobody(survey)
    } else if R::TAKES_SCOPE {
        Sample::new(survey, earlier, scope)?
    } else {
        Sample::bare(survey)
    })
}
