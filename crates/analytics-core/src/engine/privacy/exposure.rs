//! The exact check: which hidden cells follow, by any algebra, from sums that are released.
//!
//! A cell follows from the sums exactly when every change that leaves all sums as they are leaves
//! that cell as it is. So we eliminate, draw one such change at random, and see which cells it
//! does not move. Arithmetic is modulo a large prime and so has no rounding.

const PRIME: u64 = (1 << 31) - 1;

/// A sum with coefficients, as (cell, coefficient) in ascending order of cell.
type Equation = Vec<(usize, u64)>;

/// Bounds the work on one grid to a fraction of a second.
pub(super) struct Budget(usize);

pub(super) struct OverBudget;

impl Default for Budget {
    fn default() -> Self {
        Self(50_000_000)
    }
}

impl Budget {
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), OverBudget> {
        self.0 = self.0.checked_sub(steps).ok_or(OverBudget)?;
        Ok(())
    }
}

/// For each cell, whether it is unknown and yet follows from the totals of `sums`, each of which
/// lists its cells in ascending order.
pub(super) fn determined<'a>(
    is_unknown: &[bool],
    sums: impl Iterator<Item = &'a Vec<usize>>,
    budget: &mut Budget,
) -> Result<Vec<bool>, OverBudget> {
    let unknowns = |sum: &Vec<usize>| {
        sum.iter().filter(|&&cell| is_unknown[cell]).map(|&cell| (cell, 1)).collect()
    };
    let mut equations: Vec<Equation> = sums.map(unknowns).collect();
    // Short equations first keep the others sparse for longest.
    equations.sort_by_key(Vec::len);

    // Each is kept under its first cell, whose coefficient is 1.
    let mut pivots: Vec<Option<Equation>> = vec![None; is_unknown.len()];
    for mut equation in equations {
        while let Some(&(first, coefficient)) = equation.first() {
            let Some(pivot) = &pivots[first] else {
                let scale = inverse(coefficient);
                equation
                    .iter_mut()
                    .for_each(|(_, coefficient)| *coefficient = *coefficient * scale % PRIME);
                pivots[first] = Some(equation);
                break;
            };
            budget.spend(equation.len() + pivot.len())?;
            equation = add_multiple(&equation, PRIME - coefficient, pivot);
        }
    }

    let mut random = fastrand::Rng::with_seed(0);
    let mut change = vec![0; is_unknown.len()];
    for cell in (0..change.len()).rev() {
        change[cell] = match &pivots[cell] {
            Some(pivot) => {
                let rest =
                    pivot[1..].iter().fold(0, |sum, &(other, c)| (sum + c * change[other]) % PRIME);
                (PRIME - rest) % PRIME
            }
            None => random.u64(1..PRIME),
        };
    }
    Ok(change.into_iter().map(|change| change == 0).collect())
}

fn add_multiple(equation: &Equation, factor: u64, other: &Equation) -> Equation {
    let mut sum = Vec::with_capacity(equation.len() + other.len());
    let mut own = equation.iter().copied().peekable();
    for &(cell, coefficient) in other {
        sum.extend(std::iter::from_fn(|| own.next_if(|&(earlier, _)| earlier < cell)));
        let present = own.next_if(|&(same, _)| same == cell).map_or(0, |(_, present)| present);
        let total = (present + factor * coefficient) % PRIME;
        if total != 0 {
            sum.push((cell, total));
        }
    }
    sum.extend(own);
    sum
}

/// By Fermat's little theorem.
fn inverse(number: u64) -> u64 {
    (0..31).rev().fold(1, |power, bit| {
        let squared = power * power % PRIME;
        if (PRIME - 2) >> bit & 1 == 1 { squared * number % PRIME } else { squared }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn follows(cells: usize, sums: &[&[usize]]) -> Vec<usize> {
        let sums: Vec<Vec<usize>> = sums.iter().map(|sum| sum.to_vec()).collect();
        let found =
            determined(&vec![true; cells], sums.iter(), &mut Budget::default()).ok().unwrap();
        (0..cells).filter(|&cell| found[cell]).collect()
    }

    #[test]
    fn a_rectangle_of_hidden_cells_keeps_its_secret() {
        assert_eq!(follows(4, &[&[0, 1], &[2, 3], &[0, 2], &[1, 3]]), [0; 0]);
    }

    #[test]
    fn a_cell_that_bridges_two_rectangles_follows_although_every_line_has_two() {
        let rows: [&[usize]; 4] = [&[0, 1], &[2, 3, 4], &[5, 6], &[7, 8]];
        let columns: [&[usize]; 4] = [&[0, 2], &[1, 3], &[4, 5, 7], &[6, 8]];
        assert_eq!(follows(9, &[rows, columns].concat()), [4]);
    }
}
