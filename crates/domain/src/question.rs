//! A question that has been checked, with its choices spelt out.

use std::collections::{BTreeSet, HashMap};

use crate::{
    DefinitionError, Jump, Kind, OptionDefinition, QuestionDefinition, Rule, limits,
    names::{fold, nearest, quoted},
};

/// A question of a [`Questionnaire`](crate::Questionnaire).
#[derive(Clone, Debug)]
pub struct Question {
    /// A short name, unique in the survey.
    pub code: String,
    /// The question as it was asked.
    pub text: String,
    /// What sort of answer it takes.
    pub kind: Kind,
    /// The grid that it is a row of.
    pub group: Option<String>,
    /// The headers of its columns in the imported file.
    pub headers: Vec<String>,
    /// Every option. On a scale these are its points in ascending order, then any "don't know".
    pub choices: Vec<Choice>,
    /// The lowest point of a scale, or the least valid number.
    pub min: Option<f64>,
    /// The highest point of a scale, or the greatest valid number.
    pub max: Option<f64>,
    /// Who is asked; everyone who gets this far when there is none.
    pub show_if: Option<Rule>,
    /// Where people go next.
    pub jumps: Vec<Jump>,
    /// Whether `show_if` and `jumps` were inferred from the answers.
    pub routing_inferred: bool,
    /// Logic that decided who was asked but cannot be replayed.
    pub unknown_logic: Option<String>,
    /// Whether it describes people, as choices, numbers and dates do unless marked otherwise.
    /// Ratings and comments give their opinion.
    pub is_background: bool,
    /// The owner's edges between the bands of a number.
    pub bands: Option<Vec<f64>>,
    /// Folded labels and values. A label wins over another choice's value.
    choice_names: HashMap<String, usize>,
}

/// One option of a question.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// The option's identity, which outlives a change of wording or order.
    pub value: String,
    /// The wording.
    pub label: String,
    /// What a point of a scale counts as.
    pub score: Option<f64>,
    /// Whether it stays out of bases, shares and means.
    pub missing: bool,
    /// When it was added to a live survey. Those who began earlier never saw it.
    pub added_at: Option<jiff::Timestamp>,
}

impl Question {
    /// Checks all but the routing, which needs the other questions.
    pub(crate) fn without_routing(written: &QuestionDefinition) -> Result<Self, DefinitionError> {
        let code = written.code.trim();
        if code.is_empty() {
            return Err(DefinitionError::new("code", "a question needs a code"));
        }
        check_range(written)?;
        check_bands(written)?;
        let mut choices = choices_of(written)?;
        for choice in &mut choices {
            choice.added_at = written.options_added_at.get(&choice.value).copied();
        }
        let scores = || choices.iter().filter_map(|choice| choice.score);
        let text = written.text.trim();
        Ok(Self {
            code: code.to_owned(),
            text: if text.is_empty() { code } else { text }.to_owned(),
            kind: written.kind,
            group: written.group.clone(),
            headers: written.headers.clone(),
            min: scores().next().or(written.min),
            max: scores().next_back().or(written.max),
            show_if: None,
            jumps: Vec::new(),
            routing_inferred: written.routing_inferred,
            unknown_logic: written.unknown_logic.clone(),
            is_background: is_background(written)?,
            bands: written.bands.clone(),
            choice_names: index_names(&choices)?,
            choices,
        })
    }

    /// The index of the choice with this label or value, whatever its letter case and spacing.
    pub fn find_choice(&self, name: &str) -> Option<usize> {
        let find = |name: &str| self.choice_names.get(name).copied();
        find(name)
            .or_else(|| find(&fold(name)))
            .or_else(|| find(&name.trim().parse::<f64>().ok()?.to_string()))
    }

    /// Like [`Question::find_choice`], for a caller who may pass back a label that was shortened.
    pub fn find_named_choice(&self, name: &str) -> Option<usize> {
        self.find_choice(name).or_else(|| {
            let start = fold(name.trim_end().strip_suffix('…')?);
            let mut starting = (0..self.choices.len())
                .filter(|&choice| fold(&self.choices[choice].label).starts_with(&start));
            starting.next().filter(|_| starting.next().is_none())
        })
    }

    /// The index of the choice with this value, whatever any label says.
    pub fn find_value(&self, value: &str) -> Option<usize> {
        let values = || self.choices.iter().map(|choice| choice.value.as_str());
        let folded = || values().position(|own| fold(own) == fold(value));
        values().position(|own| own == value).or_else(folded)
    }

    /// The labels to suggest to someone who typed `name`.
    pub fn nearest_labels(&self, name: &str) -> Vec<String> {
        let labels = self.choices.iter().map(|choice| choice.label.as_str());
        nearest(name, labels, 6).into_iter().map(str::to_owned).collect()
    }

    /// Each moment at which options were added to it while the survey was live, earliest first.
    pub fn option_additions(&self) -> Vec<jiff::Timestamp> {
        let moments: BTreeSet<_> = self.choices.iter().filter_map(|c| c.added_at).collect();
        moments.into_iter().collect()
    }

    /// An estimate of its memory, with its definition and the indexes of its names.
    pub(crate) fn heap_bytes(&self) -> usize {
        const QUESTION_BYTES: usize = 1_024;
        const CHOICE_BYTES: usize = 256;
        /// Wording is held as written, trimmed, folded, and as a value.
        const COPIES: usize = 4;
        let choice = |choice: &Choice| CHOICE_BYTES + COPIES * choice.label.len();
        QUESTION_BYTES + COPIES * self.text.len() + self.choices.iter().map(choice).sum::<usize>()
    }

    /// Whether this is a scale or an NPS question.
    pub fn is_rating(&self) -> bool {
        matches!(self.kind, Kind::Scale | Kind::Nps)
    }
}

fn is_background(written: &QuestionDefinition) -> Result<bool, DefinitionError> {
    match (written.kind, written.background) {
        (Kind::Nps | Kind::Text, Some(true)) => Err(DefinitionError::new(
            "background",
            format!("a question of kind {} cannot be background", written.kind),
        )),
        (Kind::Scale | Kind::Nps | Kind::Text, marked) => Ok(marked.unwrap_or(false)),
        (_, marked) => Ok(marked.unwrap_or(true)),
    }
}

fn check_range(written: &QuestionDefinition) -> Result<(), DefinitionError> {
    let is_huge = |bound: Option<f64>| bound.is_some_and(|x| !is_moderate(x));
    let problem = match (written.kind, written.min, written.max) {
        (_, None, None) => return Ok(()),
        (_, min, max) if is_huge(min) || is_huge(max) => "min or max is too large",
        (_, Some(min), Some(max)) if min > max => "min is above max",
        (Kind::Scale | Kind::Number, ..) | (Kind::Nps, Some(0.0) | None, Some(10.0) | None) => {
            return Ok(());
        }
        (Kind::Nps, ..) => "an nps question runs from 0 to 10; use kind scale for another range",
        _ => "only a scale or a number has min and max",
    };
    Err(DefinitionError::new("min", problem))
}

fn check_bands(written: &QuestionDefinition) -> Result<(), DefinitionError> {
    let Some(edges) = &written.bands else { return Ok(()) };
    let problem = if written.kind != Kind::Number {
        "only a number has bands".to_owned()
    } else if !(1..=limits::BAND_EDGES).contains(&edges.len()) {
        format!("give 1 to {} edges", limits::BAND_EDGES)
    } else if !edges.is_sorted_by(|a, b| a < b) || !edges.iter().all(|&edge| is_moderate(edge)) {
        "the edges must ascend, as in [18, 30, 50]".to_owned()
    } else {
        return Ok(());
    };
    Err(DefinitionError::new("bands", problem))
}

fn is_moderate(number: f64) -> bool {
    number.abs() <= limits::MAGNITUDE
}

fn choices_of(written: &QuestionDefinition) -> Result<Vec<Choice>, DefinitionError> {
    let refuse = |problem: String| Err(DefinitionError::new("options", problem));
    let (kind, count) = (written.kind, written.options.len());
    let most = match kind {
        Kind::Single => limits::SINGLE_OPTIONS,
        Kind::Date | Kind::Text => 0,
        _ => limits::MULTI_OPTIONS,
    };
    if count > most {
        return refuse(format!("a question of kind {kind} takes at most {most}, not {count}"));
    }
    let listed = written.options.iter().enumerate().map(|(index, option)| {
        listed_choice(option)
            .map_err(|problem| DefinitionError::new(format!("options[{index}]"), problem))
    });
    let listed = listed.collect::<Result<Vec<_>, _>>()?;
    match kind {
        Kind::Scale => scale_points(listed, written.min, written.max),
        Kind::Nps => scale_points(listed, Some(0.0), Some(10.0)),
        Kind::Number if listed.iter().any(|option| !option.choice.missing) => {
            refuse("a number takes only options with \"missing\": true".to_owned())
        }
        Kind::Single | Kind::Multi | Kind::Ranking if count == 0 => {
            refuse(format!("a question of kind {kind} needs options"))
        }
        _ => Ok(listed.into_iter().map(|option| option.choice).collect()),
    }
}

struct ListedChoice {
    choice: Choice,
    has_value: bool,
}

fn listed_choice(option: &OptionDefinition) -> Result<ListedChoice, &'static str> {
    let (value, label, missing) = match option {
        OptionDefinition::Label(label) => (None, Some(label.0.trim()), false),
        OptionDefinition::Full { value, label, missing } => {
            (value.as_ref().map(|value| value.0.trim()), label.as_deref().map(str::trim), *missing)
        }
    };
    let (value, label) = (value.filter(|v| !v.is_empty()), label.filter(|l| !l.is_empty()));
    let label = label.or(value).ok_or("an option needs a label or a value")?;
    let choice = Choice {
        value: value.unwrap_or(label).to_owned(),
        label: label.to_owned(),
        score: None,
        missing,
        added_at: None,
    };
    Ok(ListedChoice { choice, has_value: value.is_some() })
}

/// Scores the listed options, and adds the whole numbers from `min` to `max` that they leave out.
fn scale_points(
    listed: Vec<ListedChoice>,
    min: Option<f64>,
    max: Option<f64>,
) -> Result<Vec<Choice>, DefinitionError> {
    let refuse = |problem: String| Err(DefinitionError::new("options", problem));
    let number = |choice: &Choice| choice.value.parse().ok().filter(|&x| is_moderate(x));
    let (missing, listed): (Vec<_>, Vec<_>) = listed.into_iter().partition(|o| o.choice.missing);
    let is_numbered = listed.iter().all(|option| number(&option.choice).is_some());
    let mut points = Vec::new();
    for (place, ListedChoice { choice, has_value }) in listed.into_iter().enumerate() {
        let score = match number(&choice) {
            Some(score) if has_value || is_numbered => score,
            None if has_value => return refuse(format!("{} is no number", quoted(&choice.value))),
            _ => min.unwrap_or(1.0) + place as f64,
        };
        if min.is_some_and(|min| score < min) || max.is_some_and(|max| score > max) {
            let label = quoted(&choice.label);
            return refuse(format!("{label} is off the scale; should it have \"missing\": true?"));
        }
        points.push(Choice { value: score.to_string(), score: Some(score), ..choice });
    }
    if let (Some(min), Some(max)) = (min, max) {
        let steps = (0..=limits::SCALE_POINTS).map(|step| min + step as f64);
        let listed_points = points.len();
        for score in steps.take_while(|&score| score <= max) {
            // Far from zero, a step of one can round to the point before.
            let is_listed = (points[..listed_points].iter().chain(points.last()))
                .any(|point| point.score == Some(score))
                || missing.iter().any(|option| number(&option.choice) == Some(score));
            if !is_listed {
                let label = score.to_string();
                points.push(Choice {
                    value: label.clone(),
                    label,
                    score: Some(score),
                    missing: false,
                    added_at: None,
                });
            }
        }
    }
    if !(2..=limits::SCALE_POINTS).contains(&points.len()) {
        let most = limits::SCALE_POINTS;
        return refuse(format!(
            "a scale needs 2 to {most} points, from min and max or its options"
        ));
    }
    points.sort_by(|a, b| a.score.unwrap_or(0.0).total_cmp(&b.score.unwrap_or(0.0)));
    points.extend(missing.into_iter().map(|option| option.choice));
    Ok(points)
}

fn index_names(choices: &[Choice]) -> Result<HashMap<String, usize>, DefinitionError> {
    let index_by = |name_of: fn(&Choice) -> &str| {
        let mut names = HashMap::new();
        for (index, choice) in choices.iter().enumerate() {
            if names.insert(fold(name_of(choice)), index).is_some() {
                let problem = format!("{} is listed twice", quoted(name_of(choice)));
                return Err(DefinitionError::new("options", problem));
            }
        }
        Ok(names)
    };
    let mut names = index_by(|choice| &choice.value)?;
    names.extend(index_by(|choice| &choice.label)?);
    Ok(names)
}
