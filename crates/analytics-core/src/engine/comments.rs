//! Open answers, which are redacted once per snapshot.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use domain::{Column, Field, RowSet, meter::Scratch, untrusted::redact};
use foldhash::HashMap;
use rayon::prelude::*;

use super::{Snapshot, memo::Index};
use crate::{Result, language::fingerprint};

const COMMENTS: Index<usize, Comments> = Index::new("comments", Comments::heap_bytes);

/// What a redacted copy takes besides its text: its slot in a map, and the allocator's rounding.
const COPY_OVERHEAD_BYTES: usize = 96;

/// The answers to one open question as they may be searched and shown.
pub(super) struct Comments {
    original: Arc<Column>,
    /// Few comments change, so only those are copied.
    redacted: HashMap<usize, Box<str>>,
    is_redacted: RowSet,
    /// Whose comment is not empty after redaction.
    pub(super) writers: RowSet,
    /// A hash of each comment. It orders comments by their text alone.
    hashes: Vec<u32>,
}

impl Comments {
    fn new(original: Arc<Column>) -> Self {
        let rows = original.rows();
        let scratch = Scratch::new(rows * size_of::<u32>());
        let mut hashes = vec![0; rows];
        let redacted: Vec<(usize, Box<str>)> =
            (hashes.par_iter_mut().enumerate().with_min_len(4_096))
                .filter_map(|(row, hash)| {
                    scratch.checkpoint();
                    let written = text_of(&original, row);
                    let safe = if written.is_empty() { return None } else { redact(written) };
                    *hash = fingerprint(safe.trim()) as u32;
                    let Cow::Owned(copy) = safe else { return None };
                    scratch.grow(copy.len() + COPY_OVERHEAD_BYTES);
                    Some((row, Box::from(copy.as_str())))
                })
                .collect();
        let mut is_redacted = RowSet::none(rows);
        redacted.iter().for_each(|&(row, _)| is_redacted.insert(row));
        let redacted = redacted.into_iter().collect();
        let comments = Self { original, redacted, is_redacted, writers: RowSet::default(), hashes };
        Self { writers: RowSet::from_fn(rows, |row| !comments.get(row).is_empty()), ..comments }
    }

    #[inline]
    pub(super) fn get(&self, row: usize) -> &str {
        let redacted = self.is_redacted.contains(row).then(|| self.redacted.get(&row)).flatten();
        redacted.map_or_else(|| text_of(&self.original, row), Box::as_ref).trim()
    }

    /// Up to `count` different comments of `rows`, each with its number of writers. Which they are
    /// and how they are ordered depends on the texts only, never on who wrote them or when.
    pub(super) fn pick(&self, rows: &RowSet, count: usize) -> Vec<(&str, usize)> {
        let mut picked: BTreeMap<(u32, &str), usize> = BTreeMap::new();
        let mut last_hash = u32::MAX;
        for row in rows.iter() {
            if self.hashes[row] > last_hash {
                continue;
            }
            *picked.entry((self.hashes[row], self.get(row))).or_default() += 1;
            if picked.len() > count {
                picked.pop_last();
                last_hash = picked.last_key_value().map_or(0, |(&(hash, _), _)| hash);
            }
        }
        picked.into_iter().map(|((_, text), writers)| (text, writers)).collect()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let copies = self.redacted.values().map(|text| text.len() + COPY_OVERHEAD_BYTES);
        copies.sum::<usize>() + 2 * self.writers.heap_bytes() + size_of_val(self.hashes.as_slice())
    }
}

fn text_of(column: &Column, row: usize) -> &str {
    if let Column::Texts(texts) = column { texts.get(row) } else { "" }
}

impl Snapshot {
    pub(super) fn comments(&self, index: usize) -> Result<Arc<Comments>> {
        self.index(COMMENTS, index, || Ok(Comments::new(self.column(Field::Answer(index))?)))
    }
}
