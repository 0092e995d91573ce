//! The form for one question, with its options and its branching.

use askama::Template;
use domain::{
    Definition, JumpDefinition, Kind, Literal, OptionDefinition, Question, QuestionDefinition,
    Questionnaire,
    names::{fold, quoted},
};
use service::Error;

use super::{
    rename::{following_rename, rename},
    rules::Rule,
};
use crate::{
    fields::Fields,
    owner::{
        condition::{Subject, Test, label_of},
        survey::Survey,
    },
};

const END: &str = "end";
const SCREEN_OUT: &str = "screen_out";

/// Empty rows, to label more points in.
static SPARE_ROWS: [OptionRow; 2] =
    [const { OptionRow { value: String::new(), label: String::new(), missing: false } }; 2];

pub(super) fn name_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Single => "One choice",
        Kind::Multi => "Several choices",
        Kind::Scale => "Rating scale",
        Kind::Nps => "NPS, 0 to 10",
        Kind::Number => "Number",
        Kind::Date => "Date",
        Kind::Text => "Open answer",
        Kind::Ranking => "Ranking",
    }
}

#[derive(Template)]
#[template(path = "owner/editor/question.html")]
pub(super) struct QuestionForm {
    /// Its position, once it has been saved.
    pub(super) index: Option<usize>,
    /// All but its options, bands and branching. What has no control stays as it was stored.
    written: QuestionDefinition,
    options: Vec<OptionRow>,
    /// The edges between a number's bands, as they were typed.
    bands: String,
    show_if: Rule,
    /// Each with where it goes.
    jumps: Vec<(Rule, String)>,
    /// The questions before it, and then itself.
    subjects: Vec<Subject>,
    /// The value and the label of each place to jump to.
    destinations: Vec<(String, String)>,
}

struct OptionRow {
    /// What answers and rules know it by, so that it can be reworded. On a scale, its point.
    value: String,
    label: String,
    missing: bool,
}

impl QuestionForm {
    /// For a new question at the end.
    pub(super) fn blank(survey: Option<&Survey>) -> Self {
        let questionnaire = survey.map(|survey| &survey.questionnaire);
        let is_free = |code: &String| questionnaire.is_none_or(|all| all.find_code(code).is_none());
        let next = questionnaire.map_or(0, |all| all.questions().len()) + 1;
        let code = (next..).map(|number| format!("q{number}")).find(is_free).unwrap_or_default();
        let written =
            QuestionDefinition { code, kind: Kind::Single, ..QuestionDefinition::default() };
        Self::new(survey, None, written, Vec::new())
    }

    /// For the stored question at `index`.
    pub(super) fn of(survey: &Survey, index: usize) -> Self {
        let (all, written) = (&survey.questionnaire, &survey.definition().questions[index]);
        let question = &all.questions()[index];
        let is_listed =
            |name: &str| written.options.iter().any(|option| OptionRow::name_in(option) == name);
        let listed = question.choices.iter().filter(|choice| is_listed(&choice.label));
        let options = listed.map(|c| OptionRow {
            value: c.value.clone(),
            label: c.label.clone(),
            missing: c.missing,
        });
        let jump = |(jump, checked): (&JumpDefinition, &domain::Jump)| {
            let to = match checked.to {
                domain::Destination::Question(later) => all.questions()[later].code.clone(),
                domain::Destination::End => END.to_owned(),
                domain::Destination::ScreenOut => SCREEN_OUT.to_owned(),
            };
            (Rule::of(&jump.when, all), to)
        };
        let edges: Vec<_> = written.bands.iter().flatten().map(f64::to_string).collect();
        Self {
            bands: edges.join(", "),
            show_if: Rule::of(&written.show_if, all),
            jumps: written.jumps.iter().zip(&question.jumps).map(jump).collect(),
            ..Self::new(Some(survey), Some(index), written.clone(), options.collect())
        }
    }

    /// The form as it was sent, after what its button asked for.
    pub(super) fn read(fields: &Fields, survey: Option<&Survey>) -> service::Result<Self> {
        let stored = survey.zip(fields.get("stored"));
        let index = stored.map(|(survey, code)| survey.find(code)).transpose()?;
        let stored =
            survey.zip(index).map(|(survey, index)| survey.definition().questions[index].clone());
        let written = written_in(fields, stored.unwrap_or_default())?;
        let options = options_in(fields, written.kind);
        let mut form = Self::new(survey, index, written, options);
        if form.written.kind == Kind::Number {
            fields.raw("bands").clone_into(&mut form.bands);
        }
        let fields = &following_rename(fields);
        form.show_if = Rule::read(fields, "show", form.earlier())?;
        for prefix in fields.rows("jump", "to") {
            if let Some(to) = fields.get(&format!("{prefix}.to")) {
                form.jumps.push((Rule::read(fields, &prefix, &form.subjects)?, to.to_owned()));
            }
        }
        Ok(form)
    }

    /// `definition` with this question in its place.
    pub(super) fn apply_to(&self, mut definition: Definition) -> service::Result<Definition> {
        let jump = |(rule, to): &(Rule, String)| {
            Ok(JumpDefinition { when: rule.written()?, to: to.clone() })
        };
        let question = QuestionDefinition {
            bands: edges_in(&self.bands)?,
            show_if: self.show_if.written()?,
            jumps: self.jumps.iter().map(jump).collect::<service::Result<_>>()?,
            ..self.written.clone()
        };
        match self.index.and_then(|index| definition.questions.get_mut(index)) {
            Some(stored) => {
                let old = std::mem::replace(stored, question).code;
                rename(&mut definition, &old, &self.written.code);
            }
            None => definition.questions.push(question),
        }
        Ok(definition)
    }

    fn new(
        survey: Option<&Survey>,
        index: Option<usize>,
        written: QuestionDefinition,
        options: Vec<OptionRow>,
    ) -> Self {
        let (show_if, jumps) = Default::default();
        let written = QuestionDefinition {
            options: options.iter().map(OptionRow::written).collect(),
            show_if,
            jumps,
            ..written
        };
        let all = survey.map_or(&[][..], |survey| survey.questionnaire.questions());
        let (earlier, rest) = all.split_at(index.unwrap_or(all.len()));
        let alone = Questionnaire::try_from(Definition {
            questions: vec![written.clone()],
            ..Definition::default()
        });
        let mut subjects: Vec<_> = earlier.iter().map(subject_of).collect();
        subjects.extend(alone.iter().flat_map(Questionnaire::questions).map(subject_of));
        let ends = [(END, "The end"), (SCREEN_OUT, "Screen out")]
            .map(|(to, label)| (to.into(), label.into()));
        let later = rest.iter().skip(1).map(|question| (question.code.clone(), label_of(question)));
        let destinations = later.chain(ends).collect();
        Self {
            index,
            written,
            options,
            bands: String::new(),
            show_if: Rule::default(),
            jumps: Vec::new(),
            subjects,
            destinations,
        }
    }

    fn earlier(&self) -> &[Subject] {
        let is_own = |last: &Subject| last.code == self.written.code;
        let own = usize::from(self.subjects.last().is_some_and(is_own));
        &self.subjects[..self.subjects.len() - own]
    }
}

fn subject_of(question: &Question) -> Subject {
    let mut subject = Subject::of(question);
    subject.tests.extend([Test::Answered, Test::Unanswered]);
    subject
}

fn has_points(kind: Kind) -> bool {
    matches!(kind, Kind::Scale | Kind::Nps | Kind::Number)
}

fn has_choices(kind: Kind) -> bool {
    matches!(kind, Kind::Single | Kind::Multi | Kind::Ranking)
}

/// The simple fields over what was stored. What belongs to another kind goes.
fn written_in(
    fields: &Fields,
    mut stored: QuestionDefinition,
) -> service::Result<QuestionDefinition> {
    let kind = fields.constant("kind").unwrap_or(Kind::Single);
    if kind != stored.kind {
        (stored.background, stored.bands, stored.write_ins) = (None, None, None);
        stored.cells.clear();
    }
    let (min, max) = match (kind, fields.constant("kind.was") == Some(kind)) {
        (Kind::Scale | Kind::Number, true) => (fields.number("min")?, fields.number("max")?),
        (Kind::Scale, false) => (Some(1.0), Some(5.0)),
        _ => (None, None),
    };
    let text = |name| fields.get(name).map(str::to_owned);
    let code = text("code").unwrap_or_default();
    Ok(QuestionDefinition {
        code,
        text: text("text").unwrap_or_default().replace("\r\n", "\n"),
        group: text("group"),
        kind,
        min,
        max,
        ..stored
    })
}

/// A comma separates only before a space, so that 1,500 is not taken for two edges.
fn edges_in(typed: &str) -> service::Result<Option<Vec<f64>>> {
    let edge = |word: &str| {
        word.trim_end_matches(',').parse().map_err(|_| {
            let problem = format!("{} is no number. Write bands as 18, 30, 50.", quoted(word));
            Error::argument("bands", problem)
        })
    };
    let edges = typed.split_whitespace().map(edge).collect::<service::Result<Vec<_>>>()?;
    Ok(Some(edges).filter(|edges| !edges.is_empty()))
}

fn options_in(fields: &Fields, kind: Kind) -> Vec<OptionRow> {
    let before = fields.constant("kind.was").unwrap_or(kind);
    if before != kind && !(has_choices(before) && has_choices(kind)) {
        return Vec::new();
    }
    let mut rows: Vec<OptionRow> = Vec::new();
    for prefix in fields.rows("option", "label") {
        let text = |part| fields.get(&format!("{prefix}.{part}")).unwrap_or_default().to_owned();
        let missing = kind == Kind::Number || !text("missing").is_empty();
        let place = if fields.raw("action") == format!("{prefix}.up") {
            rows.len().saturating_sub(1)
        } else {
            rows.len()
        };
        rows.insert(place, OptionRow { value: text("value"), label: text("label"), missing });
    }
    let added = fields.raw("options").lines().map(|line| line.trim().to_owned());
    rows.extend(added.map(|label| OptionRow { value: label.clone(), label, missing: false }));
    rows.retain(|row| !row.label.is_empty());
    rows
}

impl OptionRow {
    fn written(&self) -> OptionDefinition {
        let Self { value, label, missing } = self;
        let value = (!value.is_empty() && fold(value) != fold(label)).then(|| Literal::from(value));
        let is_point = self.value.parse::<f64>().is_ok();
        match (value, missing) {
            (None, false) if !is_point => OptionDefinition::Label(label.into()),
            // A bare label on a scale would stand for the next point, whatever it says.
            (None, _) if is_point => {
                OptionDefinition::Full { value: Some(label.into()), label: None, missing: *missing }
            }
            (value, _) => {
                OptionDefinition::Full { value, label: Some(label.clone()), missing: *missing }
            }
        }
    }

    /// The label that a written option ends up with.
    fn name_in(option: &OptionDefinition) -> &str {
        match option {
            OptionDefinition::Full { label: Some(label), .. } if !label.trim().is_empty() => {
                label.trim()
            }
            OptionDefinition::Label(Literal(name))
            | OptionDefinition::Full { value: Some(Literal(name)), .. } => name.trim(),
            OptionDefinition::Full { .. } => "",
        }
    }
}
