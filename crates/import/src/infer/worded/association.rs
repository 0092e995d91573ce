//! Tells from people's answers whether some options are the points of a scale, in any language.
//!
//! In a battery of ratings, someone who picks a point in one row tends to pick a point near it, or
//! near its mirror image, in the next. So under the right order, and under no other, correlation
//! explains much of the association between rows.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::{Arrangement, forms, order};
use crate::{platform::PlatformExport, spelling::key};

/// More than seven options have too many orders to try.
const POINTS: RangeInclusive<usize> = 3..=7;
/// Three options easily fit some order, so it takes more columns and a closer fit to show a scale.
const MIN_COLUMNS_OF_THREE: usize = 5;
const MIN_LINEAR_SHARE_OF_THREE: f64 = 0.7;
/// Two columns with the same options are often one question about two people.
const MIN_COLUMNS: usize = 3;
/// These bound the work.
const MAX_COLUMNS: usize = 12;
const MAX_ROWS: usize = 2_000;
/// Each column is compared with this many that follow it.
const REACH: usize = 3;
/// The minimum mean of n r² over pairs of columns. Its expected value under chance is 1, and chance
/// does not reach this threshold even under the best order.
const MIN_EVIDENCE: f64 = 5.0;
/// The share of the association beyond chance that correlation must explain. If people merely
/// repeat one of k unordered options, it explains 1 / (k - 1).
const MIN_LINEAR_SHARE: f64 = 0.4;
/// Alternatively, the whole [`Fit`] must explain this much more than its two parts would if people
/// merely repeated an unordered option.
const MIN_TOTAL_MARGIN: f64 = 0.2;
/// With fewer points, the curved part would let any order fit.
const MIN_CURVED_POINTS: usize = 5;
/// Scores that vary less than this differ only by rounding.
const MIN_LENGTH: f64 = 1e-6;
/// An option is popular if it has this share of the answers.
const MIN_POPULAR_SHARE: f64 = 0.08;
/// A listed order counts as right if it does nearly as well as the best one.
const MIN_SHARE_OF_BEST: f64 = 0.9;
/// Longer labels are the points of a scale only if they have a word in common.
const MAX_MEAN_WORDS: usize = 3;

/// For pairs of columns, how many people gave each pair of options.
pub(in crate::infer) struct Association {
    tables: Vec<Vec<Vec<f64>>>,
    options: usize,
}

impl Association {
    /// It is `None` if there are too few columns, or too few or too many options.
    pub(in crate::infer) fn of(
        export: &PlatformExport,
        columns: &[usize],
        cells: &[&str],
    ) -> Option<Self> {
        let options = cells.len();
        let min_columns = if options == 3 { MIN_COLUMNS_OF_THREE } else { MIN_COLUMNS };
        if columns.len() < min_columns || !POINTS.contains(&options) {
            return None;
        }
        let keys: Vec<String> = cells.iter().map(|cell| key(cell)).collect();
        let mut known: HashMap<&str, Option<usize>> = HashMap::default();
        let mut answers: Vec<Vec<Option<usize>>> = Vec::new();
        for &column in columns.iter().take(MAX_COLUMNS) {
            let option_in = |cell| {
                *known.entry(cell).or_insert_with(|| keys.iter().position(|own| *own == key(cell)))
            };
            answers.push(export.cells(column).iter().take(MAX_ROWS).map(option_in).collect());
        }
        let mut tables = Vec::new();
        for (at, first) in answers.iter().enumerate() {
            for second in answers[at + 1..].iter().take(REACH) {
                let mut table = vec![vec![0.0; options]; options];
                let both = first.iter().zip(second).filter_map(|(a, b)| a.zip(*b));
                both.for_each(|(a, b)| table[a][b] += 1.0);
                tables.push(table);
            }
        }
        Some(Self { tables, options })
    }

    /// Whether the options are a scale in the order in which they were given.
    pub(in crate::infer) fn are_in_order(&self) -> bool {
        let listed = self.fit(&Vec::from_iter(0..self.options));
        let is_near = |(_, best): (_, Fit)| listed.total() >= MIN_SHARE_OF_BEST * best.total();
        self.is_scale(listed) && self.best(|_| true).is_some_and(is_near)
    }

    /// The order that fits the answers best, of those that agree with the words that are known.
    pub(in crate::infer) fn arrange(&self, labels: &[&str]) -> Option<Arrangement> {
        let words = forms::normalised(labels);
        let length: usize = words.iter().map(|label| label.split(' ').count()).sum();
        let graded = labels.iter().filter(|label| order::is_graded(label)).count();
        let bands = labels
            .iter()
            .filter(|label| label.contains(char::is_numeric) && label.contains([' ', '-']))
            .count();
        let are_sentences =
            length > MAX_MEAN_WORDS * labels.len() && graded < 2 && !forms::has_topic(&words);
        // Bands are in order by their edges.
        if are_sentences
            || bands + 1 >= labels.len()
            || labels.iter().any(|own| order::is_yes_or_no(own)) && labels.len() == 3
        {
            return None;
        }
        let degrees: Vec<Option<i32>> = labels.iter().map(|label| order::degree(label)).collect();
        let agrees = |points: &[usize]| points.iter().filter_map(|&at| degrees[at]).is_sorted();
        let (mut points, _) = self.best(agrees).filter(|&(_, fit)| self.is_scale(fit))?;
        let known = degrees.iter().flatten().count();
        let centre = (self.options - 1) as f64 / 2.0;
        let lean = |weight: &dyn Fn(usize) -> f64| -> f64 {
            points.iter().enumerate().map(|(step, &at)| (step as f64 - centre) * weight(at)).sum()
        };
        let by_words = lean(&|at| order::loose_degree(labels[at]).map_or(0.0, f64::from));
        let by_number =
            lean(&|at| words[at].replace(char::is_alphabetic, "").trim().parse().unwrap_or(0.0));
        // In most languages, a negation makes the labels of the low side longer.
        let by_length = -lean(&|at| words[at].len() as f64);
        let by_people = lean(&|at| self.tables.iter().flat_map(|table| &table[at]).sum());
        let by_denial = -lean(&|at| f64::from(order::is_nothing(&words[at])));
        let leans = [by_words, by_denial, by_number, by_length, by_people];
        if known < 2 && leans.into_iter().find(|&lean| lean != 0.0) < Some(0.0) {
            points.reverse();
        }
        Some(Arrangement { points, is_guessed: known < labels.len() })
    }

    fn is_scale(&self, fit: Fit) -> bool {
        // Any two options are trivially in order, so it proves nothing if nearly everybody chose
        // just two.
        let chose =
            |option: usize| self.tables.iter().flat_map(|table| &table[option]).sum::<f64>();
        let people: f64 = (0..self.options).map(chose).sum();
        let popular =
            (0..self.options).filter(|&option| chose(option) >= MIN_POPULAR_SHARE * people);
        if popular.count() <= 2 {
            return false;
        }
        let pairs = self.tables.len() as f64;
        let beyond_chance: f64 = self.tables.iter().map(|table| excess_chi_square(table)).sum();
        let by_repeating = 2.0 / (self.options - 1) as f64;
        let min_share =
            if self.options == 3 { MIN_LINEAR_SHARE_OF_THREE } else { MIN_LINEAR_SHARE };
        let is_explained = fit.linear - pairs >= min_share * beyond_chance
            || fit.total() - 2.0 * pairs >= (by_repeating + MIN_TOTAL_MARGIN) * beyond_chance;
        // Nobody repeats an answer in columns for a first, a second and a third choice.
        let repeated =
            |table: &Vec<Vec<f64>>| (0..self.options).map(|at| table[at][at]).sum::<f64>();
        let repeats = self.tables.iter().map(repeated).sum::<f64>() >= MIN_POPULAR_SHARE * people;
        fit.linear >= MIN_EVIDENCE * pairs && is_explained && repeats
    }

    /// Of the orders that are `allowed`, the one under which correlation explains most.
    fn best(&self, allowed: impl Fn(&[usize]) -> bool) -> Option<(Vec<usize>, Fit)> {
        let mut orders = vec![Vec::new()];
        for option in 0..self.options {
            let inserted =
                |order: &Vec<usize>, at| [&order[..at], &[option], &order[at..]].concat();
            let longer =
                orders.iter().flat_map(|order| (0..=option).map(move |at| inserted(order, at)));
            orders = longer.collect();
        }
        // An order fits exactly as well as its reverse.
        let is_needed = |order: &Vec<usize>| {
            let reverse: Vec<usize> = order.iter().rev().copied().collect();
            allowed(order) && (*order < reverse || !allowed(&reverse))
        };
        let fits = orders.into_iter().filter(is_needed).map(|order| {
            let fit = self.fit(&order);
            (order, fit)
        });
        fits.max_by(|a, b| a.1.total().total_cmp(&b.1.total()))
    }

    /// How much of the association between columns this order of the options explains.
    fn fit(&self, order: &[usize]) -> Fit {
        let mut steps = vec![0.0; self.options];
        order.iter().zip(0..).for_each(|(&option, step)| steps[option] = f64::from(step));
        let mut fit = Fit::default();
        for table in &self.tables {
            let [rows, columns] = margins(table).map(|people| contrasts(&steps, &people));
            fit.linear += explained(table, &rows[0], &columns[0]);
            if self.options >= MIN_CURVED_POINTS {
                fit.curved += explained(table, &rows[1], &columns[1]);
            }
        }
        fit
    }
}

/// The sum of n r² over pairs of columns, for two ways to score the options.
#[derive(Clone, Copy, Default)]
struct Fit {
    /// By their step.
    linear: f64,
    /// By their distance from the middle, as some people favour both ends of any scale.
    curved: f64,
}

impl Fit {
    fn total(self) -> f64 {
        self.linear + self.curved
    }
}

/// How many people gave each option in the first and in the second column of a table.
fn margins(table: &[Vec<f64>]) -> [Vec<f64>; 2] {
    let columns = (0..table.len()).map(|at| table.iter().map(|row| row[at]).sum());
    [table.iter().map(|row| row.iter().sum()).collect(), columns.collect()]
}

/// The linear and the quadratic scores of the options. Among `people`, each has a mean of zero and
/// a sum of squares of one, and the two are uncorrelated.
fn contrasts(steps: &[f64], people: &[f64]) -> [Vec<f64>; 2] {
    let dot =
        |a: &[f64], b: &[f64]| -> f64 { (0..a.len()).map(|at| people[at] * a[at] * b[at]).sum() };
    let mut basis: Vec<Vec<f64>> = Vec::new();
    for power in 0..=2 {
        let mut scores: Vec<f64> = steps.iter().map(|step| step.powi(power)).collect();
        for earlier in &basis {
            let overlap = dot(&scores, earlier);
            scores.iter_mut().zip(earlier).for_each(|(score, part)| *score -= overlap * part);
        }
        let length = dot(&scores, &scores).sqrt();
        let scale = if length > MIN_LENGTH { length.recip() } else { 0.0 };
        basis.push(scores.iter().map(|score| score * scale).collect());
    }
    [basis.swap_remove(1), basis.swap_remove(1)]
}

/// n r² of a table, under [`contrasts`] for its rows and its columns.
fn explained(table: &[Vec<f64>], rows: &[f64], columns: &[f64]) -> f64 {
    let of_row = |cells: &Vec<f64>| cells.iter().zip(columns).map(|(n, y)| n * y).sum::<f64>();
    let correlation: f64 = table.iter().zip(rows).map(|(cells, x)| x * of_row(cells)).sum();
    table.iter().flatten().sum::<f64>() * correlation.powi(2)
}

/// Pearson's chi-square of a table, less what chance would give.
fn excess_chi_square(table: &[Vec<f64>]) -> f64 {
    let [rows, columns] = margins(table);
    let people: f64 = rows.iter().sum();
    let mut chi_square = 0.0;
    for (cells, row) in table.iter().zip(&rows) {
        for (cell, column) in cells.iter().zip(&columns).filter(|(_, column)| row * **column > 0.0)
        {
            let expected = row * column / people;
            chi_square += (cell - expected).powi(2) / expected;
        }
    }
    let free =
        |totals: &[f64]| totals.iter().filter(|&&total| total > 0.0).count().saturating_sub(1);
    chi_square - (free(&rows) * free(&columns)) as f64
}
