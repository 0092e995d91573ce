//! Keeps rules and settings pointing at a question whose code changes.

use domain::{Definition, RuleDefinition, names::fold};

use crate::fields::Fields;

/// Replaces the code `old` wherever `definition` refers to it.
pub(super) fn rename(definition: &mut Definition, old: &str, new: &str) {
    let old = fold(old);
    let follow = |code: &mut String| {
        if fold(code) == old {
            new.clone_into(code);
        }
    };
    definition.background_order.iter_mut().for_each(follow);
    for question in &mut definition.questions {
        rename_in(&mut question.show_if, &follow);
        for jump in &mut question.jumps {
            follow(&mut jump.to);
            rename_in(&mut jump.when, &follow);
        }
    }
}

fn rename_in(rules: &mut [RuleDefinition], follow: &impl Fn(&mut String)) {
    for rule in rules {
        rule.question.iter_mut().for_each(follow);
        rule.any
            .iter_mut()
            .flatten()
            .chain(&mut rule.not)
            .for_each(|inner| rename_in(inner, follow));
    }
}

/// The fields of a question's form, with its own jumps updated to the code that was just typed.
pub(super) fn following_rename(fields: &Fields) -> Fields {
    let (old, new) = (fields.raw("code.was"), fields.raw("code").trim());
    let mut followed = Fields::default();
    for (name, value) in fields.pairs() {
        let is_reference =
            name.starts_with("jump.") && (name.ends_with(".question") || name.ends_with(".was"));
        let is_stale = is_reference && value == old && !old.is_empty();
        followed.push(name.to_owned(), if is_stale { new } else { value }.to_owned());
    }
    followed
}
