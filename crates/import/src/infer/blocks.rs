//! Groups columns into questions: multi-selects, rankings, grids and single columns.

use domain::{Kind, Literal, QuestionDefinition, names::fold};
use foldhash::HashMap;

use super::{
    Draft, Name, grid,
    kinds::{self, Clues},
    multi_select, ranking,
    shape::{Shape, write_ins_of},
};
use crate::{
    Format,
    platform::{Entry, Export, Heading, Role},
    spelling::{BACKGROUND, RATING},
};

/// A column, with any later ones that repeat it for other respondents.
pub(super) type Part = Vec<usize>;

/// The columns of a block, or one column that is in none.
pub(super) struct Group {
    pub(super) parts: Vec<Part>,
    pub(super) write_ins: Vec<usize>,
}

/// The columns of answers, in groups, in order of first appearance.
pub(super) fn group(export: &Export, weight: Option<usize>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut by_key: HashMap<&str, usize> = HashMap::default();
    // A branch or an edited question repeats a header, and each respondent fills one of the copies.
    let mut by_header: HashMap<(Option<&str>, String), (usize, usize)> = HashMap::default();
    for (column, heading) in export.headings.iter().enumerate() {
        if heading.role != Role::Answer || Some(column) == weight {
            continue;
        }
        let block = heading.block.as_ref().map(|block| block.key.as_str());
        let header =
            (block, export.table.header.iter().map(|row| fold(&row[column])).collect::<String>());
        if let Some(&(group, part)) = by_header
            .get(&header)
            .filter(|_| !header.1.is_empty() && heading.entry != Entry::WriteIn)
        {
            let (copies, filled) = (&mut groups[group].parts[part], export.filled(column));
            if copies.len() < 32
                && copies.iter().all(|&copy| (export.filled(copy) & &filled).is_empty())
            {
                copies.push(column);
                continue;
            }
        }
        let at = block.map_or(groups.len(), |key| *by_key.entry(key).or_insert(groups.len()));
        if at == groups.len() {
            groups.push(Group { parts: Vec::new(), write_ins: Vec::new() });
        }
        if heading.entry == Entry::WriteIn {
            groups[at].write_ins.push(column);
        } else {
            by_header.insert(header, (at, groups[at].parts.len()));
            groups[at].parts.push(vec![column]);
        }
    }
    groups
}

/// The questions in one of the groups.
pub(super) fn drafts(export: &Export, groups: &[Group], at: usize) -> Vec<Draft> {
    let Group { parts, write_ins } = &groups[at];
    let reader = Reader { export };
    if let Some(drafts) = multi_select::drafts(reader, &groups[at]) {
        return drafts;
    }
    let mut drafts = match parts.as_slice() {
        [only]
            if let [write_in] = write_ins[..]
                && reader.is_alternative(only, write_in) =>
        {
            return reader.with_alternative(only, write_in);
        }
        [only] if reader.heading(only).part.is_empty() => {
            let shape =
                grid::shared_scale(reader, groups, at).or_else(|| reader.shape(only, false));
            reader.question(only, shape, false)
        }
        _ => ranking::draft(reader, parts)
            .map_or_else(|| grid::drafts(reader, parts), |draft| vec![draft]),
    };
    drafts.extend(write_ins.iter().filter_map(|&column| reader.write_in(column, None)));
    drafts
}

/// Makes questions out of the columns of one export.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub(super) export: &'a Export,
}

impl<'a> Reader<'a> {
    pub(super) fn heading(&self, part: &[usize]) -> &'a Heading {
        &self.export.headings[part[0]]
    }

    fn headers(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.export.headings[column].name.clone()).collect()
    }

    pub(super) fn shape(&self, columns: &[usize], is_grid_row: bool) -> Option<Shape> {
        kinds::infer(self.export, columns, Clues::of(self.export, columns[0], is_grid_row))
    }

    /// One part as a question, followed by another for its write-ins if it has any.
    pub(super) fn question(
        &self,
        part: &[usize],
        shape: Option<Shape>,
        is_grid_row: bool,
    ) -> Vec<Draft> {
        let (heading, Some(shape)) = (self.heading(part), shape) else { return Vec::new() };
        let mut question = shape.question(heading.title.text.clone(), self.headers(part));
        // Bands of income or age are ordered like a scale, but others can know them.
        let is_known = question.text.len() < 60
            && BACKGROUND.occurs_in(&question.text)
            && !RATING.occurs_in(&question.text);
        question.background =
            (question.kind == Kind::Scale && is_known && !is_grid_row).then_some(true);
        let name = match &heading.block {
            Some(block) if is_grid_row || !heading.part.is_empty() => Name::Row {
                grid: block.title.clone(),
                own: heading.title.clone(),
                part: heading.part.clone(),
            },
            _ => Name::Alone(heading.title.clone()),
        };
        let write_ins = question.write_ins.as_ref().map(|other| write_ins_of(&question, other));
        let write_ins = write_ins.map(|question| Draft { question, name: Name::WriteIns });
        [Draft { question, name }].into_iter().chain(write_ins).collect()
    }

    /// Several columns as one question.
    pub(super) fn joined(&self, columns: &[usize], shape: Shape) -> Option<Draft> {
        let heading = self.heading(columns);
        let title = heading.block.as_ref().map_or(&heading.title, |block| &block.title).clone();
        let mut question = shape.question(title.text.clone(), self.headers(columns));
        question.group.clone_from(&heading.grid);
        (!question.options.is_empty()).then_some(Draft { question, name: Name::Alone(title) })
    }

    /// The text in a column of write-ins, which belongs to the option `other` of `parent`.
    pub(super) fn write_in(
        &self,
        column: usize,
        parent: Option<(&Draft, Literal)>,
    ) -> Option<Draft> {
        self.export.answers(column).next()?;
        let (heading, headers) = (&self.export.headings[column], self.headers(&[column]));
        Some(match parent {
            Some((parent, other)) => {
                let question =
                    QuestionDefinition { headers, ..write_ins_of(&parent.question, &other) };
                Draft { question, name: Name::WriteIns }
            }
            None => {
                let question = Shape::default().question(heading.title.text.clone(), headers);
                Draft { question, name: Name::Alone(heading.title.clone()) }
            }
        })
    }

    /// Whether people wrote in a column of its own instead of picking an option.
    fn is_alternative(&self, part: &[usize], write_in: usize) -> bool {
        let written = self.export.filled(write_in);
        matches!(self.export.table.format, Format::SurveyMonkey | Format::Typeform)
            && !written.is_empty()
            && part.iter().all(|&column| (self.export.filled(column) & &written).is_empty())
            && self
                .shape(part, false)
                .is_some_and(|shape| matches!(shape.kind, Kind::Single | Kind::Multi))
    }

    fn with_alternative(&self, part: &[usize], write_in: usize) -> Vec<Draft> {
        let shape = self.shape(part, false).map(|shape| Shape { has_write_ins: true, ..shape });
        self.question(&[part, &[write_in]].concat(), shape, false)
    }
}
