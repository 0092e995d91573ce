//! Tests of the analyses and the small-group rules, through the public API alone.

#![cfg(test)]

mod check_data_quality;
mod check_representativeness;
#[allow(dead_code)]
mod fixture;
mod get_correlation;
mod get_index;
mod get_nps;
mod get_text_themes;
mod get_verbatims;
mod plan_sample_size;
mod raking;
mod rank_items;
mod staff;
mod test_against_target;
