//! The sections of a Stata file, with their texts still undecoded.

use foldhash::HashMap;

use super::{FORMAT, damaged};
use crate::{
    ImportError, limits,
    table::binary::{ByteOrder, Bytes, until_nul},
};

/// The first release that is read, which Stata 7 and R's `write.dta` write.
const OLDEST_RELEASE: usize = 110;
/// From this release on, each section lies between tags.
const TAGGED_RELEASE: usize = 117;
const UNICODE_RELEASE: usize = 118;
/// The releases that allow more than 32,767 variables.
const WIDE_RELEASES: [usize; 2] = [119, 121];
const NEWEST_RELEASE: usize = 121;

/// The file's label and the time of writing, in a release without tags.
const OLD_HEADER_TAIL_BYTES: usize = 81 + 18;
/// The offsets of 14 sections, which are not needed when they are read in order.
const MAP_BYTES: usize = 14 * 8;
/// Marks a long text that is binary data.
const BINARY_LONG_TEXT: u8 = 129;

/// Everything in a file.
pub(super) struct Sections<'a> {
    pub(super) release: usize,
    pub(super) order: ByteOrder,
    pub(super) variables: Vec<RawVariable<'a>>,
    pub(super) rows: usize,
    pub(super) row_bytes: usize,
    pub(super) data: &'a [u8],
    /// Each long text by the variable and the row that first held it.
    long_texts: HashMap<(usize, usize), &'a [u8]>,
    /// Each list of values and their labels, by its name.
    pub(super) label_lists: HashMap<&'a [u8], Labels<'a>>,
}

type Labels<'a> = Vec<(i32, &'a [u8])>;

pub(super) struct RawVariable<'a> {
    pub(super) name: &'a [u8],
    pub(super) label: &'a [u8],
    /// How Stata shows it, such as `%td` for a date.
    pub(super) format: &'a [u8],
    pub(super) label_list: &'a [u8],
    pub(super) storage: Storage,
    /// Its bytes in a row.
    pub(super) span: std::ops::Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    Integer,
    Float,
    Double,
    Text,
    /// The row holds only a reference to the text.
    LongText,
}

impl<'a> Sections<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self, ImportError> {
        let mut reader = Reader { input: Bytes::new(FORMAT, bytes), release: 0 };
        let (width, rows) = reader.header()?;
        ImportError::check_limit("the number of columns", width, limits::COLUMNS)?;
        let variables = reader.variables(width)?;
        reader.skip_characteristics()?;
        let row_bytes = variables.last().map_or(0, |last| last.span.end);
        reader.tags("<data>")?;
        let data = reader.input.take(rows.saturating_mul(row_bytes))?;
        reader.tags("</data><strls>")?;
        let long_texts = reader.long_texts()?;
        reader.tags("</strls><value_labels>")?;
        let label_lists = reader.label_lists()?;
        reader.tags("</value_labels>")?;
        let Reader { input: Bytes { order, .. }, release } = reader;
        Ok(Self { release, order, variables, rows, row_bytes, data, long_texts, label_lists })
    }

    /// The text that a cell of a long-text variable refers to.
    pub(super) fn long_text(&self, cell: &[u8]) -> &'a [u8] {
        let variable_bytes = match self.release {
            TAGGED_RELEASE => 4,
            release if WIDE_RELEASES.contains(&release) => 3,
            _ => 2,
        };
        let (variable, row) = cell.split_at(variable_bytes);
        let key = (self.order.unsigned(variable) as usize, self.order.unsigned(row) as usize);
        self.long_texts.get(&key).copied().unwrap_or_default()
    }
}

struct Reader<'a> {
    input: Bytes<'a>,
    release: usize,
}

impl<'a> Reader<'a> {
    fn is_tagged(&self) -> bool {
        self.release >= TAGGED_RELEASE
    }

    /// A field's size, which is `before` in releases before Unicode and `since` in later ones.
    fn sized(&self, before: usize, since: usize) -> usize {
        if self.release < UNICODE_RELEASE { before } else { since }
    }

    fn name_bytes(&self) -> usize {
        self.sized(33, 129)
    }

    fn variable_number_bytes(&self) -> usize {
        if WIDE_RELEASES.contains(&self.release) { 4 } else { 2 }
    }

    /// Skips tags, in a release that has them.
    fn tags(&mut self, tags: &str) -> Result<(), ImportError> {
        let is_fine = !self.is_tagged() || self.input.skip(tags);
        if is_fine { Ok(()) } else { Err(damaged(format!("it lacks {tags}"))) }
    }

    /// Returns the number of variables and of rows.
    fn header(&mut self) -> Result<(usize, usize), ImportError> {
        let is_big_endian = if self.input.skip("<stata_dta><header><release>") {
            let digits = str::from_utf8(self.input.take(3)?).ok().and_then(|own| own.parse().ok());
            self.release = digits.unwrap_or(0);
            self.tags("</release><byteorder>")?;
            self.input.take(3)? == b"MSF"
        } else {
            let [release, order, _, _] = self.input.array()?;
            self.release = release.into();
            order == 1
        };
        if !(OLDEST_RELEASE..=NEWEST_RELEASE).contains(&self.release) {
            let format = "a Stata file from before Stata 7 or after Stata 19";
            return Err(ImportError::Unsupported { format, advice: "save it with saveold" });
        }
        if is_big_endian {
            self.input.order = ByteOrder::Big;
        }
        self.tags("</byteorder><K>")?;
        let width = self.input.unsigned(self.variable_number_bytes())?;
        self.tags("</K><N>")?;
        let rows = self.input.unsigned(self.sized(4, 8))?;
        if !self.is_tagged() {
            return self.input.take(OLD_HEADER_TAIL_BYTES).map(|_| (width, rows));
        }
        for (tags, length_bytes) in [("</N><label>", self.sized(1, 2)), ("</label><timestamp>", 1)]
        {
            self.tags(tags)?;
            let length = self.input.unsigned(length_bytes)?;
            self.input.take(length)?;
        }
        self.tags("</timestamp></header><map>")?;
        self.input.take(MAP_BYTES)?;
        self.tags("</map>")?;
        Ok((width, rows))
    }

    /// A section of `count` fields of one size.
    fn fields(
        &mut self,
        tag: &str,
        count: usize,
        bytes: usize,
    ) -> Result<Vec<&'a [u8]>, ImportError> {
        self.tags(&format!("<{tag}>"))?;
        let fields = self.input.take(count * bytes)?.chunks(bytes).collect();
        self.tags(&format!("</{tag}>")).map(|()| fields)
    }

    fn variables(&mut self, count: usize) -> Result<Vec<RawVariable<'a>>, ImportError> {
        let format_bytes = if self.release < 114 { 12 } else { self.sized(49, 57) };
        let types = self.fields("variable_types", count, if self.is_tagged() { 2 } else { 1 })?;
        let names = self.fields("varnames", count, self.name_bytes())?;
        self.fields("sortlist", count + 1, self.variable_number_bytes())?;
        let formats = self.fields("formats", count, format_bytes)?;
        let label_lists = self.fields("value_label_names", count, self.name_bytes())?;
        let labels = self.fields("variable_labels", count, self.sized(81, 321))?;
        let mut offset = 0;
        let variable = |at: usize| {
            let storage = self.storage(self.input.order.unsigned(types[at]) as usize);
            let (storage, bytes) =
                storage.ok_or_else(|| damaged("a variable's type is unknown"))?;
            offset += bytes;
            let [name, label, format, label_list] =
                [&names, &labels, &formats, &label_lists].map(|fields| until_nul(fields[at]));
            Ok(RawVariable {
                name,
                label,
                format,
                label_list,
                storage,
                span: offset - bytes..offset,
            })
        };
        (0..count).map(variable).collect()
    }

    /// What the code of a type stands for, and its size in bytes.
    fn storage(&self, code: usize) -> Option<(Storage, usize)> {
        const NUMBERS: [(Storage, usize); 5] = [
            (Storage::Integer, 1),
            (Storage::Integer, 2),
            (Storage::Integer, 4),
            (Storage::Float, 4),
            (Storage::Double, 8),
        ];
        match (self.release, code) {
            (OLDEST_RELEASE, 128..) => Some((Storage::Text, code - 127)),
            (OLDEST_RELEASE, _) => {
                Some(NUMBERS[b"bilfd".iter().position(|&own| code == usize::from(own))?])
            }
            (..TAGGED_RELEASE, 251..=255) => Some(NUMBERS[code - 251]),
            (_, 65_526..=65_530) => Some(NUMBERS[65_530 - code]),
            // An alias for a variable in another file takes no space, and so is empty.
            (_, 65_525) => Some((Storage::Text, 0)),
            (_, 32_768) => Some((Storage::LongText, 8)),
            (_, 1..=2045) => Some((Storage::Text, code)),
            _ => None,
        }
    }

    fn skip_characteristics(&mut self) -> Result<(), ImportError> {
        if !self.is_tagged() {
            // Each has a type and a length. The last has the type 0.
            while let ([1..=u8::MAX], _) = (self.input.array()?, self.input.counted()?) {}
            return Ok(());
        }
        self.tags("<characteristics>")?;
        while self.input.skip("<ch>") {
            self.input.counted()?;
            self.tags("</ch>")?;
        }
        self.tags("</characteristics>")
    }

    fn long_texts(&mut self) -> Result<HashMap<(usize, usize), &'a [u8]>, ImportError> {
        let mut texts = HashMap::default();
        while self.is_tagged() && self.input.skip("GSO") {
            let key = (self.input.count()?, self.input.unsigned(self.sized(4, 8))?);
            let [kind] = self.input.array()?;
            let text = self.input.counted()?;
            if kind != BINARY_LONG_TEXT {
                texts.insert(key, until_nul(text));
            }
        }
        Ok(texts)
    }

    fn label_lists(&mut self) -> Result<HashMap<&'a [u8], Labels<'a>>, ImportError> {
        const PADDING_BYTES: usize = 3;
        let mut lists = HashMap::default();
        while if self.is_tagged() { self.input.skip("<lbl>") } else { !self.input.rest.is_empty() }
        {
            // The length of the list follows from its parts.
            self.input.count()?;
            let name = until_nul(self.input.take(self.name_bytes() + PADDING_BYTES)?);
            lists.insert(name, self.labels()?);
            self.tags("</lbl>")?;
        }
        Ok(lists)
    }

    /// A list holds the offset of each label, then each value, then the labels.
    fn labels(&mut self) -> Result<Labels<'a>, ImportError> {
        let count = self.input.count()?;
        let text_bytes = self.input.count()?;
        let mut offsets = self.input.section(count.saturating_mul(4))?;
        let mut values = self.input.section(count.saturating_mul(4))?;
        let texts = self.input.take(text_bytes)?;
        let mut left = text_bytes;
        let label = |_| {
            let text = texts.get(offsets.count()?..).map(until_nul).unwrap_or_default();
            // Labels that overlap could make a small file very large.
            left =
                left.checked_sub(text.len()).ok_or_else(|| damaged("its value labels overlap"))?;
            Ok((values.integer()?, text))
        };
        (0..count).map(label).collect()
    }
}
