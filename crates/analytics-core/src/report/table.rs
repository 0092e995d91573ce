//! Rows and columns of released figures.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Figure, Pct};

/// A table of a [`Report`](super::Report).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The heading of each column.
    pub columns: Vec<String>,
    /// The rows, each with one cell per column.
    pub rows: Vec<Vec<Cell>>,
}

/// One value in a [`Table`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    /// A label, or other plain text.
    Text(String),
    /// A number of people.
    Count(u64),
    /// A percentage or an NPS.
    Pct(Pct),
    /// Any other figure.
    Figure(#[serde(serialize_with = "Figure::serialize_whole")] Figure),
    /// A figure that is withheld to protect a small group.
    Hidden,
    /// A figure that does not apply.
    Empty,
}

/// A row of cells from anything that converts into one.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($crate::report::Cell::from($cell)),*] };
}
pub(crate) use row;

impl Table {
    /// A table with these headings and rows.
    pub fn new<T: Into<String>>(
        columns: impl IntoIterator<Item = T>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self {
            columns: columns.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
        }
    }
}

impl Cell {
    /// The figure, or the mark of one that is withheld.
    pub(crate) fn or_hidden(figure: Option<impl Into<Self>>) -> Self {
        figure.map_or(Self::Hidden, Into::into)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            Self::Count(count) => write!(formatter, "{count}"),
            Self::Pct(pct) => write!(formatter, "{pct}"),
            Self::Figure(figure) => write!(formatter, "{figure}"),
            Self::Hidden => formatter.write_str("hidden"),
            Self::Empty => Ok(()),
        }
    }
}

macro_rules! cell_from {
    ($($Source:ty => $convert:expr,)*) => {$(
        impl From<$Source> for Cell {
            fn from(value: $Source) -> Self {
                $convert(value)
            }
        }
    )*};
}

cell_from! {
    String => Self::Text,
    &String => |text: &String| Self::Text(text.clone()),
    &str => |text: &str| Self::Text(text.to_owned()),
    bool => |is_so| Self::from(if is_so { "yes" } else { "no" }),
    u64 => Self::Count,
    Pct => Self::Pct,
    Figure => Self::Figure,
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(figure: Option<T>) -> Self {
        figure.map_or(Self::Empty, Into::into)
    }
}
