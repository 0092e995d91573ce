//! Joins the columns of a multi-select, which has one for each option or one for each mention.

use domain::{Kind, RowSet, limits};
use foldhash::HashSet;

use super::{
    Draft,
    blocks::{Group, Part, Reader},
    kinds::SAMPLE,
    numeric::MANY,
    shape::{OTHER, Offer, Shape},
    tally::Tally,
    worded,
};
use crate::{
    Format,
    platform::{Entry, Heading},
    spelling::{NO, TICKED, UNTICKED, YES, is_other, is_placeholder, key, numbers},
};

/// The multi-select that a group is, followed by the questions that keep its write-ins.
pub(super) fn drafts(reader: Reader<'_>, Group { parts, write_ins }: &Group) -> Option<Vec<Draft>> {
    if reader.heading(parts.first()?).entry == Entry::Mention {
        return mentions(reader, &parts.concat()).map(|draft| vec![draft]);
    }
    // A last column of free text beside ticks is "Other", whatever it is called.
    let (parts, write_ins) = match parts.split_last()? {
        (last, ticks @ [_, _, ..]) if write_ins.is_empty() && is_free_text(reader, last) => {
            (ticks, &last[..1])
        }
        _ => (parts.as_slice(), write_ins.as_slice()),
    };
    let mut options = tick_options(reader, parts, write_ins.len())?;
    let headings = || write_ins.iter().map(|&column| &reader.export.headings[column]);
    let other = |heading: &Heading| {
        Offer::listed(&heading.name, if is_other(&heading.part) { &heading.part } else { OTHER })
    };
    options.extend(headings().map(other));
    let multi =
        reader.joined(&[&parts.concat(), write_ins].concat(), Shape::new(Kind::Multi, options))?;
    let texts = write_ins.iter().zip(headings());
    let texts = texts.filter_map(|(&column, heading)| {
        reader.write_in(column, Some((&multi, heading.name.as_str().into())))
    });
    let texts: Vec<Draft> = texts.collect();
    Some([multi].into_iter().chain(texts).collect())
}

fn mentions(reader: Reader<'_>, columns: &[usize]) -> Option<Draft> {
    let listed = reader.heading(columns).labels.iter().map(Offer::from);
    let said = Tally::of(reader.export, columns, SAMPLE);
    let options: Vec<Offer> = listed.chain(said.texts().map(Offer::said)).collect();
    let is_closed =
        reader.shape(columns, false)?.kind != Kind::Text && options.len() < limits::MULTI_OPTIONS;
    reader.joined(columns, Shape::new(Kind::Multi, options)).filter(|_| is_closed)
}

fn is_free_text(reader: Reader<'_>, part: &Part) -> bool {
    let heading = reader.heading(part);
    let is_text = |shape: Shape| match shape.kind {
        Kind::Single => shape.has_write_ins || heading.is_unnamed,
        kind => kind == Kind::Text,
    };
    heading.entry == Entry::Unknown
        && heading.labels.is_empty()
        && Tally::of(reader.export, part, 8).answers.len() > 2
        && reader.shape(part, false).is_some_and(is_text)
}

/// The option of each part, if each only says whether that option was ticked.
fn tick_options(reader: Reader<'_>, parts: &[Part], write_ins: usize) -> Option<Vec<Offer>> {
    let all_are = |entry| parts.iter().all(|part| reader.heading(part).entry == entry);
    let (is_certain, count) = (all_are(Entry::Tick), parts.len() + write_ins);
    if count > limits::MULTI_OPTIONS || !is_certain && (count < 2 || !all_are(Entry::Unknown)) {
        return None;
    }
    let marks: Vec<Marks<'_>> = parts.iter().map(|part| Marks::of(reader, part)).collect();
    if !is_certain && !are_ticks(reader, parts, &marks) {
        return None;
    }
    let offer = |marks: &Marks<'_>| match (marks.heading, marks.label) {
        // A header such as `Column2` is only a position, so there the label is the identity.
        (heading, Some(label)) if heading.is_unnamed && !marks.has_denial => Offer::said(label),
        (heading, Some(label)) if heading.part.is_empty() => {
            Offer { cell: heading.name.clone(), ..Offer::said(label) }
        }
        (heading, _) => Offer::listed(&heading.name, heading.option_label()),
    };
    Some(marks.iter().map(offer).collect())
}

/// Tells ticks from the rows of a small grid, in each of which everybody may have said the same.
fn are_ticks(reader: Reader<'_>, parts: &[Part], marks: &[Marks<'_>]) -> bool {
    let table = &reader.export.table;
    let labels = || marks.iter().filter_map(|marks| marks.label);
    let repeat_headers = marks.iter().all(|marks| {
        marks.label.is_none_or(|label| key(&marks.heading.part).ends_with(&key(label)))
    });
    let is_rating = |label: &str| {
        let is_code = table.format == Format::SurveyMonkey && table.rows() >= 5;
        numbers::parse(label).is_some() && !is_code
            || worded::degree(label).is_some() && table.rows() < MANY
    };
    let name_options = parts.len() > 1
        && labels().map(key).collect::<HashSet<_>>().len() == labels().count()
        && (!labels().any(is_rating) || table.rows() >= MANY && !labels().all(is_rating));
    // A "no" or a 0 may be an answer, and those who give only that must not drop out of the base.
    let denials_are_blank = || {
        table.format == Format::LimeSurvey
            || !marks.iter().any(|marks| marks.says_no)
                && (!marks.iter().any(|marks| marks.says_zero) || nearly_all_tick(reader, parts))
    };
    marks.iter().map(|marks| marks.spellings).max() == Some(1)
        && (repeat_headers || name_options)
        && denials_are_blank()
}

fn nearly_all_tick(reader: Reader<'_>, parts: &[Part]) -> bool {
    let export = reader.export;
    let (mut asked, mut ticked) =
        (RowSet::none(export.table.rows()), RowSet::none(export.table.rows()));
    for &column in parts.iter().flatten() {
        asked |= &export.filled(column);
        ticked |= &export.ticked(column);
    }
    ticked.count() * 50 >= asked.count() * 49
}

/// What the column for one option holds.
struct Marks<'a> {
    heading: &'a Heading,
    /// How many different things would count as a tick.
    spellings: usize,
    /// What marks a tick, if that is more than a 1, an x or a yes.
    label: Option<&'a str>,
    /// Whether some cell says in so many words that there is no tick.
    has_denial: bool,
    says_no: bool,
    says_zero: bool,
}

impl<'a> Marks<'a> {
    fn of(reader: Reader<'a>, part: &Part) -> Self {
        let heading = reader.heading(part);
        let spellings =
            heading.labels.iter().filter(|label| !label.is_missing).count().saturating_sub(2) * 2;
        let mut marks = Self {
            heading,
            spellings,
            label: None,
            has_denial: false,
            says_no: false,
            says_zero: false,
        };
        for cell in Tally::of(reader.export, part, 8).texts() {
            let said = heading.label_of(cell).map_or(cell, |label| &label.text);
            if heading.is_tick(cell) {
                marks.spellings += 1;
                let is_mark = TICKED.has(said)
                    || YES.has(said)
                    || said.starts_with(['✓', '✔', '☑', '✅']) && said.len() <= 6;
                marks.label = Some(said).filter(|_| !is_mark);
            } else {
                marks.has_denial = true;
                marks.says_no |= NO.has(said) && !said.eq_ignore_ascii_case("false");
                marks.says_zero |=
                    !is_placeholder(said) && (said.len() <= 5 || !UNTICKED.has(said));
            }
        }
        marks
    }
}
