//! Numbers with either decimal mark, grouped thousands, a currency or a percent sign.

use unicode_normalization::UnicodeNormalization;

/// A longer cell is not a number, even with a currency and a unit.
const MAX_NUMBER_BYTES: usize = 48;
/// Only a cell shorter than this counts as evidence of a column's grouping.
const MAX_EVIDENCE_BYTES: usize = 40;
/// Whole numbers below this fit in an `i64`.
const MAX_WHOLE: f64 = 1e18;

/// Units that may follow an age. They are ignored.
const YEARS: [&str; 10] =
    ["years old", "years", "yrs", "jaar", "jahre", "ans", "años", "anos", "anni", "year"];

/// The mark that groups thousands. It matters only to a number such as 1,234 or 1.234.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Grouping {
    #[default]
    Comma,
    Point,
    /// Both marks are decimal.
    Neither,
}

impl Grouping {
    /// The grouping that the numbers among `cells` prove, if any does.
    pub(crate) fn shown_by<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut shown = None;
        for cell in
            cells.filter(|cell| cell.len() < MAX_EVIDENCE_BYTES && cell.contains([',', '.']))
        {
            if cell.starts_with(['$', '£']) && cell.contains(',') && is_ambiguous(cell) {
                return Some(Self::Comma);
            }
            let Some(digits) = digits_of(cell).filter(|_| !is_ambiguous(cell)) else { continue };
            match decimal_mark(&digits.text, Self::Neither).filter(|_| parse(cell).is_some()) {
                Some(Some('.')) => return Some(Self::Comma),
                Some(Some(_)) => shown = Some(Self::Point),
                Some(None) if digits.text.contains(',') => return Some(Self::Comma),
                Some(None) if digits.text.contains('.') => shown = Some(Self::Point),
                _ => {}
            }
        }
        shown
    }

    /// Reads a number.
    pub(crate) fn parse(self, cell: &str) -> Option<f64> {
        if self != Self::Point
            && let Ok(number) = cell.parse::<f64>()
        {
            return is_plausible(number).then_some(number);
        }
        let Digits { text, is_negative } = digits_of(cell)?;
        let (whole, fraction) = match decimal_mark(&text, self)? {
            Some(mark) => text.rsplit_once(mark)?,
            None => (text.as_str(), ""),
        };
        let groups: Vec<&str> = whole.split([',', '.', ' ', '\'']).collect();
        if groups.len() > 1 && !is_grouped(&groups) {
            return None;
        }
        let point = if fraction.is_empty() { "" } else { "." };
        let number: f64 = format!("{}{point}{fraction}", groups.concat()).parse().ok()?;
        is_plausible(number).then_some(if is_negative { -number } else { number })
    }

    /// Reads a whole number.
    pub(crate) fn whole(self, cell: &str) -> Option<i64> {
        let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < MAX_WHOLE;
        self.parse(cell).filter(is_whole).map(|number| number as i64)
    }
}

/// Reads a number, taking 1,234 to mean 1234.
pub(crate) fn parse(cell: &str) -> Option<f64> {
    Grouping::default().parse(cell)
}

/// Reads a whole number, taking 1,234 to mean 1234.
pub(crate) fn whole(cell: &str) -> Option<i64> {
    Grouping::default().whole(cell)
}

/// Whether the number depends on the [`Grouping`].
pub(crate) fn is_ambiguous(cell: &str) -> bool {
    Grouping::Comma.parse(cell) != Grouping::Point.parse(cell)
}

/// Whether a number is small enough to be an answer. A larger one is someone holding a key down.
fn is_plausible(number: f64) -> bool {
    number.abs() <= domain::limits::MAGNITUDE
}

struct Digits {
    text: String,
    is_negative: bool,
}

/// Strips the sign, the currency and the unit.
fn digits_of(cell: &str) -> Option<Digits> {
    if cell.len() > MAX_NUMBER_BYTES
        || cell.starts_with(char::is_alphabetic)
        || !cell.contains(char::is_numeric)
    {
        return None;
    }
    let cell = cell.nfkc().collect::<String>().to_lowercase().replace('−', "-");
    let bare = |text: &'_ str| text.trim_matches(|c| "$€£¥% ".contains(c)).to_owned();
    let text = bare(YEARS.iter().find_map(|unit| cell.strip_suffix(unit)).unwrap_or(&cell));
    let in_brackets = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    // Accountants put the minus last, but "4-" is a school grade.
    let negative = in_brackets
        .or(text.strip_prefix('-'))
        .or(text.strip_suffix('-').filter(|rest| rest.len() > 1));
    let is_negative = negative.is_some();
    let text = bare(negative.or(text.strip_prefix('+')).unwrap_or(&text));
    let starts_well = text.starts_with(|c: char| c.is_ascii_digit() || c == ',' || c == '.');
    starts_well.then_some(Digits { text, is_negative })
}

/// The decimal mark of `digits`. Returns `Some(None)` for a number without one, and `None` for a
/// list such as "1, 2".
fn decimal_mark(digits: &str, grouping: Grouping) -> Option<Option<char>> {
    let Some(last) = digits.chars().rfind(|c| [',', '.'].contains(c)) else { return Some(None) };
    let groups: Vec<&str> = digits.split(last).collect();
    let may_group = matches!((last, grouping), (',', Grouping::Comma) | ('.', Grouping::Point));
    let is_group_mark = groups.len() > 2 || may_group && is_grouped(&groups);
    (!digits.contains(", ")).then_some((!is_group_mark).then_some(last))
}

fn is_grouped(groups: &[&str]) -> bool {
    let is_digits = |group: &&str| group.bytes().all(|byte| byte.is_ascii_digit());
    let Some((first, rest)) = groups.split_first() else { return false };
    groups.iter().all(is_digits)
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.iter().all(|group| group.len() == 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_that_need_no_context() {
        for (cell, expected) in [
            ("2,5", 2.5),
            ("0,435", 0.435),
            ("1.234,5", 1234.5),
            ("1,234.5", 1234.5),
            ("1\u{a0}234,5", 1234.5),
            ("1.234.567", 1_234_567.0),
            ("−3", -3.0),
            ("(12)", -12.0),
            ("-€ 4,50", -4.5),
            ("15%", 15.0),
            ("33 anos", 33.0),
            ("1.5E+2", 150.0),
            ("１２", 12.0),
        ] {
            for grouping in [Grouping::Comma, Grouping::Point, Grouping::Neither] {
                assert_eq!(grouping.parse(cell), Some(expected), "{cell} with {grouping:?}");
            }
        }
    }

    #[test]
    fn ranges_lists_and_multiples_are_not_numbers() {
        for cell in ["50-100", ">1000", "3+", "5k", "1,2,3", "1, 2", "1.2.3", "inf", "NaN", "1 2"] {
            assert_eq!(parse(cell), None, "{cell}");
        }
    }

    #[test]
    fn neighbours_settle_an_ambiguous_mark() {
        let read = |cells: [&str; 2]| Grouping::shown_by(cells.into_iter())?.parse(cells[0]);
        assert_eq!(read(["1,286", "0,435"]), Some(1.286));
        assert_eq!(read(["1,286", "12.5"]), Some(1286.0));
        assert_eq!(read(["1.286", "2,5"]), Some(1286.0));
        assert_eq!(read(["1,286", "7"]), None);
    }
}
