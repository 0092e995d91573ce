//! What the analyses are called on the pages, and in which order they are offered.

use service::Analysis;

use super::arguments::in_words;

/// An analysis that is not here follows these, under its tool's name.
const TITLES: &[(&str, &str)] = &[
    ("get_overview", "Overview"),
    ("get_distribution", "Distribution"),
    ("get_nps", "NPS"),
    ("get_funnel", "Funnel"),
    ("get_crosstab", "Crosstab"),
    ("key_drivers", "Drivers"),
    ("get_trend", "Trend"),
    ("get_verbatims", "Quotes"),
    ("get_text_themes", "Themes"),
    ("test_significance", "Significance"),
    ("find_standout_groups", "Standout groups"),
    ("profile_group", "Group profile"),
    ("rank_items", "Item ranking"),
    ("get_index", "Index"),
    ("get_correlation", "Correlation"),
    ("test_against_target", "Against a target"),
    ("compare_waves", "Waves"),
    ("explain_change", "Why it changed"),
    ("check_data_quality", "Data quality"),
    ("check_representativeness", "Representativeness"),
    ("plan_sample_size", "Sample size"),
];

/// The questionnaire has a page of its own.
pub(super) fn offered() -> Vec<Analysis> {
    let mut all: Vec<_> =
        Analysis::ALL.iter().copied().filter(|&a| a != Analysis::DescribeSurvey).collect();
    all.sort_by_key(|analysis| {
        TITLES.iter().position(|(name, _)| *name == analysis.name()).unwrap_or(TITLES.len())
    });
    all
}

pub(super) fn first() -> Analysis {
    offered().first().copied().unwrap_or(Analysis::DescribeSurvey)
}

pub(super) fn title(analysis: Analysis) -> String {
    match TITLES.iter().find(|(name, _)| *name == analysis.name()) {
        Some((_, title)) => (*title).to_owned(),
        None => in_words(analysis.name().trim_start_matches("get_")),
    }
}

/// Advice that names tools, with the titles of their pages instead.
pub(super) fn retitled(advice: &str) -> String {
    let named = offered().into_iter().filter(|analysis| advice.contains(analysis.name()));
    named.fold(advice.to_owned(), |text, tool| {
        text.replace(tool.name(), &format!("“{}”", title(tool)))
    })
}

/// The analysis that answers the next question on the same arguments.
pub(super) fn companion(analysis: Analysis) -> Option<Analysis> {
    (analysis == Analysis::GetCrosstab).then_some(Analysis::TestSignificance)
}
