//! Matches the newer export's questions with the stored ones, and grows the stored definition.

use std::collections::BTreeMap;

use domain::{
    Column, Dataset, Field, QuestionDefinition, Questionnaire, RuleDefinition, UnreadableColumn,
    names::fold,
};
use foldhash::{HashMap, HashSet};

use super::{
    MergeError, Side,
    translation::{self, Said},
};
use crate::infer::write_ins_of;

/// The merged questionnaire, and where each of its questions is on either side.
pub(super) struct Plan {
    pub(super) questionnaire: Questionnaire,
    slots: Vec<Slot>,
}

/// One question of the merged questionnaire.
#[derive(Clone, Default)]
struct Slot {
    stored: Option<usize>,
    newer: Option<usize>,
    /// The newer respondents' answers, if they are not simply a column of the newer export.
    said: Option<Said>,
    keeps_write_ins: bool,
}

impl Plan {
    pub(super) fn new(stored: &Dataset, newer: &Dataset) -> Result<Self, MergeError> {
        let (old, new) = (&stored.outline().questionnaire, &newer.outline().questionnaire);
        let matches = match_questions(old, new);
        let matched = matches.iter().flatten().count();
        if matched * 2 < old.questions().len().min(new.questions().len()) || matched == 0 {
            return Err(MergeError::OtherSurvey);
        }
        if let Some(question) = fallen_apart(old, new) {
            return Err(MergeError::OtherKind { code: question.code.clone(), kind: question.kind });
        }
        let mut definition = old.definition().clone();
        let mut growing = Growing::new(old, new, &matches);
        let mut after = 0;
        for (index, matched) in matches.iter().enumerate() {
            match *matched {
                Some(at) => {
                    after = at + 1;
                    growing.translate(at, index, newer)?;
                }
                None => growing.add(after, index),
            }
        }
        let (questions, slots) = growing.into_order();
        definition.questions = questions;
        Ok(Self { questionnaire: definition.try_into()?, slots })
    }

    /// The questions on which two imports of one response must agree. Write-ins are left out,
    /// because what counts as one depends on how many others wrote the same, which varies between
    /// exports.
    pub(super) fn comparable(&self) -> impl Iterator<Item = Field> + '_ {
        let questions =
            self.slots.iter().zip(&self.questionnaire.definition().questions).enumerate();
        let stable = questions
            .filter(|(_, (slot, question))| !slot.keeps_write_ins && question.write_ins.is_none());
        stable.map(|(index, _)| Field::Answer(index))
    }

    /// For each question of the newer export that is kept, its merged and its own index.
    pub(super) fn newer_questions(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.newer?)))
    }

    pub(super) fn stored_side(&self, stored: &Dataset) -> Side {
        let questions = stored.outline().questionnaire.questions();
        self.side(
            stored,
            |slot| slot.stored,
            |slot, question| {
                let (index, column) = slot
                    .stored
                    .and_then(|index| Some((index, stored.get(Field::Answer(index))?)))?;
                Some(translation::widen(column, &questions[index], question))
            },
        )
    }

    pub(super) fn newer_side(&self, newer: &Dataset) -> Side {
        let waits = |index: usize| {
            newer.outline().waiting.iter().any(|waiting| waiting.field == Field::Answer(index))
        };
        self.side(
            newer,
            |slot| slot.newer,
            |slot, question| match &slot.said {
                // Answers that wait for a setting are blank, and must not replace those that were read.
                _ if slot.stored.is_some() && slot.newer.is_some_and(waits) => None,
                Some(said) => Some(said.column(question)),
                None => newer.get(Field::Answer(slot.newer?)).cloned(),
            },
        )
    }

    fn side(
        &self,
        dataset: &Dataset,
        index_of: impl Fn(&Slot) -> Option<usize>,
        column_of: impl Fn(&Slot, &domain::Question) -> Option<Column>,
    ) -> Side {
        let outline = dataset.outline();
        // For each of this side's questions, its merged index plus one.
        let mut places = vec![0; outline.questionnaire.questions().len() + 1];
        let mut columns = BTreeMap::new();
        for (index, (slot, question)) in
            self.slots.iter().zip(self.questionnaire.questions()).enumerate()
        {
            index_of(slot).inspect(|own| places[own + 1] = index + 1);
            columns.extend(column_of(slot, question).map(|column| (Field::Answer(index), column)));
        }
        // Someone who left at a question that is not kept left at the next one that is.
        let mut exits = places.clone();
        for at in (1..exits.len()).rev().filter(|&at| places[at] == 0) {
            exits[at] = exits.get(at + 1).copied().unwrap_or(self.slots.len());
        }
        let extras = outline.extras.iter().filter(|&&field| field != Field::Batch);
        columns.extend(extras.filter_map(|&field| match dataset.get(field)? {
            Column::Coded(codes) => Some((field, Column::Coded(codes.recode(&exits)))),
            column => Some((field, column.clone())),
        }));
        let moved = outline.waiting.iter().filter_map(|waiting| match waiting.field {
            Field::Answer(own) => Some(UnreadableColumn {
                field: Field::Answer(places[own + 1].checked_sub(1)?),
                ..waiting.clone()
            }),
            _ => Some(waiting.clone()),
        });
        Side { rows: outline.rows, columns, waiting: moved.collect() }
    }
}

/// For each newer question, the stored one that reads the same column, or has its code or its text.
fn match_questions(old: &Questionnaire, new: &Questionnaire) -> Vec<Option<usize>> {
    let names: [fn(&QuestionDefinition) -> Vec<String>; 3] = [
        |question| {
            question
                .headers
                .iter()
                .chain(question.headers.is_empty().then_some(&question.code))
                .map(|name| fold(name))
                .collect()
        },
        |question| vec![fold(&question.text)],
        |question| vec![fold(&question.code)],
    ];
    let (old_parents, new_parents) = (parents(old), parents(new));
    let (old, new) = (&old.definition().questions, &new.definition().questions);
    let (mut matches, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for (pass, names_of) in names.into_iter().enumerate() {
        let mut by_name = HashMap::default();
        for (at, question) in old.iter().enumerate().rev().filter(|(at, _)| !is_taken[*at]) {
            by_name.extend(
                names_of(question).into_iter().map(|name| ((name, old_parents[at].is_some()), at)),
            );
        }
        for (index, question) in new.iter().enumerate() {
            let found = names_of(question)
                .into_iter()
                .filter(|name| !name.is_empty())
                .find_map(|name| by_name.get(&(name, new_parents[index].is_some())).copied());
            // Two different headers can give one inferred code.
            let is_sure =
                |&at: &usize| pass < 2 || old[at].headers.is_empty() || question.headers.is_empty();
            if let (None, Some(at)) =
                (matches[index], found.filter(|&at| !is_taken[at]).filter(is_sure))
            {
                (matches[index], is_taken[at]) = (Some(at), true);
            }
        }
    }
    matches
}

/// A stored question whose columns the newer export reads as several. Only one of those could match
/// it, so the stored answers in the other columns would be erased.
fn fallen_apart<'a>(old: &'a Questionnaire, new: &Questionnaire) -> Option<&'a QuestionDefinition> {
    let is_closed = |question: &&QuestionDefinition| !question.kind.is_open_text();
    let readers = new.definition().questions.iter().filter(is_closed).zip(0..);
    let readers: HashMap<String, usize> = readers
        .flat_map(|(question, at)| question.headers.iter().map(move |header| (fold(header), at)))
        .collect();
    old.definition().questions.iter().filter(is_closed).find(|question| {
        let own = question.headers.iter().filter_map(|header| readers.get(&fold(header)));
        HashSet::from_iter(own).len() > 1
    })
}

/// For each text question that keeps the write-ins from another's cells, that question.
fn parents(questionnaire: &Questionnaire) -> Vec<Option<usize>> {
    let questions = &questionnaire.definition().questions;
    let choices = questions.iter().zip(0..).filter(|(question, _)| !question.kind.is_open_text());
    let owners: HashMap<&String, usize> = choices
        .flat_map(|(question, at)| question.headers.iter().map(move |header| (header, at)))
        .collect();
    let parent = |question: &QuestionDefinition| {
        owners.get(question.headers.first()?).copied().filter(|_| question.kind.is_open_text())
    };
    questions.iter().map(parent).collect()
}

/// The stored questions, and those that are put between them.
struct Growing<'a> {
    old: &'a Questionnaire,
    new: &'a Questionnaire,
    /// Each with its sort key: `2 * index + 1` for a stored question, and an even number for an
    /// added one.
    questions: Vec<(usize, QuestionDefinition, Slot)>,
    /// For a question of either side, the one that keeps the write-ins from its own cells.
    companions: [HashMap<usize, usize>; 2],
    /// What each newer code has become.
    codes: HashMap<String, String>,
    taken: HashSet<String>,
    ignored: HashSet<String>,
    /// Newer questions whose answers have been put into another's.
    absorbed: HashSet<usize>,
}

impl<'a> Growing<'a> {
    fn new(old: &'a Questionnaire, new: &'a Questionnaire, matches: &[Option<usize>]) -> Self {
        let companions = [old, new].map(|side| {
            let mixed = |&(parent, _): &(usize, usize)| {
                side.definition().questions[parent].write_ins.is_some()
            };
            parents(side)
                .into_iter()
                .zip(0..)
                .filter_map(|(parent, at)| Some((parent?, at)))
                .filter(mixed)
                .collect::<HashMap<_, _>>()
        });
        let keepers: HashSet<usize> = companions[0].values().copied().collect();
        let slot = |at| Slot {
            stored: Some(at),
            keeps_write_ins: keepers.contains(&at),
            ..Slot::default()
        };
        let stored = old.definition().questions.iter().zip(0..);
        let pairs = new.questions().iter().zip(matches).filter_map(|(question, at)| {
            Some((fold(&question.code), old.questions()[(*at)?].code.clone()))
        });
        Self {
            old,
            new,
            questions: stored
                .map(|(question, at)| (2 * at + 1, question.clone(), slot(at)))
                .collect(),
            companions,
            codes: pairs.collect(),
            taken: old.questions().iter().map(|question| fold(&question.code)).collect(),
            ignored: old.definition().ignored.iter().map(|header| fold(header)).collect(),
            absorbed: HashSet::default(),
        }
    }

    /// Converts the answers to the newer question `index` into answers to the stored question `at`.
    fn translate(&mut self, at: usize, index: usize, newer: &Dataset) -> Result<(), MergeError> {
        self.questions[at].2.newer = Some(index);
        if self.absorbed.contains(&index) {
            return Ok(());
        }
        let companion = self.companions[1].get(&index).copied();
        let (stored, written) = (&self.questions[at].1, &self.new.definition().questions[index]);
        let is_alike = stored.kind == written.kind
            && self.old.questions()[at].choices() == self.new.questions()[index].choices();
        if is_alike && companion.is_none() && !self.companions[0].contains_key(&at) {
            return Ok(());
        }
        self.absorbed.extend(companion);
        let (said, write_ins) =
            translation::translate(&mut self.questions[at].1, newer, index, companion)?;
        self.questions[at].2.said = Some(said);
        // A new option may come with a column of its own.
        let headers = &mut self.questions[at].1.headers;
        if headers.len() > 1 {
            let added: Vec<_> = written
                .headers
                .iter()
                .filter(|header| !headers.contains(header))
                .cloned()
                .collect();
            headers.extend(added);
        }
        let (place, question, _) = &self.questions[at];
        match (self.companions[0].get(&at), &question.write_ins) {
            (Some(&keeper), _) => self.questions[keeper].2.said = Some(write_ins),
            (None, Some(other)) if !write_ins.is_empty() => {
                let slot = Slot { said: Some(write_ins), keeps_write_ins: true, ..Slot::default() };
                self.insert(place + 1, write_ins_of(question, other), slot);
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds a newer question before the stored question `before`, unless its owner removed it.
    fn add(&mut self, before: usize, index: usize) {
        let mut question = self.new.definition().questions[index].clone();
        let is_ignored =
            question.headers.first().is_some_and(|header| self.ignored.contains(&fold(header)));
        if is_ignored || self.absorbed.contains(&index) {
            return;
        }
        // Only routing among the added questions is sure to mean the same in the stored survey.
        let is_added = |code: &String| {
            self.questions.iter().rev().take_while(|entry| entry.2.stored.is_none()).any(|entry| {
                Some(&entry.1.code) == self.codes.get(&fold(code)) && entry.1.code == *code
            })
        };
        let is_kept = |rule: &RuleDefinition| rule.question.as_ref().is_some_and(is_added);
        if !question.show_if.iter().all(is_kept) {
            (question.show_if, question.routing_inferred) = (Vec::new(), false);
        }
        question.jumps.clear();
        let own_code = fold(&question.code);
        let code =
            self.insert(2 * before, question, Slot { newer: Some(index), ..Slot::default() });
        self.codes.insert(own_code, code);
    }

    fn insert(&mut self, place: usize, mut question: QuestionDefinition, slot: Slot) -> String {
        let wish = question.code.clone();
        let mut numbered = (2..).map(|number| format!("{wish}_{number}"));
        while !self.taken.insert(fold(&question.code)) {
            question.code = numbered.next().unwrap_or_default();
        }
        let code = question.code.clone();
        self.questions.push((place, question, slot));
        code
    }

    fn into_order(mut self) -> (Vec<QuestionDefinition>, Vec<Slot>) {
        self.questions.sort_by_key(|(place, ..)| *place);
        self.questions.into_iter().map(|(_, question, slot)| (question, slot)).unzip()
    }
}
