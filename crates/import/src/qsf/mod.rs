//! A Qualtrics `.qsf`: the texts, options and logic that an export's own headers lack.

mod choices;
mod column;
mod flow;
mod json;
mod logic;
mod routing;

use domain::{Definition, DefinitionError};
use foldhash::HashMap;
use serde_json::Value;

use self::{
    column::QsfColumn,
    json::{entries, text},
};
use crate::{
    Format, ImportError, infer,
    platform::{
        ColumnRole, Heading, PlatformExport,
        qualtrics::{self, QuestionAddress},
    },
    spelling::{numbers, tidy},
};

/// How many values of each column are checked for being numeric codes.
const SAMPLE_VALUES: usize = 20;

/// A parsed `.qsf`. It is kept as untyped JSON, because the types of its fields vary.
#[derive(Default)]
pub(crate) struct Qsf {
    title: String,
    /// The questions by id. Each column of a side-by-side question is listed as a question too.
    questions: HashMap<String, Value>,
    blocks: Vec<Value>,
    /// The index of each question's block.
    block_of: HashMap<String, usize>,
    flow: Value,
}

impl Qsf {
    pub(crate) fn parse(json: &str) -> Result<Self, ImportError> {
        let mut file: Value =
            serde_json::from_str(json).map_err(|error| invalid_qsf(error.to_string()))?;
        let title = tidy(&text(&file["SurveyEntry"]["SurveyName"]));
        let mut qsf = Self { title, ..Self::default() };
        let elements = file.get_mut("SurveyElements").and_then(Value::as_array_mut);
        for element in elements.into_iter().flatten() {
            let payload = element.get_mut("Payload").map(Value::take).unwrap_or_default();
            match element["Element"].as_str() {
                Some("BL") => {
                    qsf.blocks = entries(&payload).map(|(_, block)| block.clone()).collect()
                }
                Some("FL") => qsf.flow = payload,
                Some("SQ") => qsf.add(payload),
                _ => {}
            }
        }
        for (at, block) in qsf.blocks.iter().enumerate() {
            qsf.block_of
                .extend(flow::questions_in(block).map(|item| (text(&item["QuestionID"]), at)));
        }
        Ok(qsf)
    }

    /// The settings of the loop that a question is in.
    fn loop_around(&self, id: &str) -> Option<&Value> {
        let options = &self.blocks[*self.block_of.get(id)?]["Options"];
        options.get("LoopingOptions").filter(|_| options["Looping"] != "None")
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
                fields
                    .entry("DynamicChoices")
                    .or_insert_with(|| question["DynamicChoices"].clone());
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
        // An owner who deletes Qualtrics' own columns and header rows leaves only the tags.
        let answers = export.headings.iter().filter(|own| own.role == ColumnRole::Answer).count();
        let needed = if export.table.format == Format::Qualtrics { 0 } else { answers / 2 };
        if addresses.iter().flatten().count() <= needed {
            return Err(invalid_qsf("few or none of its questions have a column in the file; is that a Qualtrics export of the same survey?".into()));
        }
        let holds_codes = holds_codes(export, &addresses);
        let mut ignored = Vec::new();
        for (heading, address) in export.headings.iter_mut().zip(&addresses) {
            if let Some(column) = address.as_ref().and_then(|address| QsfColumn::new(self, address))
            {
                column.describe(heading, holds_codes);
                ignored
                    .extend((heading.role == ColumnRole::Metadata).then(|| heading.name.clone()));
            }
        }
        let mut definition =
            Definition { title: self.title.clone(), ignored, ..infer::definition(export, notes)? };
        routing::add(&mut definition, self, export, &addresses, holds_codes);
        Ok(definition)
    }

    /// What each export tag names. A grid's rows can have tags of their own.
    fn export_tags(&self) -> HashMap<String, Tagged<'_>> {
        let mut questions: Vec<_> = self.questions.iter().collect();
        // Tags can repeat, and the same one must win each time.
        questions.sort_by_key(|&(id, _)| id);
        let rows = questions.iter().flat_map(|&(id, question)| {
            let tags = entries(&question["ChoiceDataExportTags"]);
            tags.map(move |(row, tag)| (text(tag), Tagged { id, row: Some(row) }))
        });
        let whole = (questions.iter())
            .map(|&(id, question)| (text(&question["DataExportTag"]), Tagged { id, row: None }));
        rows.chain(whole).collect()
    }

    /// For each answer column, the question and choice in this `.qsf` that it comes from.
    fn addresses(&self, export: &PlatformExport) -> Vec<Option<QuestionAddress>> {
        let by_tag = self.export_tags();
        let address = |(column, heading): (usize, &Heading)| {
            let address = qualtrics::address(&export.table, column)
                .filter(|_| heading.role == ColumnRole::Answer)?;
            let is_id = self.questions.contains_key(&address.question);
            let mut address = if is_id { address } else { resolve_tag(address, &by_tag)? };
            if let Some(id) = QsfColumn::new(self, &address)?.ticked_choice(heading.option_label())
            {
                address.parts.pop();
                address.parts.push(id);
            }
            Some(address)
        };
        export.headings.iter().enumerate().map(address).collect()
    }
}

/// A question, or one row of it.
struct Tagged<'a> {
    id: &'a str,
    row: Option<String>,
}

/// Replaces the export tag in an address from the legacy layout with its question's id. A tag may
/// itself end in a number, so the longest one that exists is taken.
fn resolve_tag(
    mut address: QuestionAddress,
    by_tag: &HashMap<String, Tagged<'_>>,
) -> Option<QuestionAddress> {
    let (count, Tagged { id, row }) = (0..=address.parts.len()).rev().find_map(|count| {
        let tag = [std::slice::from_ref(&address.question), &address.parts[..count]].concat();
        Some((count, by_tag.get(&tag.join("_"))?))
    })?;
    address.question = (*id).to_owned();
    address.parts.splice(..count, row.clone());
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
