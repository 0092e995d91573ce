//! Tallies by one pass over the codes: for weights, and for categories too many for a bitmap each.

use std::ops::Range;

use domain::{Codes, RowSet, with_codes};
use fearless_simd::{dispatch, f64x4, prelude::*};
use stats::Tally;

use super::{Level, in_runs, ones};

/// Above this many cells, a table for each thread costs more than it saves.
const SHARED_CELLS: usize = 1 << 14;

/// The count, the weight and the squared weight, padded so that one vector add updates all three.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Sums([f64; 4]);

/// Tallies the members of `mask` into a table with one dimension for each of `axes`, given as its
/// codes and their number. The last axis varies fastest.
pub(in crate::engine) fn weigh(
    level: Level,
    mask: &RowSet,
    axes: &[(&Codes, usize)],
    weights: Option<&[f64]>,
) -> Vec<Tally> {
    let cells: usize = axes.iter().map(|(_, size)| size).product();
    let work = |words: Range<usize>| {
        let mut table = vec![Sums::default(); cells];
        dispatch!(level, simd => add_rows(simd, mask, words, axes, weights, &mut table));
        table
    };
    let words = mask.words().len();
    let tables = if cells <= SHARED_CELLS { in_runs(words, work) } else { vec![work(0..words)] };
    let tally = |Sums([n, weight, weight_sq, _]): Sums| Tally { n: n as u64, weight, weight_sq };
    (0..cells).map(|cell| tables.iter().map(|table| tally(table[cell])).sum()).collect()
}

#[inline(always)]
fn add_rows<S: Simd>(
    simd: S,
    mask: &RowSet,
    words: Range<usize>,
    axes: &[(&Codes, usize)],
    weights: Option<&[f64]>,
    table: &mut [Sums],
) {
    for index in words {
        let word = mask.words()[index];
        if word == 0 {
            continue;
        }
        let rows = index * 64..mask.rows().min(index * 64 + 64);
        let mut keys = [0_u32; 64];
        for &(codes, size) in axes {
            with_codes!(codes, codes => extend_keys(&mut keys, &codes[rows.clone()], size as u32));
        }
        let weights = weights.map_or(&[1.0; 64][..], |weights| &weights[rows]);
        for row in ones(word) {
            let (Sums(sums), weight) = (&mut table[keys[row] as usize], weights[row]);
            let added = f64x4::from_slice(simd, &[1.0, weight, weight * weight, 0.0]);
            (f64x4::from_slice(simd, sums) + added).store_slice(sums);
        }
    }
}

#[inline(always)]
fn extend_keys<C: Copy + Into<u32>>(keys: &mut [u32; 64], codes: &[C], size: u32) {
    for (key, &code) in keys.iter_mut().zip(codes) {
        *key = *key * size + code.into();
    }
}
