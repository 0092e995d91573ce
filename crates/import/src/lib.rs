//! Reads survey exports into one neutral data set. Bytes go in; nothing is stored or opened.
//!
//! Every file takes one path. It becomes a table of text. A module for its platform says what
//! each column is. Without a definition, one is inferred. Then the definition, given or inferred,
//! turns cells into answers.
//!
//! ```
//! let file = "Lunch;Waiting time\nSoup;2,5\nsoup;4\nRice;11\nRice;\n";
//! let imported = import::read(import::Input::new("canteen.csv", file.as_bytes()))?;
//! let questions = imported.dataset.outline().questionnaire.questions();
//! assert_eq!(questions[0].kind, domain::Kind::Single);
//! assert_eq!(questions[1].kind, domain::Kind::Number);
//! # Ok::<(), import::ImportError>(())
//! ```

mod convert;
mod error;
mod infer;
pub mod limits;
mod list;
mod memory;
mod merge;
mod platform;
mod qsf;
mod read;
mod report;
mod spelling;
mod table;
mod text;

pub use error::ImportError;
pub use list::List;
pub use memory::Allowance;
pub use merge::{MergeError, Merged, merge};
pub use read::{Imported, Input, OnProgress, read};
pub use report::{ColumnLeftOut, Format, Gate, Omission, Report, ReportedQuestion, RowsLeftOut};
pub use text::decode;
