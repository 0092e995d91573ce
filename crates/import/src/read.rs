//! The one path from a file's bytes to its data set.

use domain::{Dataset, DateOrder, DecimalMark, Definition, Field, Questionnaire};
use foldhash::HashSet;

use crate::{
    Allowance, ColumnLeftOut, ImportError, Join, JoinSide, Omission, OnProgress, Report,
    codebook::Codebook,
    convert, decode, infer, limits,
    platform::{self, ColumnRole, PlatformExport},
    qsf::Qsf,
    table::{Recogniser, Table},
};

/// A file and what its owner says about it.
#[derive(Clone, Copy, Default)]
pub struct Input<'a> {
    /// The file: CSV, TSV, XLSX, `.sav`, `.zsav` or `.dta`.
    pub bytes: &'a [u8],
    /// Its name, whose stem is the title unless a definition gives one.
    pub name: &'a str,
    /// A survey definition in JSON, a Qualtrics `.qsf`, an XLSForm or a REDCap data dictionary.
    pub definition: Option<&'a [u8]>,
    /// How to read a date such as 03/04/2026 when the file does not show it.
    pub date_order: Option<DateOrder>,
    /// How to read a number such as 1,250 when the file does not show it.
    pub decimal_mark: Option<DecimalMark>,
    /// The survey that the file is about to be [merged](crate::merge) into. Its time zone, date
    /// order, decimal mark and weight then hold for the file too.
    pub stored: Option<&'a Definition>,
    /// The column to keep for joining attributes to responses.
    pub join: Option<Join<'a>>,
    /// The memory that reading may take, and storing what was read.
    pub memory: Allowance,
    /// For a progress bar.
    pub progress: Option<OnProgress<'a>>,
}

impl<'a> Input<'a> {
    /// A file with no definition or settings.
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self { bytes, name, ..Self::default() }
    }
}

/// A file that has been read.
#[derive(Clone, Debug)]
pub struct Imported {
    /// Its questions and answers. Given as the definition, the questionnaire's own definition reads
    /// the same file in the same way.
    pub dataset: Dataset,
    /// What was recognised and what was left out.
    pub report: Report,
}

/// Reads a survey export.
///
/// # Errors
///
/// When the file is over one of the [`limits`], needs too much memory or holds no table; when the
/// definition is invalid; or when a cell is not a valid answer to its question.
pub fn read(input: Input<'_>) -> Result<Imported, ImportError> {
    let memory = input.memory.less_definition(input.definition.map_or(0, <[u8]>::len))?;
    let given = GivenDefinition::parse(input.definition, memory)?;
    let table = |recognise: Recogniser| Table::read(input.bytes, recognise, memory, input.progress);
    let mut export = match input.join {
        Some(Join { side: JoinSide::Attributes, .. }) => {
            PlatformExport::of_people(table(|_| None)?)
        }
        _ => PlatformExport::new(table(platform::recognise)?)?,
    };
    let join_column = input.join.map_or(Ok(None), |join| join.reserve(&mut export))?;
    let mut notes = Vec::new();
    let infers_gates = matches!(given, GivenDefinition::Nothing);
    // Inference parses numbers, so it needs the decimal mark before there is a definition.
    export.notation.stated = input.decimal_mark.or(input.stored.and_then(|own| own.decimal_mark));
    input.stored.map_or(Ok(()), |stored| infer::follow_stored(&mut export, stored))?;
    let mut definition = given.into_definition(&mut export, &mut notes)?;
    apply_settings(&mut definition, &input);
    export.notation.stated = definition.decimal_mark;

    let mut questionnaire = Questionnaire::try_from(definition.clone())?;
    let binding = convert::Binding::new(&export, &questionnaire)?;
    convert::check_memory(&export, &questionnaire, &binding)?;
    let used = binding.columns();
    export.find_identifiers(&used);
    let columns_left_out = columns_left_out(&export, &used);
    let responses = convert::responses(&export, &questionnaire, &binding)?;

    let unread =
        columns_left_out.iter().filter(|column| column.reason == Omission::NotInDefinition);
    let known: HashSet<String> = definition.ignored.iter().cloned().collect();
    definition.ignored.extend(
        unread.map(|column| column.header.clone()).filter(|header| !known.contains(header)),
    );
    if infers_gates {
        infer::add_gates(&mut definition, &questionnaire, &responses.answers);
    }
    if definition != *questionnaire.definition() {
        questionnaire = definition.try_into()?;
    }
    let mut dataset = Dataset::new(questionnaire, responses)?;
    if let Some((join, column)) = input.join.zip(join_column) {
        dataset.set(Field::JoinKey, join.keys(&export, column))?;
    }

    let mut report = Report::of(export.table.format, dataset.outline(), &export.reasons);
    report.notes.extend(notes.into_iter().chain(export.table.notes()));
    let report = Report { columns_left_out, rows_left_out: export.table.left_out, ..report };
    Ok(Imported { dataset, report })
}

/// The definition that came with the file, if any.
enum GivenDefinition {
    Nothing,
    Definition(Box<Definition>),
    Qsf(Qsf),
    Codebook(Codebook),
}

impl GivenDefinition {
    fn parse(bytes: Option<&[u8]>, memory: Allowance) -> Result<Self, ImportError> {
        let Some(bytes) = bytes else { return Ok(Self::Nothing) };
        ImportError::check_limit(
            "the definition's size in bytes",
            bytes.len(),
            limits::DEFINITION_BYTES,
        )?;
        let json = decode(bytes);
        let is_key = |after: &str| after.trim_start().starts_with(':');
        Ok(if !json.trim_start().starts_with(['{', '[']) {
            Self::Codebook(Codebook::parse(bytes, memory)?)
        } else if json.split("\"SurveyElements\"").skip(1).any(is_key) {
            Self::Qsf(Qsf::parse(&json)?)
        } else {
            Self::Definition(Box::new(Definition::from_json(&json)?))
        })
    }

    fn into_definition(
        self,
        export: &mut PlatformExport,
        notes: &mut Vec<String>,
    ) -> Result<Definition, ImportError> {
        match self {
            Self::Nothing => infer::definition(export, notes),
            Self::Qsf(qsf) => qsf.definition(export, notes),
            Self::Codebook(codebook) => codebook.definition(export, notes),
            Self::Definition(definition) => {
                let mut definition = *definition;
                infer::drop_broken_gates(&mut definition, notes);
                definition.timezone = definition.timezone.or(export.timezone.clone());
                Ok(definition)
            }
        }
    }
}

fn apply_settings(definition: &mut Definition, input: &Input<'_>) {
    if definition.title.is_empty() {
        let name = input.name.rsplit(['/', '\\']).next().unwrap_or_default();
        definition.title =
            crate::spelling::tidy(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    }
    definition.date_order = input.date_order.or(definition.date_order);
    definition.decimal_mark = input.decimal_mark.or(definition.decimal_mark);
    if let Some(stored) = input.stored {
        definition.date_order = definition.date_order.or(stored.date_order);
        definition.decimal_mark = definition.decimal_mark.or(stored.decimal_mark);
        definition.timezone = stored.timezone.clone().or(definition.timezone.take());
        definition.weight = stored.weight.clone().or(definition.weight.take());
        definition.strata = stored.strata.clone().or(definition.strata.take());
        definition.clusters = stored.clusters.clone().or(definition.clusters.take());
    }
}

fn columns_left_out(export: &PlatformExport, used: &HashSet<usize>) -> Vec<ColumnLeftOut> {
    let unused = export.headings.iter().enumerate().filter(|(column, _)| !used.contains(column));
    let left_out = unused.filter_map(|(column, heading)| {
        let reason = match heading.role {
            ColumnRole::Identifier => Omission::Identifier,
            ColumnRole::Metadata => Omission::Metadata,
            ColumnRole::Answer if export.answers(column).next().is_none() => Omission::Empty,
            ColumnRole::Answer | ColumnRole::Weight => Omission::NotInDefinition,
            _ => return None,
        };
        let is_padding = reason == Omission::Empty
            && export.table.header.iter().all(|row| row[column].is_empty());
        (!is_padding).then(|| ColumnLeftOut { header: heading.name.clone(), reason })
    });
    left_out.collect()
}
