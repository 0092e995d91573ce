//! The phrases that summaries and notes share.

use std::fmt::Display;

use domain::names::{counted, shorten};

use super::{Figure, Interval};

/// A label or a code, short enough for a sentence.
pub(crate) fn name(label: &str) -> String {
    shorten(label, 60)
}

/// "A", "A and B", "A, B and C", or the first few and how many more.
pub(crate) fn list<T: AsRef<str>>(labels: impl IntoIterator<Item = T>) -> String {
    joined(labels, "and")
}

/// Like [`list`], with "or".
pub(crate) fn alternatives<T: AsRef<str>>(labels: impl IntoIterator<Item = T>) -> String {
    joined(labels, "or")
}

fn joined<T: AsRef<str>>(labels: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    const MAX_NAMED: usize = 8;
    let mut names: Vec<String> = labels.into_iter().map(|label| name(label.as_ref())).collect();
    if names.len() > MAX_NAMED + 1 {
        let more = names.len() - MAX_NAMED;
        names.truncate(MAX_NAMED);
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {conjunction} {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// "1 person" or "12 people".
pub(crate) fn people(count: u64) -> String {
    if count == 1 { "1 person".to_owned() } else { format!("{count} people") }
}

/// "p = 0.0237" or "p < 0.001".
pub(crate) fn p_value(p_value: f64) -> String {
    if p_value < 0.001 { "p < 0.001".to_owned() } else { format!("p = {}", Figure(p_value)) }
}

/// " (95% interval 3.1 to 3.4)", or nothing.
pub(crate) fn interval<T: Display>(interval: Option<Interval<T>>) -> String {
    interval.map(|interval| format!(" (95% interval {interval})")).unwrap_or_default()
}

/// The sentence that follows "cannot tell", or nothing. `unit` follows the size.
pub(crate) fn missed(detectable: Option<Figure>, unit: &str) -> String {
    let sentence = |size| format!(" A difference under {size}{unit} could have been missed.");
    detectable.map(sentence).unwrap_or_default()
}

/// "highest for A (4.2) and lowest for B (3.1)", unless all values are equal. `withheld` is the
/// number of groups that are not among the values.
pub(crate) fn highest_and_lowest<'a, T: Copy + Into<f64> + Display>(
    values: impl Iterator<Item = (&'a String, T)> + Clone,
    withheld: usize,
) -> Option<String> {
    let (low, high) = extremes(values, |(_, value)| (*value).into())?;
    let [high, low] = [high, low].map(|(label, value)| format!("{} ({value})", name(label)));
    Some(format!("highest for {high} and lowest for {low}{}", among_shown(withheld, "group")))
}

/// ", not counting 2 withheld groups", or nothing. It follows a word such as "highest", since a
/// withheld figure may be more extreme.
pub(crate) fn among_shown(withheld: usize, noun: &str) -> String {
    match withheld {
        0 => String::new(),
        _ => format!(", not counting {}", counted(withheld, &format!("withheld {noun}"))),
    }
}

/// The lowest and the highest, unless they are equal.
pub(crate) fn extremes<T>(
    items: impl Iterator<Item = T> + Clone,
    value: impl Fn(&T) -> f64,
) -> Option<(T, T)> {
    let by_value = |a: &T, b: &T| value(a).total_cmp(&value(b));
    let (low, high) = (items.clone().min_by(by_value)?, items.max_by(by_value)?);
    (value(&low) < value(&high)).then_some((low, high))
}
