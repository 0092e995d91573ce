//! Which columns of a masked table still belong to the same person, and so can be crossed.

use std::collections::{BTreeSet, HashMap};

use domain::{
    Breakdown, Class, Destination, Gate, Masking, Questionnaire, RowSet, Rule, names::quoted,
};

use crate::{
    Error, Result,
    engine::{Sample, Snapshot, axis::AxisKey},
    report::prose,
};

/// Columns with the same link were moved together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) enum Link {
    /// The same for everybody in a block, so it can be crossed with all that stayed in its block.
    /// Every column of a real table counts as this.
    Block,
    /// The answer sheet: the opinions, and how the response went.
    Sheet,
    /// The true answers to the breakdowns.
    Background,
    /// The unlinked question with this index.
    Unlinked(usize),
    /// Behind a gate that divides a block. It has whole-survey results only.
    FollowUp {
        /// The first question of those that it was moved with.
        first: usize,
        gate: Gate,
    },
}

/// Something that a figure filters by, splits by or counts.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct Operand {
    pub(in crate::engine) key: AxisKey,
    pub(in crate::engine) link: Link,
}

/// Every question that the routing tests, and for each question those among them that it is behind.
pub(in crate::engine) struct AllGates {
    tested: Vec<usize>,
    before: Vec<RowSet>,
}

impl AllGates {
    pub(in crate::engine) fn heap_bytes(&self) -> usize {
        self.before.iter().map(RowSet::heap_bytes).sum()
    }
}

/// The link of each question.
pub(in crate::engine) fn links(questionnaire: &Questionnaire, masking: &Masking) -> Vec<Link> {
    let gates: Vec<Gate> = masking.gates.iter().copied().collect();
    let mut first_behind: HashMap<Vec<u64>, usize> = HashMap::new();
    let link = |(index, behind): (usize, RowSet)| {
        let gate = behind.iter().next().map(|place| gates[place]);
        match (masking.class_of(index), gate) {
            (Class::Breakdown, _) => Link::Background,
            (Class::Opinion, None) => Link::Sheet,
            (Class::Unlinked, None) => Link::Unlinked(index),
            (Class::Unlinked, Some(gate)) => Link::FollowUp { first: index, gate },
            (Class::Opinion, Some(gate)) => {
                let first = *first_behind.entry(behind.words().to_vec()).or_insert(index);
                Link::FollowUp { first, gate }
            }
        }
    };
    gates_before(questionnaire, &gates).into_iter().enumerate().map(link).collect()
}

/// For each question, the positions among `gates` of those that its route depends on, directly or
/// through other questions.
fn gates_before(questionnaire: &Questionnaire, gates: &[Gate]) -> Vec<RowSet> {
    let questions = questionnaire.questions();
    let add = |set: &mut RowSet, gate: Gate| {
        gates.binary_search(&gate).iter().for_each(|&at| set.insert(at))
    };
    let add_rule = |set: &mut RowSet, rule: &Rule, earlier: &[RowSet]| {
        for (tested, _) in rule.tests() {
            *set |= &earlier[tested];
            add(set, Gate::Answer(tested));
        }
    };
    // For each gate, the question at which the longest jump that it steers lands.
    let mut lands_at = vec![0; gates.len()];
    let mut before: Vec<RowSet> = Vec::new();
    for (index, question) in questions.iter().enumerate() {
        let mut own = RowSet::from_fn(gates.len(), |gate| lands_at[gate] > index);
        if let Some(rule) = &question.show_if {
            add_rule(&mut own, rule, &before);
        }
        if let Some(added_at) = questionnaire.definition().questions[index].added_at {
            add(&mut own, Gate::AddedAt(added_at.as_second()));
        }
        before.push(own.clone());
        // Jumps are tried in order, so each also depends on those before it.
        for jump in &question.jumps {
            let end = match jump.to {
                Destination::Question(later) => later,
                Destination::End => questions.len(),
                Destination::ScreenOut => continue,
            };
            add_rule(&mut own, &jump.when, &before);
            own.iter().for_each(|gate| lands_at[gate] = lands_at[gate].max(end));
        }
    }
    before
}

impl Snapshot {
    /// The questions on whose answers it depends who is asked the one at `index`.
    pub(in crate::engine) fn gates_of(&self, index: usize) -> Result<Vec<usize>> {
        let all = self.indexes.gates.get((), || {
            let questions = self.questionnaire().questions();
            let rules = questions
                .iter()
                .flat_map(|q| q.show_if.iter().chain(q.jumps.iter().map(|j| &j.when)));
            let tested: BTreeSet<usize> =
                rules.flat_map(Rule::tests).map(|(index, _)| index).collect();
            let gates: Vec<Gate> = tested.iter().copied().map(Gate::Answer).collect();
            let before = gates_before(self.questionnaire(), &gates);
            Ok(AllGates { tested: tested.into_iter().collect(), before })
        })?;
        Ok(all.before[index].iter().map(|place| all.tested[place]).collect())
    }

    pub(in crate::engine) fn link_of(&self, question: usize) -> Link {
        self.links.get(question).copied().unwrap_or(Link::Block)
    }

    /// Whether its routing leaves a question without filters and splits.
    pub(crate) fn is_whole_survey_only(&self, question: usize) -> bool {
        matches!(self.link_of(question), Link::FollowUp { .. })
    }

    /// The true answers that `key` names.
    pub(in crate::engine) fn operand(&self, key: AxisKey) -> Operand {
        let link = match (key, self.masking()) {
            (AxisKey::Question(index) | AxisKey::Option(index, _) | AxisKey::Day(index), _) => {
                self.link_of(index)
            }
            (AxisKey::Time(_), Some(masking)) if masking.breakdowns.contains(&Breakdown::Month) => {
                Link::Background
            }
            (AxisKey::Conduct, Some(_)) => Link::Sheet,
            (AxisKey::Time(_) | AxisKey::Conduct | AxisKey::Batch, _) => Link::Block,
        };
        Operand { key, link }
    }

    fn refusal_to_cross(&self, Operand { key, link }: Operand) -> Error {
        let name = quoted(self.name_of(key));
        match link {
            Link::FollowUp { gate: Gate::Answer(gate), .. } => {
                let is_breakdown = self.class_of(gate) == Some(Class::Breakdown);
                let gate = quoted(self.name_of(AxisKey::Question(gate)));
                let (pooled, setting) = match is_breakdown {
                    true => (", on which some people are pooled", String::new()),
                    false => ("", format!("mark {gate} as a breakdown or an opinion")),
                };
                let cause = format!(
                    "Who is asked {name} depends on {gate}{pooled}, so at the masked level it has \
                     whole-survey results only, without filters or splits"
                );
                self.needs_detail(cause, &setting)
            }
            Link::FollowUp { gate: Gate::AddedAt(_), .. } => {
                let cause = format!(
                    "{name} was added while the survey was open, so at the masked level it has \
                     whole-survey results only, without filters or splits"
                );
                self.needs_detail(cause, "")
            }
            Link::Background => {
                let cause = format!(
                    "{name} is a breakdown, so at the masked level only its groups can be crossed \
                     with other answers. Filter or split by it instead"
                );
                self.needs_detail(cause, "")
            }
            Link::Unlinked(_) | Link::Sheet | Link::Block => {
                let breakdowns = self.breakdowns().into_iter();
                let breakdowns = prose::list(breakdowns.map(|by| self.name_of(by.into())));
                let breakdowns = if breakdowns.is_empty() { "it has none" } else { &breakdowns };
                let cause = format!(
                    "At the masked level {name} is unlinked: it can be crossed only with the \
                     survey's breakdowns ({breakdowns})"
                );
                self.needs_detail(cause, "mark it as a breakdown or an opinion")
            }
        }
    }
}

impl Sample<'_> {
    /// Refuses a figure on `operands`, within this sample's filter, unless they can be crossed.
    /// Where an analysis passes over the refusal, its finding says what was left out.
    pub(in crate::engine) fn ensure_linked(
        &self,
        operands: impl IntoIterator<Item = Operand>,
    ) -> Result<()> {
        let Some(obstacle) = self.obstacle_to_crossing(operands) else { return Ok(()) };
        self.note_not_crossed(self.snapshot.name_of(obstacle.key));
        Err(self.snapshot.refusal_to_cross(obstacle))
    }

    /// The operand that keeps the others and the filter from being crossed, if any does.
    pub(in crate::engine) fn obstacle_to_crossing(
        &self,
        operands: impl IntoIterator<Item = Operand>,
    ) -> Option<Operand> {
        self.snapshot.masking()?;
        let operands: Vec<Operand> = self.filter.operands.iter().copied().chain(operands).collect();
        let strictest = *operands.iter().max_by_key(|operand| operand.link.strictness())?;
        let stayed_in_block = !matches!(strictest.link, Link::FollowUp { .. });
        let fits = |other: &Operand| {
            other.link == strictest.link || (other.link == Link::Block && stayed_in_block)
        };
        (!operands.iter().all(fits)).then_some(strictest)
    }

    /// [`Sample::ensure_linked`] for the answers to the questions with these indexes.
    pub(in crate::engine) fn ensure_answers_linked(
        &self,
        questions: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        let operand = |index| self.snapshot.operand(AxisKey::Question(index));
        self.ensure_linked(questions.into_iter().map(operand))
    }
}

impl Link {
    /// The strictest link in a call is the one that a refusal explains.
    fn strictness(self) -> u8 {
        match self {
            Self::Block => 0,
            Self::Sheet => 1,
            Self::Background => 2,
            Self::Unlinked(_) => 3,
            Self::FollowUp { .. } => 4,
        }
    }
}
