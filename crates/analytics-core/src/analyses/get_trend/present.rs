//! A trend in words, as a table and as a line.

use super::{PeriodValue, Trend, Verdict};
use crate::report::{Chart, Mark, Present, Table, prose, row};

impl Trend {
    /// `odd_one` is the place of the period that differs most from the others.
    pub(super) fn summary(&self, odd_one: Option<usize>) -> String {
        let what = self.measure.describe(&self.question, self.answer.as_deref());
        let unit = self.by.word();
        let at = |period: &PeriodValue| {
            let so_far = if period.partial { ", which is not over" } else { "" };
            format!("{} in {}{so_far}", self.measure.say(period.value), period.period)
        };
        let (first, last) = match self.periods.as_slice() {
            [first, .., last] => (at(first), at(last)),
            only => {
                let only: String = only.iter().map(at).collect();
                return format!("One {unit} makes no trend: {what} is {only}.");
            }
        };
        let course = format!("It went from {first} to {last}.");
        match (self.verdict, self.slope, odd_one.and_then(|place| self.periods.get(place))) {
            (Verdict::Rising | Verdict::Falling, Some(slope), _) => format!(
                "Over the whole span {what} {} by about {} a {unit} ({}). {course}",
                if self.verdict == Verdict::Rising { "rises" } else { "falls" },
                self.measure.say_difference(slope.per_period.0.abs()),
                prose::p_value(slope.p_value.0),
            ),
            (_, _, Some(odd)) => format!(
                "No steady rise or fall shows in {what}, but one {unit} differs most from the others: {}. {course}",
                at(odd)
            ),
            (_, Some(slope), None) => {
                let missed = self.detectable_change.map(|size| {
                    let size = self.measure.say_difference(size);
                    format!(" A change under {size} over the whole span could have been missed.")
                });
                format!(
                    "This sample cannot tell whether {what} moves ({}). {course}{}",
                    prose::p_value(slope.p_value.0),
                    missed.unwrap_or_default()
                )
            }
            _ => format!(
                "The answers are too few or too alike to test whether {what} moves. {course}"
            ),
        }
    }
}

impl PeriodValue {
    fn remark(&self) -> Option<String> {
        self.partial.then(|| "not over".to_owned())
    }
}

impl Present for Trend {
    fn tables(&self) -> Vec<Table> {
        let period = |each: &PeriodValue| {
            let remark = each.remark().map(|remark| format!(" ({remark})")).unwrap_or_default();
            row![format!("{}{remark}", each.period), each.n, each.value, each.interval]
        };
        let slope = self.slope.map(|slope| row![slope.per_period, slope.interval, slope.p_value]);
        vec![
            Table::new(
                ["Period", "People", self.measure.unit(), "95% interval"],
                self.periods.iter().map(period),
            ),
            Table::new([&format!("Change a {}", self.by.word()), "95% interval", "p"], slope),
        ]
    }

    fn chart(&self) -> Option<Chart> {
        let mark = |each: &PeriodValue| Mark {
            remark: each.remark(),
            ..Mark::new(&each.period, Some(each.value)).within(each.interval)
        };
        // Labels sort in the order of time.
        let span = &self.periods.first()?.period..&self.periods.last()?.period;
        let hidden = self.hidden_periods.iter().filter(|period| span.contains(period));
        let hidden = hidden.map(|period| Mark::new(period, None::<f64>));
        let mut marks: Vec<_> = self.periods.iter().map(mark).chain(hidden).collect();
        marks.sort_by(|a, b| a.label.cmp(&b.label));
        Some(Chart::Line { unit: self.measure.unit().to_owned(), marks })
    }
}
