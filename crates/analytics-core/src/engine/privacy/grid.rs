//! The grid of the background questions in a call, and which of its cells are hidden.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::layer::Layer;

/// The most background questions that one call may filter, split and count by.
pub(in crate::engine) const MOST_DIMENSIONS: usize = 4;

/// A category on each dimension. Dimensions that a grid does not have are 0.
pub(in crate::engine) type Coordinates = [u32; MOST_DIMENSIONS];

/// People with the same background.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct GridCell {
    pub(in crate::engine) at: Coordinates,
    pub(in crate::engine) people: u64,
    /// Whether they gave an answer that counts on every dimension.
    pub(in crate::engine) has_answered: bool,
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
pub(super) struct Clumps {
    pub(super) of_cell: HashMap<Coordinates, u32>,
    /// The number of cells in each clump.
    pub(super) sizes: Vec<u32>,
}

/// A grid whose cells are sums of a finer one's, and which a caller can ask for as well.
pub(in crate::engine) struct Coarser {
    pub(in crate::engine) grid: Arc<Grid>,
    /// One for each of its dimensions.
    pub(in crate::engine) sources: Vec<Source>,
}

/// Where a dimension of a [`Coarser`] grid comes from.
#[derive(Clone)]
pub(in crate::engine) struct Source {
    /// The dimension of the finer grid.
    pub(in crate::engine) dimension: usize,
    /// What each category lies within, as teams do in departments. `None` keeps the categories.
    pub(in crate::engine) within: Option<Arc<[u32]>>,
}

impl Grid {
    /// Applies the rules to `cells`, none of which is empty, given all grids that are `coarser`.
    pub(in crate::engine) fn protect(
        cells: &[GridCell],
        coarser: &[Coarser],
        min_group: u64,
    ) -> Self {
        let layer = |role: Role| {
            let takes_part = |cell: &&GridCell| cell.has_answered || matches!(role, Role::Group);
            let mut layer = Layer::new(cells.iter().filter(takes_part), min_group);
            for Coarser { grid, sources } in coarser {
                layer.add_margins(grid.clumps(role), sources);
            }
            layer
        };
        let counts = layer(Role::Count).protect();
        let mut groups = layer(Role::Group);
        groups.inherit(&counts);
        Self { groups: groups.protect(), counts }
    }

    /// For people who are too few even all together: their one clump can never be taken whole.
    pub(in crate::engine) fn sealed(cells: &[GridCell]) -> Self {
        let clumps = || Clumps {
            of_cell: cells.iter().map(|cell| (cell.at, 0)).collect(),
            sizes: vec![u32::MAX],
        };
        Self { groups: clumps(), counts: clumps() }
    }

    /// Sorts the cells into sets by `set_of`, and returns the sets that take part of a clump.
    pub(in crate::engine) fn blocked<K: Copy + Eq + std::hash::Hash>(
        &self,
        role: Role,
        set_of: impl Fn(&Coordinates) -> Option<K>,
    ) -> HashSet<K> {
        let clumps = self.clumps(role);
        let mut taken: HashMap<(K, u32), u32> = HashMap::default();
        for (at, &clump) in &clumps.of_cell {
            if let Some(set) = set_of(at) {
                *taken.entry((set, clump)).or_default() += 1;
            }
        }
        taken.retain(|&(_, clump), cells| *cells < clumps.sizes[clump as usize]);
        taken.into_keys().map(|(set, _)| set).collect()
    }

    /// The memory that the hidden cells take.
    pub(in crate::engine) fn heap_bytes(&self) -> usize {
        let cells = self.groups.of_cell.capacity() + self.counts.of_cell.capacity();
        size_of::<Self>() + cells * size_of::<(Coordinates, u32)>()
    }

    fn clumps(&self, role: Role) -> &Clumps {
        match role {
            Role::Group => &self.groups,
            Role::Count => &self.counts,
        }
    }
}

impl Source {
    pub(super) fn category(&self, at: Coordinates) -> u32 {
        let own = at[self.dimension];
        self.within.as_ref().map_or(own, |within| within[own as usize])
    }
}
