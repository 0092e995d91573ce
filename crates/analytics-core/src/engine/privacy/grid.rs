//! The grid of the background questions in a call, and which of its cells are hidden.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::protection::{Layer, Protection};

/// The most background questions that one call may filter, split and count by.
pub(in crate::engine) const MOST_DIMENSIONS: usize = 4;

/// A category on each dimension. Dimensions that a grid does not have are 0.
pub(in crate::engine) type Coordinates = [u32; MOST_DIMENSIONS];

/// People with the same background.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct GridCell {
    pub(in crate::engine) at: Coordinates,
    pub(in crate::engine) people: u64,
    /// Bit `d` is set when these people gave no answer that counts on dimension `d`.
    pub(in crate::engine) unanswered: u8,
}

/// What a set of cells is released as.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine) enum Role {
    /// A group whose other answers are reported, by a filter or a split.
    Group,
    /// The count of an option. Its base says how many did not answer, so hiding those people would
    /// protect nobody, and they are no cover for a small option either.
    Count,
}

/// The hidden cells of a grid, in clumps that are released whole or not at all.
#[derive(Debug, Default)]
pub(in crate::engine) struct Grid {
    groups: Clumps,
    counts: Clumps,
}

#[derive(Debug, Default)]
struct Clumps {
    /// Each hidden cell with its clump.
    cells: Vec<(Coordinates, usize)>,
    /// The number of cells in each clump.
    sizes: HashMap<usize, usize>,
}

impl Grid {
    /// Applies the rules to `cells`, none of which is empty, and to every coarser grid on the way.
    pub(in crate::engine) fn protect(
        cells: &[GridCell],
        dimensions: usize,
        min_group: u64,
    ) -> Self {
        if cells.iter().all(|cell| cell.people >= min_group) {
            return Self::default();
        }
        // A subset of the dimensions is a bit mask, so each comes after all of its own subsets.
        let (mut counts, mut groups): (Vec<Protection>, Vec<Protection>) = (Vec::new(), Vec::new());
        for kept in 0..1_u8 << dimensions {
            let all = coarsen(cells, kept);
            let answered: Vec<_> =
                all.iter().filter(|cell| cell.unanswered == 0).copied().collect();
            let for_counts = Layer::new(answered, kept, min_group).protect(&counts, None);
            groups.push(Layer::new(all, kept, min_group).protect(&groups, Some(&for_counts)));
            counts.push(for_counts);
        }
        Self { groups: Clumps::of(groups.last()), counts: Clumps::of(counts.last()) }
    }

    /// Sorts the cells into sets by `set_of`, and returns the sets that take part of a clump.
    pub(in crate::engine) fn blocked<K: Copy + Eq + std::hash::Hash>(
        &self,
        role: Role,
        set_of: impl Fn(&Coordinates) -> Option<K>,
    ) -> HashSet<K> {
        let clumps = match role {
            Role::Group => &self.groups,
            Role::Count => &self.counts,
        };
        let mut taken: HashMap<(K, usize), usize> = HashMap::new();
        for (at, clump) in &clumps.cells {
            if let Some(set) = set_of(at) {
                *taken.entry((set, *clump)).or_default() += 1;
            }
        }
        let partial = taken.into_iter().filter(|((_, clump), cells)| *cells < clumps.sizes[clump]);
        partial.map(|((set, _), _)| set).collect()
    }

    /// The memory that the hidden cells take.
    pub(in crate::engine) fn heap_bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.groups.cells[..])
            + size_of_val(&self.counts.cells[..])
    }
}

impl Clumps {
    fn of(protection: Option<&Protection>) -> Self {
        let mut clumps = Self::default();
        for (at, clump) in protection.into_iter().flat_map(Protection::hidden) {
            clumps.cells.push((at, clump));
            *clumps.sizes.entry(clump).or_default() += 1;
        }
        clumps
    }
}

/// `at` on the dimensions whose bit is set in `kept`.
pub(super) fn project(at: Coordinates, kept: u8) -> Coordinates {
    std::array::from_fn(|dimension| if kept >> dimension & 1 == 1 { at[dimension] } else { 0 })
}

fn coarsen(cells: &[GridCell], kept: u8) -> Vec<GridCell> {
    let mut coarse = BTreeMap::new();
    for cell in cells {
        let at = project(cell.at, kept);
        let empty = GridCell { at, people: 0, unanswered: cell.unanswered & kept };
        coarse.entry(at).or_insert(empty).people += cell.people;
    }
    coarse.into_values().collect()
}
