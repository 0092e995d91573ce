//! The tests that can be asked for by name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::TableTest;

/// A test between groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// Two means, with unequal variances.
    WelchT,
    /// Several means, with unequal variances.
    WelchAnova,
    /// Two means, with one variance.
    StudentT,
    /// Several means, with one variance.
    Anova,
    /// The ranks of two groups.
    MannWhitney,
    /// The ranks of several groups.
    KruskalWallis,
    /// A table of counts, without Yates' correction.
    ChiSquare,
    /// A sparse table of counts.
    FisherExact,
    /// Two weighted means.
    DesignT,
    /// Several weighted means.
    DesignF,
    /// A table of weighted counts.
    RaoScott,
    /// Two means of small groups.
    CautiousT,
    /// The means of small or many groups.
    CautiousAnova,
    /// A sparse table of weighted counts.
    CautiousChiSquare,
}

impl Method {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::WelchT => "Welch's t-test",
            Self::WelchAnova => "Welch's ANOVA",
            Self::StudentT => "Student's t-test",
            Self::Anova => "ANOVA",
            Self::MannWhitney => "Mann-Whitney test",
            Self::KruskalWallis => "Kruskal-Wallis test",
            Self::ChiSquare => "chi-square test",
            Self::FisherExact => "Fisher's exact test",
            Self::DesignT => "design-based t-test",
            Self::DesignF => "design-based F-test",
            Self::RaoScott => "Rao-Scott test",
            Self::CautiousT => "cautious t-test",
            Self::CautiousAnova => "cautious ANOVA",
            Self::CautiousChiSquare => "cautious chi-square test",
        }
    }

    pub(super) fn takes_weights(self) -> bool {
        !matches!(
            self,
            Self::WelchT
                | Self::WelchAnova
                | Self::StudentT
                | Self::Anova
                | Self::ChiSquare
                | Self::FisherExact
        )
    }

    pub(super) fn is_on_ranks(self) -> bool {
        matches!(self, Self::MannWhitney | Self::KruskalWallis)
    }

    pub(super) fn table_test(self) -> Option<TableTest> {
        match self {
            Self::ChiSquare => Some(TableTest::ChiSquare),
            Self::FisherExact => Some(TableTest::FisherExact),
            Self::RaoScott => Some(TableTest::RaoScott),
            Self::CautiousChiSquare => Some(TableTest::CautiousChiSquare),
            _ => None,
        }
    }
}

impl From<TableTest> for Method {
    fn from(test: TableTest) -> Self {
        match test {
            TableTest::ChiSquare => Self::ChiSquare,
            TableTest::FisherExact => Self::FisherExact,
            TableTest::RaoScott => Self::RaoScott,
            TableTest::CautiousChiSquare => Self::CautiousChiSquare,
        }
    }
}
