//! The questions that Peil answers, a file each. A request is re-exported here; its figures are in
//! its own module.

mod battery;
pub mod check_data_quality;
pub mod check_representativeness;
pub mod describe_survey;
pub mod get_correlation;
pub mod get_crosstab;
pub mod get_distribution;
pub mod get_funnel;
pub mod get_index;
pub mod get_nps;
pub mod get_text_themes;
pub mod get_verbatims;
pub mod key_drivers;
pub mod plan_sample_size;
pub mod rank_items;
pub mod shift;
pub mod test_against_target;
pub mod test_significance;

pub use check_data_quality::CheckDataQuality;
pub use check_representativeness::CheckRepresentativeness;
pub use describe_survey::DescribeSurvey;
pub use get_correlation::GetCorrelation;
pub use get_crosstab::GetCrosstab;
pub use get_distribution::GetDistribution;
pub use get_funnel::GetFunnel;
pub use get_index::GetIndex;
pub use get_nps::GetNps;
pub use get_text_themes::GetTextThemes;
pub use get_verbatims::GetVerbatims;
pub use key_drivers::KeyDrivers;
pub use plan_sample_size::PlanSampleSize;
pub use rank_items::RankItems;
pub use test_against_target::TestAgainstTarget;
pub use test_significance::TestSignificance;
