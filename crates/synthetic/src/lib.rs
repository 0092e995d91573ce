//! Seeded surveys for the demo and the benchmarks. No real person's answers are in them.
//!
//! A survey is written as an ordinary definition in which each question also has a `behaviour`:
//! how people answer it, how many skip it and how many give up at it.
//!
//! ```
//! let survey = synthetic::benchmark(synthetic::Shape::new(100));
//! let mut file = Vec::new();
//! synthetic::write_csv(&survey, &mut file)?;
//! assert_eq!(String::from_utf8_lossy(&file).lines().count(), 101);
//! # Ok::<(), std::io::Error>(())
//! ```

mod answers;
mod benchmark;
mod chance;
mod comments;
mod fieldwork;
mod plain;
mod respondents;

use domain::Dataset;

pub use benchmark::{Shape, benchmark};
use fieldwork::Fieldwork;
pub use plain::write_csv;

/// A customer survey of 2,000 responses from the first half of 2026, with something to find.
///
/// - `nps` follows `reliability` most, then `value` and `ease`. It falls as `effort` rises.
/// - Managers score higher than staff on `ease` and `nps`. Regions do not differ.
/// - `reliability`, and with it `nps`, improves over the months.
/// - Most who give up do so at the ranking, `priorities`.
/// - Comments are about what their writer rated lowest or highest.
/// - About one in fifty rushes through, and gives every row of the grid the same answer.
pub fn demo() -> Dataset {
    let fieldwork = Fieldwork { responses: 2_000, days: 181, has_ids: true, seed: 2026 };
    fieldwork.run(built_in(serde_json::from_str(include_str!("../data/demo.json"))))
}

/// Unwraps a result that depends only on this crate's own data, so no caller can make it fail.
#[expect(clippy::expect_used, reason = "the tests generate every survey")]
fn built_in<T>(result: Result<T, impl std::fmt::Debug>) -> T {
    result.expect("the built-in surveys are valid")
}
