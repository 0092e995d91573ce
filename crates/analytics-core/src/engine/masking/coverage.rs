//! Reading a masked table: who is pooled, and how much of each group is left.

use domain::{Coverage, Field, RowSet, Total, names::quoted};
use stats::Tally;

use crate::{
    Result,
    engine::{
        Sample, Shares, Snapshot, Subject,
        axis::{Axis, AxisKey, TICKED},
    },
    report::prose,
};

impl Snapshot {
    fn coverage(&self, question: usize) -> Option<&Coverage> {
        self.outline().masking.as_ref()?.questions.get(&question)
    }

    /// Whose answer to a masked question is withheld.
    pub(in crate::engine) fn pooled(&self, question: usize) -> Result<Option<RowSet>> {
        let Some(coverage) = self.coverage(question) else { return Ok(None) };
        Ok(Some(self.column(Field::Answer(question))?.chose(coverage.choices.len())))
    }
}

impl Sample<'_> {
    /// Like [`Sample::shares`], but for a whole masked survey from the totals before pooling, which
    /// would otherwise take the rarer answers out of it.
    pub(crate) fn distribution(&self, subject: Subject<'_>) -> Result<Shares> {
        let Some(coverage) = self.snapshot.coverage(subject.index).filter(|_| !self.is_filtered())
        else {
            return self.shares(subject);
        };
        let tally = |&Total { people, weight, weight_sq }: &Total| match self.is_weighted() {
            true => Tally { n: people, weight, weight_sq },
            false => Tally::unweighted(people),
        };
        let total = tally(&coverage.answered);
        self.ensure_enough(total.n, quoted(&subject.code))?;
        let listed =
            subject.choices.iter().zip(&coverage.choices).filter(|(choice, _)| !choice.missing);
        let (labels, options) =
            listed.map(|(choice, total)| (choice.label.clone(), Some(tally(total)))).unzip();
        let unpooled = self.total(&self.who_answered(subject)?);
        let mut base = self.base_of(subject, unpooled)?;
        base.pooled = base.pooled.saturating_sub(total.n.saturating_sub(unpooled.n));
        (base.n, base.effective_n) = (total.n, self.base(total).effective_n);
        Ok(Shares { labels, options, total, base })
    }

    /// Says how many of each group, an axis with a category, are left in it, where masking took some out.
    pub(in crate::engine) fn note_coverage<'x>(
        &self,
        groups: impl Iterator<Item = (&'x Axis, usize)>,
    ) {
        let describe = |(axis, category): (&Axis, usize)| {
            let (question, choice) = match axis.key {
                AxisKey::Question(question) => (question, category.checked_sub(1)?),
                AxisKey::Option(question, choice) if category == TICKED => (question, choice),
                _ => return None,
            };
            let all = self.snapshot.coverage(question)?.choices.get(choice)?.people;
            let left = self.count(&axis.partition.rows_where(|other| other == category));
            (left < all).then(|| format!("{left} of {all} for {}", axis.categories[category].label))
        };
        let partial: Vec<String> = groups.filter_map(describe).collect();
        if !partial.is_empty() {
            self.note(format!(
                "Some answers are pooled to keep people anonymous, so groups cover: {}.",
                prose::list(partial)
            ));
        }
    }
}
