//! A self-hosted survey-analytics server for AI clients and programs.

fn main() {}
