//! Turns a comment into terms: stems, each with the negation that applies to it.

use std::ops::Range;

use domain::{meter::Scratch, names::fold};
use foldhash::HashMap;
use rust_stemmers::Stemmer;
use unicode_segmentation::UnicodeSegmentation;

use super::fingerprint;
use super::vocabulary::{LANGUAGE_COUNT, LANGUAGES, Role, roles};

/// Two terms with more fillers between them are not one phrase.
const MAX_FILLERS: usize = 2;
/// A longer token is not treated as a word.
const LONGEST_WORD_BYTES: usize = 48;
/// The memory per distinct word in a reader's tables, allowing for their growth.
const WORD_BYTES: usize = 400;

/// A word that counts. "Crashes" and "crashing" are one term; "fast" and "not fast" are two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Term {
    stem: u64,
    is_negated: bool,
    /// Whether it needs a term after it, as "too" does.
    pub(super) is_degree: bool,
}

/// A term where it stands in a comment.
#[derive(Clone, Debug)]
pub(super) struct Mention {
    pub(super) term: Term,
    /// The word and its negation.
    pub(super) span: Range<usize>,
    /// Whether it can form a phrase with the mention before it.
    pub(super) continues: bool,
}

/// Reads the comments on one question. It remembers each word, so that it is stemmed once.
#[derive(Default)]
pub(super) struct Reader<'a> {
    /// For each language, how many small words a comment is assumed to have before it is read.
    pub(super) head_starts: [f32; LANGUAGE_COUNT],
    word_numbers: HashMap<&'a str, usize>,
    words: Vec<Word>,
    tokens: Vec<Token>,
    mentions: Vec<Mention>,
    /// Accounts for the memory of the vocabulary, which can be far larger than the comments.
    scratch: Option<&'a Scratch>,
}

struct Word {
    folded: String,
    roles: [Role; LANGUAGE_COUNT],
    stems: [Option<u64>; LANGUAGE_COUNT],
}

struct Token {
    word: usize,
    span: Range<usize>,
}

impl<'a> Reader<'a> {
    /// A reader that leans to the languages of `sample`. Many comments are too short to show their
    /// own: "AI features" would pass for Italian.
    pub(super) fn attuned_to(sample: impl Iterator<Item = &'a str>) -> Self {
        let scratch = Scratch::new(0);
        let mut reader = Reader::default().charging(&scratch);
        let (mut small_words, mut clear_cases) = ([0.0; LANGUAGE_COUNT], [0.0; LANGUAGE_COUNT]);
        for comment in sample {
            reader.split(comment);
            let votes = reader.votes();
            small_words = std::array::from_fn(|language| small_words[language] + votes[language]);
            let best = highest(votes);
            if votes[best] >= 2.0
                && votes.iter().filter(|&&count| count == votes[best]).count() == 1
            {
                clear_cases[best] += 1.0;
            }
        }
        let (all_words, all_cases): (f32, f32) =
            (small_words.iter().sum(), clear_cases.iter().sum());
        Self::with_head_starts(std::array::from_fn(|language| {
            let is_in_use = clear_cases[language] > 0.02 * all_cases;
            f32::from(is_in_use) + small_words[language] / (all_words + 1.0)
        }))
    }

    /// Charges the memory of each new word to `scratch`.
    pub(super) fn charging(self, scratch: &'a Scratch) -> Self {
        Self { scratch: Some(scratch), ..self }
    }

    /// A reader that behaves like the one that gave these [`head_starts`](Self::head_starts).
    pub(super) fn with_head_starts(head_starts: [f32; LANGUAGE_COUNT]) -> Self {
        Self { head_starts, ..Self::default() }
    }

    /// The terms of a comment, in order.
    pub(super) fn read(&mut self, comment: &'a str) -> &[Mention] {
        self.split(comment);
        let votes = self.votes();
        let language = highest(std::array::from_fn(|index| votes[index] + self.head_starts[index]));
        self.mentions.clear();
        let mut clause = Clause::default();
        for (index, token) in self.tokens.iter().enumerate() {
            let next = self
                .tokens
                .get(index + 1)
                .map_or(Role::Break, |next| self.words[next.word].roles[language]);
            let word = &mut self.words[token.word];
            match word.roles[language] {
                Role::Break => clause.end(&mut self.mentions),
                Role::Negation => clause.negate_next(token.span.clone()),
                Role::LateNegation => {
                    clause.negate_either(token.span.clone(), next, &mut self.mentions)
                }
                Role::Only => clause.negation = None,
                Role::Emphasis => {}
                Role::Degree if clause.negation.is_some() => {}
                Role::Filler => clause.fillers += 1,
                role @ (Role::Content | Role::Degree) => {
                    let mention = clause.mention(word.stem(language), role, token.span.clone());
                    self.mentions.push(mention);
                }
            }
        }
        clause.end(&mut self.mentions);
        &self.mentions
    }

    /// How many of the tokens are small words of each language.
    fn votes(&self) -> [f32; LANGUAGE_COUNT] {
        let mut votes = [0.0; LANGUAGE_COUNT];
        for roles in self.tokens.iter().map(|token| self.words[token.word].roles) {
            if roles != [Role::Break; LANGUAGE_COUNT] {
                votes
                    .iter_mut()
                    .zip(roles)
                    .for_each(|(count, role)| *count += f32::from(role != Role::Content));
            }
        }
        votes
    }

    fn split(&mut self, comment: &'a str) {
        self.tokens.clear();
        let mut previous_end = 0;
        for (start, word) in comment.unicode_word_indices() {
            let (gap, end) = (&comment[previous_end..start], start + word.len());
            // A marker such as "[email]" is not something that anyone wrote.
            let is_marker = gap.ends_with('[') && comment[end..].starts_with(']');
            if is_marker || (gap != "-" && !gap.chars().all(char::is_whitespace)) {
                self.push(".", start);
            }
            if !is_marker {
                let (elided, rest) = word.split_at(elision(word));
                self.push(elided, start);
                self.push(rest, start + elided.len());
            }
            previous_end = end;
        }
    }

    fn push(&mut self, spelling: &'a str, start: usize) {
        if spelling.is_empty() {
            return;
        }
        let word = *self.word_numbers.entry(spelling).or_insert_with(|| {
            self.scratch.iter().for_each(|scratch| scratch.grow(WORD_BYTES + spelling.len()));
            self.words.push(Word::new(spelling));
            self.words.len() - 1
        });
        self.tokens.push(Token { word, span: start..start + spelling.len() });
    }
}

/// The spelling by which words and phrases are compared.
pub(super) fn normalise(spelling: &str) -> String {
    fold(spelling).replace('’', "'")
}

/// The length of the small word that starts "l'application" or "dell'app", or 0.
fn elision(word: &str) -> usize {
    let Some((at, apostrophe)) = word.match_indices(['\'', '’']).next() else { return 0 };
    let length = at + apostrophe.len();
    let is_small_word = roles(&normalise(&word[..length])) != [Role::Content; LANGUAGE_COUNT];
    if is_small_word { length } else { 0 }
}

/// The first language with the highest score.
fn highest(scores: [f32; LANGUAGE_COUNT]) -> usize {
    (0..LANGUAGE_COUNT)
        .fold(0, |best, index| if scores[index] > scores[best] { index } else { best })
}

impl Word {
    fn new(spelling: &str) -> Self {
        let folded = normalise(spelling);
        let is_word = folded.len() <= LONGEST_WORD_BYTES && folded.contains(char::is_alphabetic);
        let roles = if is_word { roles(&folded) } else { [Role::Break; LANGUAGE_COUNT] };
        Self { folded, roles, stems: Default::default() }
    }

    fn stem(&mut self, language: usize) -> u64 {
        let stemmer = || Stemmer::create(LANGUAGES[language].stemmer);
        *self.stems[language].get_or_insert_with(|| fingerprint(&stemmer().stem(&self.folded)))
    }
}

/// What has been read since the last break.
#[derive(Default)]
struct Clause {
    has_mention: bool,
    /// The number of fillers since the last mention.
    fillers: usize,
    /// A negation that waits for its word.
    negation: Option<Range<usize>>,
}

impl Clause {
    fn mention(&mut self, stem: u64, role: Role, span: Range<usize>) -> Mention {
        let Self { has_mention, fillers, negation } = std::mem::take(self);
        self.has_mention = true;
        Mention {
            term: Term { stem, is_negated: negation.is_some(), is_degree: role == Role::Degree },
            span: negation.map_or(span.start, |negation| negation.start)..span.end,
            continues: has_mention && fillers <= MAX_FILLERS,
        }
    }

    fn negate_next(&mut self, span: Range<usize>) {
        self.negation =
            Some(self.negation.take().map_or(span.start, |first| first.start)..span.end);
    }

    /// Negates the word just before in "werkt niet op mobiel" and "ne marche pas bien", and the
    /// next word in "app niet snel".
    fn negate_either(&mut self, span: Range<usize>, next: Role, mentions: &mut [Mention]) {
        let is_adjacent = self.has_mention && self.fillers == 0 && self.negation.is_none();
        match mentions.last_mut().filter(|_| is_adjacent) {
            Some(last) if next == Role::Filler || last.term.is_negated => {
                last.negate_up_to(span.end)
            }
            _ => self.negate_next(span),
        }
    }

    /// A negation with nothing after it is about the word before it.
    fn end(&mut self, mentions: &mut [Mention]) {
        let Self { has_mention, fillers, negation } = std::mem::take(self);
        if let (Some(negation), Some(last)) = (negation, mentions.last_mut())
            && has_mention
            && fillers <= MAX_FILLERS
        {
            last.negate_up_to(negation.end);
        }
    }
}

impl Mention {
    fn negate_up_to(&mut self, end: usize) {
        self.term.is_negated = true;
        self.span.end = end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each mention as it was written, with `!` when negated and `|` where no phrase can cross.
    fn check(comment: &str, expected: &str) {
        let mut reader = Reader::attuned_to([comment].into_iter());
        let shown = reader.read(comment).iter().map(|mention| {
            let joint = if mention.continues { " + " } else { " | " };
            let sign = if mention.term.is_negated { "!" } else { "" };
            format!("{joint}{sign}{}", &comment[mention.span.clone()])
        });
        assert_eq!(shown.collect::<String>().trim_start_matches(" | "), expected);
    }

    #[test]
    fn a_negation_stays_with_its_word_in_every_language() {
        check("The app is not very fast, but it isn’t bad", "app + !not very fast | !isn’t bad");
        check("It is not only fast", "fast");
        check(
            "De app is niet zo snel en het zoeken werkt niet",
            "app + !niet zo snel | zoeken + !werkt niet",
        );
        check("Die Suche funktioniert nicht auf dem Handy", "Suche + !funktioniert nicht + Handy");
        check(
            "L'application n'est pas rapide et ne marche pas bien",
            "application + !n'est pas rapide | !ne marche pas + bien",
        );
        check("La aplicación no es rápida", "aplicación + !no es rápida");
        check("Il prezzo dell'app non è chiaro", "prezzo + app + !non è chiaro");
    }

    #[test]
    fn punctuation_numbers_and_markers_end_a_phrase() {
        check("Too slow. Easy to use, user-friendly", "Too + slow | Easy + use | user + friendly");
        check("Mail [email] today about version 4.2 bugs", "Mail | today + version | bugs");
        check("No. 👍", "");
    }

    #[test]
    fn inflections_are_one_term() {
        for [one, other] in [
            ["it crashes", "it is Crashing"],
            ["de kosten", "het kost"],
            ["les écrans", "un écran"],
        ] {
            let mut reader = Reader::attuned_to([one, other].into_iter());
            let term = reader.read(one)[0].term;
            assert_eq!(term, reader.read(other)[0].term, "{one}");
        }
    }

    #[test]
    fn a_short_comment_is_read_in_the_language_of_the_others() {
        let mut reader = Reader::attuned_to(["it is what we need", "AI features"].into_iter());
        assert_eq!(reader.read("AI features").len(), 2);
    }
}
