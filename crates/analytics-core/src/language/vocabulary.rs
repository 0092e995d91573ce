//! What each word does in each language.

use std::collections::HashMap;
use std::sync::LazyLock;

use rust_stemmers::Algorithm;

/// The part that a word plays in a phrase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// Carries meaning.
    #[default]
    Content,
    /// May stand inside a phrase, as in "easy *to* use", and does not tell phrases apart.
    Filler,
    /// A filler that belongs to the next word: "not *very* fast".
    Emphasis,
    /// Counts only before another word: "*too* slow".
    Degree,
    Negation,
    /// A negation that can also follow its verb: "werkt *niet*".
    LateNegation,
    /// Undoes a negation: "not *only* fast".
    Only,
    /// Ends a clause, as punctuation does.
    Break,
}

/// A language's stemmer and its small words. The lists here overrule NLTK's stop words, which are
/// the fillers.
pub(super) struct Language {
    code: &'static str,
    pub(super) stemmer: Algorithm,
    roles: &'static [(Role, &'static str)],
}

pub(super) const LANGUAGE_COUNT: usize = 6;

pub(super) const LANGUAGES: [Language; LANGUAGE_COUNT] = [
    Language {
        code: "en",
        stemmer: Algorithm::English,
        roles: &[
            (
                Role::Negation,
                "no not nor never without cannot hardly barely can't don't doesn't didn't isn't \
                aren't wasn't weren't won't wouldn't couldn't shouldn't hasn't haven't hadn't ain't \
                cant dont doesnt didnt isnt arent wasnt wont couldnt",
            ),
            (Role::Degree, "too more less few fewer"),
            (Role::Emphasis, "very really so quite pretty extremely always much longer enough"),
            (Role::Only, "only just"),
            (Role::Break, "and but or because although though however when while if unless since"),
            (
                Role::Filler,
                "also would could might must may please think like get gets got make makes made \
                lot lots bit many thing things something anything nothing everything none else still even \
                us one every sometimes often honestly actually mainly overall maybe that's there's im ive \
                opinion yes etc n na",
            ),
            (Role::Content, "down"),
        ],
    },
    Language {
        code: "nl",
        stemmer: Algorithm::Dutch,
        roles: &[
            (Role::Negation, "geen zonder"),
            (Role::LateNegation, "niet nooit nauwelijks"),
            (Role::Degree, "te meer minder weinig"),
            (Role::Emphasis, "heel erg zeer zo echt best altijd veel helemaal genoeg"),
            (Role::Only, "alleen"),
            (Role::Break, "en maar of omdat want hoewel als wanneer dus"),
            (
                Role::Filler,
                "we wij jullie onze deze wel even graag vind denk soms vaak steeds gewoon beetje \
                eigenlijk zouden moeten mag gaat mening niks nee nvt",
            ),
        ],
    },
    Language {
        code: "de",
        stemmer: Algorithm::German,
        roles: &[
            (Role::Negation, "kein keine keinem keinen keiner keines ohne"),
            (Role::LateNegation, "nicht nie niemals kaum"),
            (Role::Degree, "zu mehr weniger wenig"),
            (Role::Emphasis, "sehr so ganz wirklich ziemlich besonders immer viel gar genug"),
            (Role::Only, "nur"),
            (Role::Break, "und aber oder weil denn obwohl wenn sondern dass"),
            (
                Role::Filler,
                "bitte finde glaube manchmal oft schon mal leider eigentlich gibt wäre wurde beim meinung nein",
            ),
        ],
    },
    Language {
        code: "fr",
        stemmer: Algorithm::French,
        roles: &[
            (Role::Negation, "ne n' sans aucun aucune non"),
            (Role::LateNegation, "pas jamais"),
            (Role::Degree, "trop plus moins peu"),
            (Role::Emphasis, "très vraiment assez si toujours beaucoup tellement tout"),
            (Role::Only, "seulement"),
            (Role::Break, "et mais ou car parce quand lorsque donc"),
            (
                Role::Filler,
                "a ça cela cette cet elles leurs aussi être avoir fait faire pense parfois souvent \
                encore comme tous avis rien oui c' d' j' l' m' s' t' qu'",
            ),
        ],
    },
    Language {
        code: "es",
        stemmer: Algorithm::Spanish,
        roles: &[
            (Role::Negation, "no ni nunca jamás sin ningún ninguna tampoco"),
            (Role::Degree, "demasiado demasiada demasiados demasiadas más menos poco poca"),
            (Role::Emphasis, "muy tan bastante realmente siempre mucho mucha"),
            (Role::Only, "solo sólo"),
            (Role::Break, "y pero o porque aunque cuando si"),
            (Role::Filler, "ser creo veces favor hace hacer puede opinión cada así"),
            (Role::Content, "estado sentido"),
        ],
    },
    Language {
        code: "it",
        stemmer: Algorithm::Italian,
        roles: &[
            (Role::Negation, "non né mai senza nessun nessuna nessuno"),
            (Role::Degree, "troppo troppa troppi troppe più meno poco poca"),
            (Role::Emphasis, "molto così davvero abbastanza sempre tanto"),
            (Role::Only, "solo"),
            (Role::Break, "e ed ma o perché però quando se mentre"),
            (
                Role::Filler,
                "essere avere fa fare penso volte spesso ancora ogni secondo niente nulla po \
                c' d' l' un' all' dall' dell' nell' sull'",
            ),
        ],
    },
];

/// The role of a lower-case word in each of [`LANGUAGES`].
pub(super) fn roles(word: &str) -> [Role; LANGUAGE_COUNT] {
    static SMALL_WORDS: LazyLock<HashMap<&str, [Role; LANGUAGE_COUNT]>> = LazyLock::new(|| {
        let mut words: HashMap<_, [Role; LANGUAGE_COUNT]> = HashMap::new();
        for (index, language) in LANGUAGES.iter().enumerate() {
            let stop_words = stop_words::lookup(language.code).unwrap_or_default();
            let fillers = stop_words.iter().map(|&word| (word, Role::Filler));
            let listed = language
                .roles
                .iter()
                .flat_map(|&(role, list)| list.split_whitespace().map(move |word| (word, role)));
            for (word, role) in fillers.chain(listed) {
                words.entry(word).or_default()[index] = role;
            }
        }
        words
    });
    SMALL_WORDS.get(word).copied().unwrap_or_default()
}
