//! Tests of the analyses and the small-group rules, through the public API alone.

#![cfg(test)]

#[allow(dead_code)]
mod fixture;
mod get_nps;
mod get_text_themes;
mod get_verbatims;
