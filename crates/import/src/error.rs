//! Why a file cannot be read.

use domain::{
    DatasetError, DefinitionError,
    names::{quoted, quoted_list},
};

/// What is wrong with a file or its definition, and where. Messages are safe to print.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message documents it")]
#[non_exhaustive]
pub enum ImportError {
    #[error("{what} is over the limit of {limit}")]
    TooLarge { what: String, limit: usize },
    #[error("it would take more memory than the limit of {limit_mib} MiB")]
    Memory { limit_mib: usize },
    #[error("the file cannot be read as {format}: {}", quoted(.cause))]
    Unreadable { format: &'static str, cause: String },
    #[error("it is {format}, which Peil does not read; {advice}")]
    Unsupported { format: &'static str, advice: &'static str },
    #[error(
        "the file holds no table; expected CSV, TSV, XLSX, SPSS or Stata with a row of headers"
    )]
    NoTable,
    #[error("the first row holds answers; add a row above it that names each column")]
    NoHeader,
    #[error("no column holds answers; all are empty, metadata or identifiers")]
    NoQuestions,
    #[error("the file has a header but no responses, so its questions cannot be inferred")]
    NoResponses,
    #[error("line {line}: {problem}")]
    Line { line: usize, problem: String },
    #[error("line {line}, column {}: {problem}", quoted(.column))]
    Cell { line: usize, column: String, problem: String },
    #[error(
        "{needed_by} needs the column {}, which the file lacks; the nearest are {}",
        quoted(.column), quoted_list(.nearest)
    )]
    MissingColumn { needed_by: String, column: String, nearest: Vec<String> },
    #[error("in the definition, {0}")]
    Definition(#[from] DefinitionError),
    #[error(transparent)]
    Dataset(#[from] DatasetError),
}

impl ImportError {
    /// Fails if `amount` is over `limit`. `what` names the quantity in the message.
    pub(crate) fn check_limit(what: &str, amount: usize, limit: usize) -> Result<(), Self> {
        if amount > limit { Err(Self::TooLarge { what: what.to_owned(), limit }) } else { Ok(()) }
    }

    pub(crate) fn unreadable(format: &'static str, cause: impl ToString) -> Self {
        Self::Unreadable { format, cause: cause.to_string() }
    }
}
