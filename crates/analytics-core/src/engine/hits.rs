//! How many gave any of some answers to one question.

use domain::{Condition, Kind, Literal, names::quoted};
use stats::Tally;

use super::{Sample, Subject};
use crate::{Error, ErrorCode, Result, report::Base};

/// The argument that names the answers, in every analysis that has one.
const FIELD: &str = "any_of";

/// Those who gave one of the answers, out of all whose answer counts.
pub(crate) struct Hits {
    pub(crate) hits: Tally,
    pub(crate) total: Tally,
    pub(crate) base: Base,
}

impl Sample<'_> {
    /// The answers are judged on the grid together, as a filter on them would be.
    pub(crate) fn hits(&self, subject: Subject<'_>, any_of: &[Literal]) -> Result<Hits> {
        ensure_counted(subject, any_of)?;
        let mut chosen = self.clone();
        let condition = Condition::any_of(&subject.code, any_of.iter().cloned());
        chosen.filter.and(self.snapshot, "", &condition).map_err(|error| {
            let field = error.field().and_then(|field| field.strip_prefix('.'));
            let field = field.unwrap_or(FIELD).to_owned();
            error.at(field)
        })?;
        let answered = self.who_answered(subject)?;
        let total = self.total(&answered);
        self.ensure_enough(total.n, quoted(&subject.code))?;
        // An unfiltered distribution hides no option, but does not say how ticks overlap.
        let is_public = !self.is_filtered() && (subject.kind != Kind::Multi || any_of.len() == 1);
        let answers = &chosen.filter.background[self.filter.background.len()..];
        if !is_public && self.hides_count_of(answers).map_err(|error| error.at(FIELD))? {
            let problem = format!(
                "This share is hidden: it would show a group under {} people, or let one follow by \
                 subtraction. Name other options, or drop a condition",
                self.min_group()
            );
            return Err(Error::new(ErrorCode::GroupTooSmall, problem).at(FIELD));
        }
        let hits = self.total(&(answered & &chosen.filter.rows));
        Ok(Hits { hits, total, base: self.base_of(subject, total)? })
    }
}

fn ensure_counted(subject: Subject<'_>, any_of: &[Literal]) -> Result<()> {
    let is_missing = |Literal(name): &Literal| {
        subject.find_choice(name).is_some_and(|choice| subject.choices[choice].missing)
    };
    any_of.iter().position(is_missing).map_or(Ok(()), |place| {
        let problem =
            "This option stays out of every share; get_distribution counts it in its base";
        Err(Error::argument(format!("{FIELD}[{place}]"), problem))
    })
}
