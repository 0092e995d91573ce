//! The questionnaire that fits the masked table.

use std::collections::BTreeMap;

use domain::{
    Choice, Condition, Destination, Field, Kind, Literal, OptionDefinition, QuestionDefinition,
    Questionnaire, RuleDefinition,
};

use super::{background::Background, dependence::Dependence};
use crate::{Error, Result, engine::Snapshot};

const POOLED_VALUE: &str = "_pooled";
const POOLED_LABEL: &str = "(pooled)";

pub(super) fn questionnaire(
    snapshot: &Snapshot,
    background: &BTreeMap<usize, Background>,
    dependence: &Dependence,
) -> Result<Questionnaire> {
    let (raw, mut definition) =
        (snapshot.questionnaire(), snapshot.questionnaire().definition().clone());
    (definition.anonymous, definition.min_group) =
        (Some(true), u32::try_from(snapshot.min_group).ok());
    let unless_pooled = |gate: usize| {
        let (question, any_of) =
            (Some(raw.questions()[gate].code.clone()), Some(vec![POOLED_VALUE.into()]));
        RuleDefinition {
            not: Some(vec![RuleDefinition { question, any_of, ..RuleDefinition::default() }]),
            ..RuleDefinition::default()
        }
    };
    for ((index, written), question) in
        definition.questions.iter_mut().enumerate().zip(raw.questions())
    {
        for (written, jump) in written.jumps.iter_mut().zip(&question.jumps) {
            on_bands(&mut written.when, snapshot, background)?;
            written.when.extend(
                dependence
                    .background_among(&dependence.behind([&jump.when].into_iter()))
                    .map(unless_pooled),
            );
        }
        let mut destinations = question.jumps.iter().map(|jump| jump.to);
        written.jumps.retain(|_| {
            destinations.next() != Some(Destination::ScreenOut)
                || !dependence.screens_by_background(index)
        });
        on_bands(&mut written.show_if, snapshot, background)?;
        written.show_if.extend(dependence.gates_of(index).map(unless_pooled));
        if let Some(masked) = background.get(&index) {
            as_choices(written, &masked.choices);
        }
    }
    Questionnaire::try_from(definition).map_err(Error::cannot_compute)
}

fn as_choices(written: &mut QuestionDefinition, choices: &[Choice]) {
    if matches!(written.kind, Kind::Number | Kind::Date) {
        (written.kind, written.min, written.max, written.bands) = (Kind::Single, None, None, None);
    }
    let option = |value: &str, label: &str, missing| OptionDefinition::Full {
        value: Some(value.into()),
        label: Some(label.to_owned()),
        missing,
    };
    let options = choices.iter().map(|choice| option(&choice.value, &choice.label, choice.missing));
    written.options = options.chain([option(POOLED_VALUE, POOLED_LABEL, true)]).collect();
}

/// Restates each condition on a masked number as one on its bands.
fn on_bands(
    rules: &mut [RuleDefinition],
    snapshot: &Snapshot,
    background: &BTreeMap<usize, Background>,
) -> Result<()> {
    for rule in rules {
        for inner in rule.any.iter_mut().flatten().chain(&mut rule.not) {
            on_bands(inner, snapshot, background)?;
        }
        let Some(index) =
            rule.question.as_ref().and_then(|code| snapshot.questionnaire().find_code(code))
        else {
            continue;
        };
        let question = &snapshot.questionnaire().questions()[index];
        let (Kind::Number, Some(masked), None) =
            (question.kind, background.get(&index), rule.answered)
        else {
            continue;
        };
        let RuleDefinition { any_of, none_of, min, max, .. } = std::mem::take(rule);
        let condition = Condition { question: question.code.clone(), any_of, none_of, min, max };
        let passing = condition
            .bind(question)
            .map_err(Error::cannot_compute)?
            .rows(&*snapshot.column(Field::Answer(index))?);
        match masked.values_among(&passing).map(Literal::from).collect::<Vec<_>>() {
            bands if bands.is_empty() => rule.any = Some(Vec::new()),
            bands => (rule.question, rule.any_of) = (Some(condition.question), Some(bands)),
        }
    }
    Ok(())
}
