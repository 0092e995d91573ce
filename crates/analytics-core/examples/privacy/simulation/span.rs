//! What follows from a set of sums. This shares no arithmetic with the product's own check.

const PRIME: u64 = (1 << 61) - 1;

/// A basis of the changes to the cells that leave every known sum as it is. Each sum that raises
/// the rank takes one away.
pub(super) struct Unknowns {
    basis: Vec<Vec<u64>>,
    /// A random mix of the basis. A sum that it leaves alone is known already.
    probe: Vec<u64>,
}

impl Unknowns {
    pub(super) fn new(cells: usize, random: &mut fastrand::Rng) -> Self {
        let unit = |one: usize| (0..cells).map(|cell| u64::from(cell == one)).collect();
        Self {
            basis: (0..cells).map(unit).collect(),
            probe: (0..cells).map(|_| random.u64(1..PRIME)).collect(),
        }
    }

    pub(super) fn learn_sum_of(&mut self, cells: &[usize]) {
        let effect = |change: &[u64]| cells.iter().fold(0, |sum, &c| (sum + change[c]) % PRIME);
        if effect(&self.probe) == 0 {
            return;
        }
        let Some(place) = self.basis.iter().position(|change| effect(change) != 0) else { return };
        let pivot = self.basis.swap_remove(place);
        let scale = effect(&pivot);
        for change in self.basis.iter_mut().chain([&mut self.probe]) {
            let own = effect(change);
            if own != 0 {
                for (entry, &other) in change.iter_mut().zip(&pivot) {
                    *entry = (product(*entry, scale) + product(other, PRIME - own)) % PRIME;
                }
            }
        }
    }

    /// Whether `cell` alone is a linear combination of the sums.
    pub(super) fn is_known(&self, cell: usize) -> bool {
        self.basis.iter().all(|change| change[cell] == 0)
    }
}

fn product(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(PRIME)) as u64
}
