//! Sums of products between many variables at once, as a correlation matrix needs.

use std::ops::Range;

use domain::{Codes, RowSet, with_codes};
use fearless_simd::{dispatch, f64x8, prelude::*};

use super::{SimdLevel, in_runs, square};

/// Rows are gathered into blocks that stay in the cache while every pair of variables is multiplied.
const BLOCK_ROWS: usize = 256;
/// The matrix is computed in square tiles of this size, so that their sums stay in registers.
const TILE: usize = 4;

type Block = [f64; BLOCK_ROWS];

/// A number for each row, as codes and what each code stands for.
pub(in crate::engine) struct CodedValues<'a> {
    pub(in crate::engine) codes: &'a Codes,
    pub(in crate::engine) values: Vec<f64>,
}

/// The weighted sum of products over `mask` for each pair of variables. One more variable that is
/// always 1 comes last, so its row holds the plain sums and its corner the total weight.
pub(in crate::engine) fn cross_products(
    level: SimdLevel,
    mask: &RowSet,
    variables: &[CodedValues<'_>],
    weights: Option<&[f64]>,
) -> Vec<Vec<f64>> {
    let size = variables.len() + 1;
    let padded = size.next_multiple_of(TILE);
    let parts = in_runs(mask.words().len(), 16 * size * size, |words| {
        let mut sums = vec![0.0; padded * padded];
        let mut blocks = vec![[0.0; BLOCK_ROWS]; padded];
        dispatch!(level, simd => add_run(simd, mask, words, variables, weights, &mut blocks, &mut sums));
        sums
    });
    square(size, |i, j| parts.iter().map(|sums| sums[i.max(j) * padded + i.min(j)]).sum())
}

#[inline(always)]
fn add_run<S: Simd>(
    simd: S,
    mask: &RowSet,
    words: Range<usize>,
    variables: &[CodedValues<'_>],
    weights: Option<&[f64]>,
    blocks: &mut [Block],
    sums: &mut [f64],
) {
    let mut rows = Vec::with_capacity(BLOCK_ROWS);
    for index in words.clone() {
        rows.extend(RowSet::ones(mask.words()[index]).map(|bit| index * 64 + bit));
        if rows.len() > BLOCK_ROWS - 64 || index + 1 == words.end {
            gather(&rows, variables, weights, blocks);
            add_products(simd, blocks, rows.len().next_multiple_of(8), sums);
            rows.clear();
        }
    }
}

/// Each value is scaled by the root of its weight, so that a plain product carries the weight.
#[inline(always)]
fn gather(
    rows: &[usize],
    variables: &[CodedValues<'_>],
    weights: Option<&[f64]>,
    blocks: &mut [Block],
) {
    let mut roots = [0.0; BLOCK_ROWS];
    for (root, &row) in roots.iter_mut().zip(rows) {
        *root = weights.map_or(1.0, |weights| weights[row].sqrt());
    }
    for (CodedValues { codes, values }, block) in variables.iter().zip(blocks.iter_mut()) {
        with_codes!(codes, codes => {
            for (slot, &row) in block.iter_mut().zip(rows) {
                *slot = values[codes[row] as usize];
            }
        });
        for (slot, root) in block.iter_mut().zip(&roots) {
            *slot *= root;
        }
    }
    blocks[variables.len()] = roots;
}

#[inline(always)]
fn add_products<S: Simd>(simd: S, blocks: &[Block], length: usize, sums: &mut [f64]) {
    let (tiles, _) = blocks.as_chunks::<TILE>();
    for (i, down) in tiles.iter().enumerate() {
        for (j, across) in tiles[..=i].iter().enumerate() {
            let mut tile = [[f64x8::splat(simd, 0.0); TILE]; TILE];
            for start in (0..length.min(BLOCK_ROWS)).step_by(8) {
                for (row, a) in tile.iter_mut().zip(down) {
                    let a = f64x8::from_slice(simd, &a[start..start + 8]);
                    for (sum, b) in row.iter_mut().zip(across) {
                        *sum = a.mul_add(f64x8::from_slice(simd, &b[start..start + 8]), *sum);
                    }
                }
            }
            for (offset, row) in tile.iter().enumerate() {
                let start = (i * TILE + offset) * blocks.len() + j * TILE;
                for (sum, lanes) in sums[start..].iter_mut().zip(row) {
                    *sum += lanes.as_slice().iter().sum::<f64>();
                }
            }
        }
    }
}
