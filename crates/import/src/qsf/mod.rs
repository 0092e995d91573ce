//! A Qualtrics `.qsf`: the texts, options and logic that an export's own headers lack.

mod logic;
mod routing;

use domain::{Definition, DefinitionError};
use foldhash::HashMap;
use serde_json::Value;

use crate::{
    Format, ImportError, infer,
    platform::{
        ColumnRole, EntryMode, Heading, PlatformExport, Title, ValueLabel,
        qualtrics::{self, QuestionAddress},
        with_part,
    },
    spelling::{numbers, tidy},
};

/// How many values of each column are checked for being numeric codes.
const SAMPLE_VALUES: usize = 20;

/// A parsed `.qsf`. It is kept as untyped JSON, because Qualtrics writes the same field as a string
/// or a number, and the same collection as a list or a map.
pub(crate) struct Qsf {
    title: String,
    /// The questions by id. Each column of a side-by-side question is listed as a question too.
    questions: HashMap<String, Value>,
    blocks: Value,
    flow: Value,
}

impl Qsf {
    pub(crate) fn parse(json: &str) -> Result<Self, ImportError> {
        let mut file: Value =
            serde_json::from_str(json).map_err(|error| invalid_qsf(error.to_string()))?;
        let title = tidy(&text(&file["SurveyEntry"]["SurveyName"]));
        let mut qsf =
            Self { title, questions: HashMap::default(), blocks: Value::Null, flow: Value::Null };
        let elements = file.get_mut("SurveyElements").and_then(Value::as_array_mut);
        for element in elements.into_iter().flatten() {
            let payload = element.get_mut("Payload").map(Value::take).unwrap_or_default();
            match element["Element"].as_str() {
                Some("BL") => qsf.blocks = payload,
                Some("FL") => qsf.flow = payload,
                Some("SQ") => qsf.add(payload),
                _ => {}
            }
        }
        Ok(qsf)
    }

    fn add(&mut self, question: Value) {
        let id = text(&question["QuestionID"]);
        for (number, side) in entries(&question["AdditionalQuestions"]) {
            let mut side = side.clone();
            if let Some(fields) = side.as_object_mut() {
                let stem = format!(
                    "{} - {}",
                    text(&question["QuestionText"]),
                    fields.get("QuestionText").map(text).unwrap_or_default()
                );
                fields.insert("QuestionText".into(), stem.into());
            }
            self.questions.insert(format!("{id}#{number}"), side);
        }
        self.questions.insert(id, question);
    }

    /// Describes the export's columns as the `.qsf` does, infers the rest, and adds the logic.
    pub(crate) fn definition(
        &self,
        export: &mut PlatformExport,
        notes: &mut Vec<String>,
    ) -> Result<Definition, ImportError> {
        let addresses = self.addresses(export);
        if export.table.format != Format::Qualtrics || addresses.iter().all(Option::is_none) {
            return Err(invalid_qsf("none of its questions has a column in the file; is that a Qualtrics export of the same survey?".into()));
        }
        let holds_codes = holds_codes(export, &addresses);
        let mut ignored = Vec::new();
        for (heading, address) in export.headings.iter_mut().zip(&addresses) {
            if let Some((address, question)) = address
                .as_ref()
                .and_then(|address| Some((address, self.questions.get(&address.question)?)))
            {
                QsfColumn { question, address, holds_codes }.apply(heading);
                ignored
                    .extend((heading.role == ColumnRole::Metadata).then(|| heading.name.clone()));
            }
        }
        let mut definition =
            Definition { title: self.title.clone(), ignored, ..infer::definition(export, notes)? };
        routing::add(&mut definition, self, export, &addresses, holds_codes);
        Ok(definition)
    }

    /// For each answer column, the question and choice in this `.qsf` that it comes from.
    fn addresses(&self, export: &PlatformExport) -> Vec<Option<QuestionAddress>> {
        let by_tag: HashMap<String, &String> = self
            .questions
            .iter()
            .map(|(id, question)| (text(&question["DataExportTag"]), id))
            .collect();
        let address = |(column, heading): (usize, &Heading)| {
            let address = qualtrics::address(&export.table, column)
                .filter(|_| heading.role == ColumnRole::Answer)?;
            if self.questions.contains_key(&address.question) {
                Some(address)
            } else {
                resolve_tag(address, &by_tag)
            }
        };
        export.headings.iter().enumerate().map(address).collect()
    }
}

/// Replaces the export tag in an address from the legacy layout with its question's id. A tag may
/// itself end in a number, so the longest one that exists is taken.
fn resolve_tag(
    mut address: QuestionAddress,
    by_tag: &HashMap<String, &String>,
) -> Option<QuestionAddress> {
    let (count, id) = (0..=address.parts.len()).rev().find_map(|count| {
        let tag = [std::slice::from_ref(&address.question), &address.parts[..count]].concat();
        Some((count, by_tag.get(&tag.join("_"))?.to_string()))
    })?;
    address.question = id;
    address.parts.drain(..count);
    Some(address)
}

fn invalid_qsf(problem: String) -> ImportError {
    DefinitionError { place: "the .qsf".into(), problem }.into()
}

/// Whether the export was made with numeric values rather than choice texts.
fn holds_codes(export: &PlatformExport, addresses: &[Option<QuestionAddress>]) -> bool {
    let is_picked = |(_, address): &(usize, &Option<QuestionAddress>)| {
        address.as_ref().is_some_and(|address| !address.is_text)
    };
    let is_code = |cell: &str| cell.split(',').all(|code| numbers::parse(code).is_some());
    let picked = addresses.iter().enumerate().filter(is_picked).map(|(column, _)| column);
    let (codes, words): (Vec<usize>, Vec<usize>) = picked
        .filter(|&column| export.answers(column).next().is_some())
        .partition(|&column| export.answers(column).take(SAMPLE_VALUES).all(is_code));
    let has_worded_status = export
        .column_for(ColumnRole::Completed)
        .is_some_and(|column| export.answers(column).any(|cell| !is_code(cell)));
    !has_worded_status && codes.len() >= words.len()
}

/// A column with the question that it comes from.
struct QsfColumn<'a> {
    question: &'a Value,
    address: &'a QuestionAddress,
    holds_codes: bool,
}

impl QsfColumn<'_> {
    fn apply(&self, heading: &mut Heading) {
        let QuestionAddress { question: id, pass, parts, is_text } = self.address;
        let field = |name: &str| self.question[name].as_str().unwrap_or_default();
        let stem = tidy(field("QuestionText"));
        let tag = field("DataExportTag");
        let is_multiple = field("Selector").starts_with("MA")
            || field("Selector") == "MSB"
            || field("SubSelector") == "MultipleAnswer";
        let row = parts.first().map(|id| self.display("Choices", id)).unwrap_or_default();
        let title = Title { text: with_part(&stem, &row), code: heading.title.code.clone() };
        let whole = Title::coded(tag, &stem);
        let key = format!("{pass} {id}");
        let (entry, labels) = match (field("QuestionType"), parts.as_slice()) {
            ("DB" | "Timing" | "Meta" | "Captcha" | "FileUpload" | "Draw", _) => {
                return heading.role = ColumnRole::Metadata;
            }
            ("TE", _) => (EntryMode::Typed, Vec::new()),
            _ if *is_text || field("Selector") == "TE" => return heading.entry = EntryMode::Typed,
            ("MC", []) if field("Selector") == "NPS" => (EntryMode::Nps, Vec::new()),
            ("MC", []) => (
                if is_multiple { EntryMode::Joined } else { EntryMode::Picked },
                self.labels("Choices"),
            ),
            ("MC", [_]) => (EntryMode::Tick, Vec::new()),
            ("Matrix", [_]) => (
                if is_multiple { EntryMode::Joined } else { EntryMode::Picked },
                self.labels("Answers"),
            ),
            ("Matrix", [row_id, answer]) if is_multiple => {
                let code = heading.name.rsplit_once('_').map_or(tag, |(code, _)| code);
                let title = Title::coded(code, &with_part(&stem, &row));
                heading.join(format!("{key} {row_id}"), title);
                heading.part = self.display("Answers", answer);
                heading.entry = EntryMode::Tick;
                heading.grid = Some(tag.to_owned());
                return;
            }
            ("RO", [_]) => (EntryMode::Rank, Vec::new()),
            ("Slider" | "CS", [_]) => (EntryMode::Picked, Vec::new()),
            _ => return,
        };
        heading.title = title;
        heading.part = row;
        heading.entry = entry;
        heading.labels = labels;
        heading.block = None;
        if !parts.is_empty() {
            let code = if pass.is_empty() { whole.code } else { Some(format!("{pass}_{tag}")) };
            heading.join(key, Title { code, text: whole.text });
        }
    }

    fn display(&self, list: &str, id: &str) -> String {
        let found = entries(&self.question[list]).find(|(key, _)| key == id);
        found
            .map(|(_, choice)| tidy(&text(&choice["Display"])))
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| id.to_owned())
    }

    /// The options in `list`, in the order in which they were shown.
    fn labels(&self, list: &str) -> Vec<ValueLabel> {
        let order = &self.question[if list == "Choices" { "ChoiceOrder" } else { "AnswerOrder" }];
        let mut ids: Vec<String> = entries(order).map(|(_, id)| text(id)).collect();
        if ids.is_empty() {
            ids = entries(&self.question[list]).map(|(id, _)| id).collect();
        }
        ids.truncate(domain::limits::SINGLE_OPTIONS);
        let label = |id: &String| ValueLabel {
            cell: self.cell(list, id),
            text: self.display(list, id),
            is_missing: false,
        };
        ids.iter().map(label).collect()
    }

    /// What the export holds for an option.
    fn cell(&self, list: &str, id: &str) -> String {
        let given =
            |map: &str| Some(tidy(&text(&self.question[map][id]))).filter(|cell| !cell.is_empty());
        if self.holds_codes {
            given("RecodeValues").unwrap_or_else(|| id.to_owned())
        } else {
            given("VariableNaming").unwrap_or_else(|| self.display(list, id))
        }
    }
}

/// A string or a number as text.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}

/// The entries of a list by their index, or of a map in the order of its numeric keys. A map's own
/// order is known only where the host program has turned on `serde_json/preserve_order`.
fn entries(value: &Value) -> impl Iterator<Item = (String, &Value)> {
    let listed =
        value.as_array().into_iter().flatten().enumerate().map(|(at, item)| (at.to_string(), item));
    let mut keyed: Vec<_> = value.as_object().into_iter().flatten().collect();
    keyed.sort_by_key(|&(key, _)| (key.parse::<u64>().unwrap_or(u64::MAX), key));
    listed.chain(keyed.into_iter().map(|(key, item)| (key.clone(), item)))
}
