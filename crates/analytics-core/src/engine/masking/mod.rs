//! Masks the background of an anonymous survey, once, so that no combination of answers ties a
//! response to fewer than K people.

mod background;
mod blocks;
mod coverage;
mod dependence;
mod order;
mod rewrite;

use std::collections::BTreeMap;

use domain::{Column, Dataset, Field, Masking, Progress, Responses, RowSet};

use self::{background::Background, dependence::Dependence};
use super::{Snapshot, snapshot::misfit};
use crate::{Error, Result};

impl Snapshot {
    /// The masked table of an anonymous survey, which takes the place of its responses.
    ///
    /// People are split on one background question after another, in the owner's order of
    /// importance. Groups under K are pooled, which leaves blocks of at least K people with the same
    /// masked background. Numbers and dates become their bands and periods, weights become their
    /// block's mean, and a question routed on a pooled answer is blanked. Times, ids and the order
    /// of arrival are dropped.
    ///
    /// # Errors
    ///
    /// When a column cannot be loaded or awaits a setting, as masking cannot be undone.
    pub fn mask(&self) -> Result<Dataset> {
        if self.outline().masking.is_some() {
            return Err(Error::cannot_compute("This survey has been masked already"));
        }
        let dependence = Dependence::of(self.questionnaire());
        let kept: Vec<usize> = self.not_screened_by_background(&dependence)?.iter().collect();
        let in_order = dependence.by_importance(self.questionnaire());
        let mut background = in_order
            .iter()
            .map(|&index| Background::of(self, index))
            .collect::<Result<Vec<_>>>()?;
        let blocks = blocks::split(kept, &mut background, self.min_group);
        let background: BTreeMap<usize, Background> =
            in_order.into_iter().zip(background).collect();
        let weights = self.block_means(&blocks)?;

        let mut answers = Vec::new();
        for index in 0..self.questions().count() {
            let gates = dependence.gates_of(index).map(|gate| &background[&gate].pooled);
            let blanked = RowSet::union(self.rows(), gates);
            answers.push(match background.get(&index) {
                Some(question) => question.masked(&blanked),
                None => without(&*self.load(Field::Answer(index))?, &blanked),
            });
        }
        let exits = self.has(Field::Exit).then(|| self.load(Field::Exit)).transpose()?;
        let rows = order::canonical(blocks, answers.iter().chain(exits.as_deref()));
        let mut notes = self.outline().notes.clone();
        if background.values().any(|question| !question.pooled.is_empty()) {
            notes.push("This survey is anonymous: rare background answers are pooled, so a group may cover only part of its members.".to_owned());
        }
        if let screened @ 1.. = self.rows() - rows.len() {
            notes.push(format!(
                "This anonymous survey leaves out those who were screened out: {screened}."
            ));
        }
        let responses = Responses {
            answers: answers.iter().map(|column| column.take(&rows)).collect(),
            weights: weights.as_ref().map(|weights| rows.iter().map(|&row| weights[row]).collect()),
            progress: exits.map(|exits| progress_of(exits.take(&rows))).transpose()?,
            notes,
            ..Responses::default()
        };
        let coverage = |(index, question): (&usize, &Background)| {
            (*index, question.coverage(&rows, weights.as_deref()))
        };
        let masking = Masking { questions: background.iter().map(coverage).collect() };
        let questionnaire = rewrite::questionnaire(self, &background, &dependence)?;
        Ok(Dataset::new(questionnaire, responses).map_err(Error::cannot_compute)?.masked(masking))
    }

    /// Whether this is an anonymous survey whose results have not opened yet.
    pub fn needs_masking(&self) -> bool {
        let is_anonymous = self.questionnaire().definition().anonymous == Some(true);
        is_anonymous && self.outline().masking.is_none() && self.min_group > 1
    }

    /// Were the few who are screened out kept, they would pull everybody else into their pool, and
    /// every later question would be blanked.
    fn not_screened_by_background(&self, dependence: &Dependence) -> Result<RowSet> {
        let routes = self.routes()?;
        let screened = routes
            .screen_outs()
            .iter()
            .filter(|(after, _)| dependence.screens_by_background(*after));
        let screened = RowSet::union(self.rows(), screened.map(|(_, rows)| rows));
        Ok(!&(screened - &self.gone_by(usize::MAX)?))
    }

    fn block_means(&self, blocks: &[Vec<usize>]) -> Result<Option<Vec<f64>>> {
        self.ensure_settled(Field::Weight)?;
        if !self.has(Field::Weight) {
            return Ok(None);
        }
        let Column::Numbers(raw) = &*self.load(Field::Weight)? else {
            return Err(misfit(Field::Weight));
        };
        let mut means = vec![1.0; self.rows()];
        for block in blocks {
            // In a fixed order, so that not even the last bit depends on who has which weight.
            let mut weights: Vec<f64> = block.iter().map(|&row| raw.values[row]).collect();
            weights.sort_by(f64::total_cmp);
            let mean = weights.iter().sum::<f64>() / block.len() as f64;
            block.iter().for_each(|&row| means[row] = mean);
        }
        Ok(Some(means))
    }
}

/// `column` with no answer from the members of `blanked`.
fn without(column: &Column, blanked: &RowSet) -> Column {
    let source = |row| if blanked.contains(row) { usize::MAX } else { row };
    column.take(&(0..column.rows()).map(source).collect::<Vec<_>>())
}

/// The data set moves an exit at a blanked question on to the next one that was asked.
fn progress_of(exits: Column) -> Result<Progress> {
    let Column::Coded(exits) = exits else { return Err(misfit(Field::Exit)) };
    Ok(Progress { unfinished: exits.rows_in(1..=usize::MAX), last_seen: Some(exits) })
}
