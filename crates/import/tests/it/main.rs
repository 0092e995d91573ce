//! The importer, from bytes to data sets. Every fixture is small enough to count by eye.

#![expect(clippy::unwrap_used, reason = "helpers of tests fail the test")]

mod bare_numbers;
mod binary_formats;
mod codebooks;
mod definitions;
mod doubts;
mod edited_exports;
mod inference;
mod labelled_files;
mod layouts;
mod memory;
mod merging;
mod odd_rows;
mod off_scale;
mod option_columns;
mod platforms;
mod qsf;
mod round_trip;
mod scales;
mod support;
mod unfamiliar_words;
mod unmarked_blocks;
mod untidy_files;

mod writers;
