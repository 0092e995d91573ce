//! The funnel for people to read.

use super::{Branch, Funnel, GroupFunnel, Step};
use crate::report::{Cell, Chart, Mark, Present, Table, row};

impl Present for Funnel {
    fn tables(&self) -> Vec<Table> {
        let step = |step: &Step| {
            let counts = [step.reached, step.answered, step.dropped].map(Cell::or_hidden);
            [&row![&step.question][..], &counts, &[Cell::or_hidden(step.drop_pct)]].concat()
        };
        let branch = |Branch { rule, from, reached, loss }: &Branch| {
            row![rule, from, *reached, loss.dropped, loss.drop_pct, loss.interval]
        };
        let group = |GroupFunnel { label, started, completed, loss, worst_step }: &GroupFunnel| {
            row![
                label,
                *started,
                *completed,
                loss.drop_pct,
                loss.interval,
                worst_step.as_ref().map(|step| &step.question)
            ]
        };
        vec![
            Table::new(
                ["Question", "Reached", "Answered", "Gave up", "Gave up %"],
                self.steps.iter().map(step),
            ),
            Table::new(
                ["Branch", "From", "Entered", "Gave up", "Gave up %", "95% interval"],
                self.branches.iter().map(branch),
            ),
            Table::new(
                ["Group", "Started", "Completed", "Gave up %", "95% interval", "Most left at"],
                self.groups.iter().flatten().map(group),
            ),
        ]
    }

    fn chart(&self) -> Option<Chart> {
        let mark = |step: &Step| {
            let loss = step.dropped.zip(step.drop_pct).filter(|(dropped, _)| *dropped > 0);
            let loss = loss.map(|(dropped, pct)| format!("{dropped} gave up ({pct}%)"));
            let rules = self.rules.iter().filter(|(from, _)| *from == step.question);
            let remarks: Vec<String> =
                loss.into_iter().chain(rules.map(|(_, rule)| rule.clone())).collect();
            let remark = (!remarks.is_empty()).then(|| remarks.join("; "));
            Mark { remark, ..Mark::new(&step.question, step.reached.map(|people| people as f64)) }
        };
        Some(Chart::Bars {
            unit: "people who reached it".to_owned(),
            marks: self.steps.iter().map(mark).collect(),
        })
    }
}
