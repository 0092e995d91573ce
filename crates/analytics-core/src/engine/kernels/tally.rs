//! Tallies in one pass over the codes. This serves weighted tables, and questions that have too many
//! categories for bitmaps.

use std::ops::Range;

use domain::{Codes, RowSet, with_codes};
use fearless_simd::{dispatch, f64x4, prelude::*};
use stats::Tally;

use super::{BLOCK_ROWS, Members, SimdLevel, in_runs};

/// Above this many cells, a table for each thread costs more than it saves.
const MAX_PARALLEL_CELLS: usize = 1 << 14;
/// In a table this small, neighbouring rows often update the same cell, which stalls the
/// processor. So rows alternate between several copies of the table.
const FEW_CELLS: usize = 128;
const COPIES: usize = 4;
/// The steps of work that the 64 rows of one word take.
const WORD_COST: usize = 400;

/// The count, the weight and the squared weight, padded so that one vector add updates all three.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Sums([f64; 4]);

/// Tallies the members of `mask` into a table with one dimension for each of `axes`, given as its
/// codes and their number. The last axis varies fastest.
pub(in crate::engine) fn tally_codes(
    level: SimdLevel,
    mask: &RowSet,
    axes: &[(&Codes, usize)],
    weights: Option<&[f64]>,
) -> Vec<Tally> {
    let cells: usize = axes.iter().map(|(_, size)| size).product();
    let pass = Pass { mask, axes, weights, cells };
    let work = |words: Range<usize>| match cells {
        ..=FEW_CELLS => dispatch!(level, simd => pass.tally::<_, u16, COPIES>(simd, words)),
        _ => dispatch!(level, simd => pass.tally::<_, u32, 1>(simd, words)),
    };
    let words = mask.words().len();
    let tables = if cells <= MAX_PARALLEL_CELLS {
        in_runs(words, WORD_COST, work)
    } else {
        vec![work(0..words)]
    };
    (0..cells).map(|cell| tables.iter().map(|table| table[cell]).sum()).collect()
}

struct Pass<'a> {
    mask: &'a RowSet,
    axes: &'a [(&'a Codes, usize)],
    weights: Option<&'a [f64]>,
    cells: usize,
}

impl Pass<'_> {
    #[inline(always)]
    fn tally<S: Simd, K: Key, const COPIES: usize>(
        &self,
        simd: S,
        words: Range<usize>,
    ) -> Vec<Tally> {
        let mut table = vec![[Sums::default(); COPIES]; self.cells];
        let (mut members, mut padded) = (Members::default(), [1.0; BLOCK_ROWS]);
        for (block, words) in (words.start * 64..)
            .step_by(BLOCK_ROWS)
            .zip(self.mask.words()[words].chunks(BLOCK_ROWS / 64))
        {
            let members = members.of(simd, words);
            if members.is_empty() {
                continue;
            }
            let mut keys = [K::truncate(0); BLOCK_ROWS];
            for &(codes, size) in self.axes {
                with_codes!(codes, codes => extend_keys(&mut keys, &codes[block..], size as u32));
            }
            let given = self.weights.map_or(&[][..], |weights| &weights[block..]);
            let weights = given.first_chunk().unwrap_or_else(|| {
                padded[..given.len()].copy_from_slice(given);
                &padded
            });
            let (batches, rest) = members.as_chunks::<COPIES>();
            for rows in batches {
                add_rows(simd, rows, &keys, weights, &mut table);
            }
            add_rows(simd, rest, &keys, weights, &mut table);
        }
        let tally =
            |&Sums([n, weight, weight_sq, _]): &Sums| Tally { n: n as u64, weight, weight_sq };
        table.iter().map(|copies| copies.iter().map(tally).sum()).collect()
    }
}

/// Each of `rows` goes to its own copy of its cell.
#[inline(always)]
fn add_rows<S: Simd, K: Key, const COPIES: usize>(
    simd: S,
    rows: &[u8],
    keys: &[K; BLOCK_ROWS],
    weights: &[f64; BLOCK_ROWS],
    table: &mut [[Sums; COPIES]],
) {
    let count_lane = f64x4::from_slice(simd, &[1.0, 0.0, 0.0, 0.0]);
    let weight_lane = f64x4::from_slice(simd, &[0.0, 1.0, 0.0, 0.0]);
    let square_lane = f64x4::from_slice(simd, &[0.0, 0.0, 1.0, 0.0]);
    for (copy, &row) in (0..COPIES).zip(rows) {
        let Sums(sums) = &mut table[keys[usize::from(row)].into() as usize][copy];
        let weight = f64x4::splat(simd, weights[usize::from(row)]);
        let added = weight.mul_add(square_lane, weight_lane).mul_add(weight, count_lane);
        (f64x4::from_slice(simd, sums) + added).store_slice(sums);
    }
}

/// The index of a cell in its table. A narrower type fits more of them in a vector.
trait Key: Copy + Into<u32> {
    fn truncate(place: u32) -> Self;
}

impl Key for u16 {
    #[inline(always)]
    fn truncate(place: u32) -> Self {
        place as Self
    }
}

impl Key for u32 {
    #[inline(always)]
    fn truncate(place: u32) -> Self {
        place
    }
}

#[inline(always)]
fn extend_keys<K: Key, C: Copy + Into<u32>>(keys: &mut [K; BLOCK_ROWS], codes: &[C], size: u32) {
    let extend =
        |(key, &code): (&mut K, &C)| *key = K::truncate((*key).into() * size + code.into());
    match codes.first_chunk::<BLOCK_ROWS>() {
        Some(whole_block) => keys.iter_mut().zip(whole_block).for_each(extend),
        None => keys.iter_mut().zip(codes).for_each(extend),
    }
}
