//! Tallies by one pass over the codes: for weights, and for categories too many for a bitmap each.

use std::ops::Range;

use domain::{Codes, RowSet, with_codes};
use fearless_simd::{dispatch, f64x4, prelude::*};
use stats::Tally;

use super::{BLOCK_ROWS, Level, Members, in_runs};

/// Above this many cells, a table for each thread costs more than it saves.
const SHARED_CELLS: usize = 1 << 14;
/// In a table this small, neighbouring rows often hit one cell and would wait for each other. So
/// they take turns on several copies of it.
const FEW_CELLS: usize = 128;
const COPIES: usize = 4;
/// A word's rows take about as long as this many counts of bitmaps.
const WORD_COST: usize = 400;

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
    let copies = if cells <= FEW_CELLS { COPIES } else { 1 };
    let work = |words: Range<usize>| {
        let mut table = vec![Sums::default(); copies * cells];
        let pass = Pass { mask, axes, weights, copies };
        dispatch!(level, simd => pass.add_rows(simd, words, &mut table));
        table
    };
    let words = mask.words().len();
    let tables =
        if cells <= SHARED_CELLS { in_runs(words, WORD_COST, work) } else { vec![work(0..words)] };
    let mut tallies = vec![Tally::default(); cells];
    for table in tables.iter().flat_map(|table| table.chunks(cells.max(1))) {
        for (tally, &Sums([n, weight, weight_sq, _])) in tallies.iter_mut().zip(table) {
            *tally += Tally { n: n as u64, weight, weight_sq };
        }
    }
    tallies
}

struct Pass<'a> {
    mask: &'a RowSet,
    axes: &'a [(&'a Codes, usize)],
    weights: Option<&'a [f64]>,
    copies: usize,
}

impl Pass<'_> {
    #[inline(always)]
    fn add_rows<S: Simd>(&self, simd: S, words: Range<usize>, table: &mut [Sums]) {
        let lane = |index: usize| {
            f64x4::from_slice(simd, &[0, 1, 2, 3].map(|lane| f64::from(lane == index)))
        };
        let (count_lane, weight_lane, square_lane) = (lane(0), lane(1), lane(2));
        let copy_of_row: [u32; BLOCK_ROWS] = std::array::from_fn(|row| (row % self.copies) as u32);
        let (mut members, mut padded) = (Members::default(), [1.0; BLOCK_ROWS]);
        for (block, words) in (words.start * 64..)
            .step_by(BLOCK_ROWS)
            .zip(self.mask.words()[words].chunks(BLOCK_ROWS / 64))
        {
            let members = members.of(simd, words);
            if members.is_empty() {
                continue;
            }
            let mut keys = copy_of_row;
            for &(codes, size) in self.axes {
                with_codes!(codes, codes => extend_keys(&mut keys, &codes[block..], size as u32));
            }
            let given = self.weights.map_or(&[][..], |weights| &weights[block..]);
            let weights = given.first_chunk().unwrap_or_else(|| {
                padded[..given.len()].copy_from_slice(given);
                &padded
            });
            for &row in members {
                let Sums(sums) = &mut table[keys[usize::from(row)] as usize];
                let weight = f64x4::splat(simd, weights[usize::from(row)]);
                let added = weight.mul_add(square_lane, weight_lane).mul_add(weight, count_lane);
                (f64x4::from_slice(simd, sums) + added).store_slice(sums);
            }
        }
    }
}

#[inline(always)]
fn extend_keys<C: Copy + Into<u32>>(keys: &mut [u32; BLOCK_ROWS], codes: &[C], size: u32) {
    for (key, &code) in keys.iter_mut().zip(codes) {
        *key = *key * size + code.into();
    }
}
