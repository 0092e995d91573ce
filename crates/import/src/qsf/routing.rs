//! Follows the survey flow, and puts its order and its logic into the definition.

use domain::{Definition, JumpDefinition, QuestionDefinition, RuleDefinition};
use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::{Qsf, entries, logic::Conditions, text};
use crate::platform::{PlatformExport, qualtrics::QuestionAddress};

/// The columns and the definition's questions that each Qualtrics question became.
pub(super) struct ColumnMap<'a> {
    pub(super) qsf: &'a Qsf,
    pub(super) export: &'a PlatformExport,
    pub(super) holds_codes: bool,
    /// By question id.
    pub(super) columns: HashMap<&'a str, Vec<MappedColumn<'a>>>,
}

/// A column, and the question of the definition that reads it.
pub(super) struct MappedColumn<'a> {
    pub(super) address: &'a QuestionAddress,
    pub(super) column: usize,
    pub(super) question: usize,
}

/// One step of the survey flow.
struct FlowStep<'a> {
    action: FlowAction<'a>,
    /// The branches and randomisers that contain it. Null means that several branches lead to it.
    within: Vec<&'a Value>,
}

enum FlowAction<'a> {
    /// A question, its skip logic, and the index of the first step after its block.
    Ask {
        id: String,
        skips: &'a Value,
        block_end: usize,
    },
    End {
        is_screen_out: bool,
    },
}

pub(super) fn add(
    definition: &mut Definition,
    qsf: &Qsf,
    export: &PlatformExport,
    addresses: &[Option<QuestionAddress>],
    holds_codes: bool,
) {
    let mut steps = Vec::new();
    let blocks = entries(&qsf.blocks).map(|(_, block)| (text(&block["ID"]), block)).collect();
    walk(&qsf.flow, &mut Vec::new(), &blocks, &mut steps);
    let step_of: HashMap<&str, usize> =
        steps.iter().enumerate().filter_map(|(at, step)| Some((step.id()?, at))).collect();
    let column_of: HashMap<&str, usize> =
        export.headings.iter().map(|heading| heading.name.as_str()).zip(0..).collect();
    let columns_of = |question: &QuestionDefinition| {
        let columns = question.headers.iter().filter_map(|header| column_of.get(header.as_str()));
        columns
            .filter_map(|&column| Some((column, addresses[column].as_ref()?)))
            .collect::<Vec<_>>()
    };
    // Embedded data is set before the first question, so it is sorted first, where nobody can
    // appear to have left at it.
    definition.questions.sort_by_cached_key(|question| {
        let step =
            |address: &QuestionAddress| step_of.get(address.id()).copied().unwrap_or(usize::MAX);
        columns_of(question).first().map(|(_, address)| step(address))
    });
    let mut places = ColumnMap { qsf, export, holds_codes, columns: HashMap::default() };
    for (question, written) in definition.questions.iter().enumerate() {
        for (column, address) in columns_of(written) {
            places.columns.entry(address.id()).or_default().push(MappedColumn {
                address,
                column,
                question,
            });
        }
    }
    let router = LogicBuilder { places: &places, steps: &steps, step_of: &step_of };
    let mut last = None;
    for (at, step) in steps.iter().enumerate() {
        last = router.apply(at, &mut definition.questions, last).or(last);
        if matches!(step.action, FlowAction::End { .. }) && step.within.is_empty() {
            break;
        }
    }
}

/// Lists the steps of a flow. A block that several branches show is listed where it first occurs.
fn walk<'a>(
    flow: &'a Value,
    within: &mut Vec<&'a Value>,
    blocks: &HashMap<String, &'a Value>,
    steps: &mut Vec<FlowStep<'a>>,
) {
    for (_, element) in entries(&flow["Flow"]) {
        match element["Type"].as_str().unwrap_or_default() {
            "Block" | "Standard" | "Default" => {
                if let Some(block) = blocks.get(&text(&element["ID"])) {
                    add_block(block, within, steps);
                }
            }
            "EndSurvey" => {
                let options = &element["Options"];
                let is_screen_out = options["ResponseFlag"] == "Screened"
                    || options["ResponseFlag"] == "QuotaMet"
                    || options["IgnoreResponse"] == "Yes";
                steps.push(FlowStep {
                    action: FlowAction::End { is_screen_out },
                    within: within.clone(),
                });
            }
            kind => {
                let shows_all =
                    text(&element["SubSet"]) == entries(&element["Flow"]).count().to_string();
                let depth = within.len();
                within.extend(
                    (kind == "Branch" || kind == "BlockRandomizer" && !shows_all)
                        .then_some(element),
                );
                walk(element, within, blocks, steps);
                within.truncate(depth);
            }
        }
    }
}

/// Adds a step for each question of a block. If the block is already listed, its steps are instead
/// marked as reached through several branches.
fn add_block<'a>(block: &'a Value, within: &[&'a Value], steps: &mut Vec<FlowStep<'a>>) {
    let items = entries(&block["BlockElements"]).map(|(_, item)| item);
    let asked: Vec<_> = items.filter(|item| item["Type"] == "Question").collect();
    let ids: HashSet<String> = asked.iter().map(|item| text(&item["QuestionID"])).collect();
    let mut is_repeat = false;
    for earlier in steps.iter_mut().filter(|step| step.id().is_some_and(|id| ids.contains(id))) {
        earlier.within = vec![&Value::Null];
        is_repeat = true;
    }
    if is_repeat {
        return;
    }
    let block_end = steps.len() + asked.len();
    for item in asked {
        let id = text(&item["QuestionID"]);
        let action = FlowAction::Ask { id, skips: &item["SkipLogic"], block_end };
        steps.push(FlowStep { action, within: within.to_vec() });
    }
}

impl FlowStep<'_> {
    fn id(&self) -> Option<&str> {
        if let FlowAction::Ask { id, .. } = &self.action { Some(id) } else { None }
    }
}

struct LogicBuilder<'a> {
    places: &'a ColumnMap<'a>,
    steps: &'a [FlowStep<'a>],
    step_of: &'a HashMap<&'a str, usize>,
}

impl LogicBuilder<'_> {
    /// The questions of the definition that a step asks, in order.
    fn asked_at(&self, step: &FlowStep<'_>) -> Vec<usize> {
        let places = step.id().and_then(|id| self.places.columns.get(id));
        let mut asked: Vec<usize> =
            places.into_iter().flatten().map(|place| place.question).collect();
        asked.dedup();
        asked
    }

    /// Adds one step's logic, given the `last` question before it. Returns its own last question.
    fn apply(
        &self,
        at: usize,
        questions: &mut [QuestionDefinition],
        last: Option<usize>,
    ) -> Option<usize> {
        let step = &self.steps[at];
        let asked = self.asked_at(step);
        let visible = asked.first().copied().or(last.map(|last| last + 1))?;
        let conditions = Conditions { places: self.places, questions, visible };
        let display =
            step.id().and_then(|id| self.places.qsf.questions.get(id)?.get("DisplayLogic"));
        let branches = step.within.iter().map(|element| match element["Type"].as_str() {
            Some("Branch") => conditions.logic(&element["BranchLogic"]),
            Some(_) => Err("a randomiser".to_owned()),
            None => Err("a block that several branches show".to_owned()),
        });
        let (known, unknown): (Vec<_>, Vec<_>) =
            branches.chain(display.map(|logic| conditions.logic(logic))).partition(Result::is_ok);
        let rules: Vec<RuleDefinition> = known.into_iter().flatten().flatten().collect();
        let unknown = unknown.into_iter().find_map(Result::err);
        for &index in &asked {
            let question = &mut questions[index];
            question.show_if.extend(rules.iter().cloned());
            question.unknown_logic = question.unknown_logic.take().or(unknown.clone());
        }
        match &step.action {
            FlowAction::End { is_screen_out } if !step.within.is_empty() => {
                // An exit in the first half of the survey is a screen-out, even if it is not
                // flagged as one.
                let to = if *is_screen_out || visible * 2 <= questions.len() {
                    "screen_out"
                } else {
                    "end"
                };
                jump(questions, visible - 1, unknown.map_or(Ok(rules), Err), JumpTarget::Out(to));
            }
            FlowAction::Ask { skips, block_end, .. } => {
                entries(skips).for_each(|(_, skip)| self.skip(skip, *block_end, &asked, questions));
            }
            FlowAction::End { .. } => {}
        }
        asked.last().copied()
    }

    fn skip(
        &self,
        skip: &Value,
        block_end: usize,
        asked: &[usize],
        questions: &mut [QuestionDefinition],
    ) {
        let Some(&from) = asked.last() else { return };
        let step = match skip["SkipToDestination"].as_str() {
            Some("ENDOFBLOCK") => Some(block_end),
            destination => destination.and_then(|id| self.step_of.get(id).copied()),
        };
        let later = step.and_then(|step| self.steps.get(step..)).unwrap_or_default();
        let landing = later
            .iter()
            .find_map(|step| self.asked_at(step).first().copied())
            .filter(|&index| index > from);
        let conditions = Conditions { places: self.places, questions, visible: from + 1 };
        let when = if skip["Condition"] == "Displayed" {
            Ok(Vec::new())
        } else {
            conditions.condition(skip).map(|rule| vec![rule])
        };
        jump(questions, from, when, landing.map_or(JumpTarget::Out("end"), JumpTarget::Question));
    }
}

enum JumpTarget {
    Question(usize),
    Out(&'static str),
}

/// Adds a jump after the question `from`. If its condition cannot be evaluated, the questions that
/// it skips are marked as having unknown logic instead.
fn jump(
    questions: &mut [QuestionDefinition],
    from: usize,
    when: super::logic::RulesOrUnknown,
    target: JumpTarget,
) {
    let (to, landing) = match target {
        JumpTarget::Question(index) => (questions[index].code.clone(), index),
        JumpTarget::Out(to) => (to.to_owned(), questions.len()),
    };
    match when {
        Ok(when) => {
            // Only those who saw a question take its jump. So a jump that ends a branch is put on
            // the last question that everyone in the branch sees.
            let is_seen = |&index: &usize| {
                questions[index].show_if.iter().all(|rule| when.contains(rule))
                    || mentions(&when, &questions[index].code)
            };
            let from = (0..=from).rev().find(is_seen).unwrap_or(from);
            questions[from].jumps.push(JumpDefinition { when, to });
        }
        Err(logic) => {
            for question in &mut questions[from + 1..landing] {
                question.unknown_logic.get_or_insert_with(|| logic.clone());
            }
        }
    }
}

/// Whether any of the rules tests the question with this code.
fn mentions(rules: &[RuleDefinition], code: &str) -> bool {
    rules.iter().any(|rule| {
        rule.question.as_deref() == Some(code)
            || rule.not.iter().chain(rule.any.iter().flatten()).any(|inner| mentions(inner, code))
    })
}
