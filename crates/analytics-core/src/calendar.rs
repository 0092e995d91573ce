//! Calendar periods, which are how dates and response times enter an analysis.

use jiff::{ToSpan, civil::Date};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The length of a period. Weeks are ISO weeks, from Monday.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// Labelled like `2026-01-31`.
    Day,
    /// Labelled like `2026-W05`.
    Week,
    /// Labelled like `2026-01`.
    Month,
    /// Labelled like `2026-Q1`.
    Quarter,
    /// Labelled like `2026`.
    Year,
}

/// One day, week, month, quarter or year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period {
    pub(crate) unit: Unit,
    pub(crate) start: Date,
}

impl Unit {
    pub(crate) const ALL: [Self; 5] =
        [Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];

    /// "day", "week" and so on.
    pub(crate) fn word(self) -> &'static str {
        self.question_name().trim_start_matches('_')
    }

    /// The name under which the time of response can be filtered and split like a question.
    pub(crate) fn question_name(self) -> &'static str {
        match self {
            Self::Day => "_day",
            Self::Week => "_week",
            Self::Month => "_month",
            Self::Quarter => "_quarter",
            Self::Year => "_year",
        }
    }
}

impl Period {
    pub(crate) fn containing(date: Date, unit: Unit) -> Self {
        let start = match unit {
            Unit::Day => date,
            Unit::Week => date.saturating_sub(date.weekday().to_monday_zero_offset().days()),
            Unit::Month => date.first_of_month(),
            Unit::Quarter => {
                date.first_of_month().saturating_sub(((date.month() - 1) % 3).months())
            }
            Unit::Year => date.first_of_year(),
        };
        Self { unit, start }
    }

    /// Counts periods of its unit, so that neighbours differ by one.
    pub(crate) fn ordinal(self) -> f64 {
        let days = self.start.duration_since(Date::ZERO).as_hours() as f64 / 24.0;
        let months = f64::from(self.start.year()) * 12.0 + f64::from(self.start.month());
        match self.unit {
            Unit::Day => days,
            Unit::Week => days / 7.0,
            Unit::Month => months,
            Unit::Quarter => months / 3.0,
            Unit::Year => months / 12.0,
        }
    }

    /// Whether it ended before `date` began.
    pub(crate) fn is_before(self, date: Date) -> bool {
        Self::containing(date, self.unit).start > self.start
    }

    pub(crate) fn label(self) -> String {
        let (year, month) = (self.start.year(), self.start.month());
        match self.unit {
            Unit::Day => self.start.to_string(),
            Unit::Week => self.start.strftime("%G-W%V").to_string(),
            Unit::Month => format!("{year:04}-{month:02}"),
            Unit::Quarter => format!("{year:04}-Q{}", (month - 1) / 3 + 1),
            Unit::Year => format!("{year:04}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_week_belongs_to_the_year_of_its_thursday() {
        let labels = Unit::ALL.map(|unit| Period::containing(date(2027, 1, 2), unit).label());
        assert_eq!(labels, ["2027-01-02", "2026-W53", "2027-01", "2027-Q1", "2027"]);
        assert_eq!(Period::containing(date(2026, 12, 31), Unit::Quarter).start, date(2026, 10, 1));
    }
}
