//! The words of each language, from the data files in `words/`. `en.txt` explains their format.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use foldhash::HashMap;

use super::{Phrases, words};

const FILES: &[&str] = &[
    include_str!("words/en.txt"),
    include_str!("words/ar.txt"),
    include_str!("words/bcs.txt"),
    include_str!("words/bg.txt"),
    include_str!("words/ca.txt"),
    include_str!("words/cs.txt"),
    include_str!("words/de.txt"),
    include_str!("words/el.txt"),
    include_str!("words/es.txt"),
    include_str!("words/et.txt"),
    include_str!("words/fa.txt"),
    include_str!("words/fi.txt"),
    include_str!("words/fil.txt"),
    include_str!("words/fr.txt"),
    include_str!("words/he.txt"),
    include_str!("words/hi.txt"),
    include_str!("words/hu.txt"),
    include_str!("words/id.txt"),
    include_str!("words/it.txt"),
    include_str!("words/ja.txt"),
    include_str!("words/ko.txt"),
    include_str!("words/lt.txt"),
    include_str!("words/lv.txt"),
    include_str!("words/nl.txt"),
    include_str!("words/pl.txt"),
    include_str!("words/pt.txt"),
    include_str!("words/ro.txt"),
    include_str!("words/ru.txt"),
    include_str!("words/sl.txt"),
    include_str!("words/sv.txt"),
    include_str!("words/sw.txt"),
    include_str!("words/th.txt"),
    include_str!("words/tr.txt"),
    include_str!("words/uk.txt"),
    include_str!("words/vi.txt"),
    include_str!("words/zh.txt"),
];

/// The text of every entry, by its name.
static ENTRIES: LazyLock<HashMap<&str, Vec<String>>> = LazyLock::new(|| {
    let mut entries: HashMap<&str, Vec<String>> = HashMap::default();
    let mut name = "";
    for line in FILES.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with('#')) {
        if let Some((start, text)) = line.split_once(':') {
            name = start;
            entries.entry(name).or_default().push(text.to_owned());
        } else if let Some(entry) = entries.get_mut(name).and_then(|texts| texts.last_mut()) {
            entry.push_str(line);
        }
    }
    entries
});

/// An ordered list of phrases, from low to high. One step may have several.
pub(crate) struct OrderedList {
    /// Each phrase, normalised as by [`words`], with the index of its step.
    pub(crate) step_of: Phrases<usize>,
    pub(crate) steps: usize,
}

/// Ordered lists that are searched together.
pub(crate) struct OrderedLists {
    /// Each phrase, with the index of its list and of its step.
    phrases: Phrases<(usize, usize)>,
}

/// For each list that has a phrase in some words, the step of that phrase.
pub(crate) type Steps = BTreeMap<usize, usize>;

impl OrderedLists {
    pub(crate) fn named(names: &[&str]) -> Self {
        let lists = names.iter().flat_map(|name| entries(name)).zip(0..);
        let phrases = lists.flat_map(|(entry, list)| {
            stepped(entry).map(move |(phrase, step)| (phrase, (list, step)))
        });
        Self { phrases: phrases.collect() }
    }

    /// Looks up some normalised words. Of a list's phrases, the one that comes first counts, and of
    /// two that start together, the longer.
    pub(crate) fn steps_in(&self, words: &str) -> Steps {
        let mut steps = Steps::new();
        for &(_, (list, step)) in self.phrases.find_overlapping(words) {
            steps.entry(list).or_insert(step);
        }
        steps
    }

    /// Whether some normalised words are the first step of a list.
    pub(crate) fn is_first_step(&self, words: &str) -> bool {
        self.phrases
            .find_overlapping(words)
            .any(|(phrase, (_, step))| *step == 0 && phrase == words)
    }
}

/// Of the lists that any label is on, in their order, each label's step.
pub(crate) fn steps_by_list(labels: &[Steps]) -> impl Iterator<Item = Vec<Option<usize>>> {
    let lists: BTreeSet<&usize> = labels.iter().flat_map(Steps::keys).collect();
    lists.into_iter().map(|list| labels.iter().map(|steps| steps.get(list).copied()).collect())
}

/// The phrases of all entries with this name, each normalised as by [`words`].
pub(crate) fn phrases(name: &str) -> impl Iterator<Item = String> {
    entries(name).flat_map(|entry| entry.split(',')).map(normalised)
}

/// Each entry with this name, as an ordered list.
pub(crate) fn ordered_lists(name: &str) -> Vec<OrderedList> {
    let list =
        |entry| OrderedList { step_of: stepped(entry).collect(), steps: entry.split('<').count() };
    entries(name).map(list).collect()
}

/// The phrases of an ordered entry, each with the index of its step.
fn stepped(entry: &str) -> impl Iterator<Item = (String, usize)> {
    let steps = entry.split('<').zip(0..);
    steps.flat_map(|(step, at)| step.split(',').map(move |text| (normalised(text), at)))
}

fn entries(name: &str) -> impl Iterator<Item = &'static str> {
    debug_assert!(ENTRIES.contains_key(name), "no language has a list called {name}");
    ENTRIES.get(name).into_iter().flatten().map(String::as_str)
}

fn normalised(phrase: &str) -> String {
    words(phrase) + if phrase.trim_end().ends_with('*') { "*" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_are_well_formed() {
        let english: Vec<&str> =
            FILES[0].lines().filter_map(|line| Some(line.split_once(':')?.0)).collect();
        for (name, texts) in ENTRIES.iter() {
            assert!(english.contains(name), "{name} is a typing error");
            for text in texts {
                assert!(!text.split([',', '<']).any(|phrase| phrase.trim().is_empty()), "{text}");
                assert_eq!(
                    text.contains('<'),
                    ["scale", "ladder", "order", "numbers"].contains(name),
                    "{text}"
                );
            }
        }
    }
}
