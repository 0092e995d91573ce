//! Recognises columns that could identify a respondent, by their header or their cells.

use std::sync::LazyLock;

use domain::untrusted::{Identifier, recognise};
use regex::Regex;

use super::{EntryMode, Heading};
use crate::{
    spelling::{
        COUNTING, FILLER, NO, Vocabulary, YES, dates::Stamp, is_non_answer, pattern,
        split_at_capitals, words,
    },
    table::Cells,
};

/// How many distinct values of a column are examined.
const SAMPLE_VALUES: usize = 48;
/// A value this short is a rating or a code, and identifies nobody.
const MAX_CODE_BYTES: usize = 2;
/// A longer value is prose, not an identifier.
const MAX_IDENTIFIER_BYTES: usize = 200;
/// A name or a similar identifier has at most this many words.
const MAX_IDENTIFIER_WORDS: usize = 4;
/// A header with more words than this is a sentence.
const MAX_LABEL_WORDS: usize = 8;
/// Under a header such as "Contact", this many distinct values can still be a list of options.
const MAX_OPTIONS: usize = 12;
/// The share of values that must be short before a mere cue in the header counts.
const MIN_SHORT_SHARE: f64 = 0.7;
/// The share of values that must look like identifiers when the header says nothing.
const MIN_PERSONAL_SHARE: f64 = 0.5;
/// The same for people's names. It is lower because [`GIVEN_NAMES`] lists only common ones.
const MIN_NAME_SHARE: f64 = 0.3;
/// It takes this many distinct values to show that a column holds names.
const MIN_NAMES: usize = 3;
/// A generated token is this long and has this many digits, unlike a word or an option's code.
const MIN_TOKEN_BYTES: usize = 10;
const MIN_TOKEN_DIGITS: usize = 2;

/// Headers that name an identifier, once any [`HEADER_FILLERS`] are removed.
static HEADERS: Vocabulary = Vocabulary::new(
    "name, full name, fullname, first name, firstname, last name, lastname, first last name,
     surname, name surname, given name, family name, middle name, username, user name, nickname,
     signature, naam, voornaam, achternaam, vorname, nachname, vor nachname, nom, prenom,
     nom prenom, nombre, nombre completo, apellido, apellidos, nombre apellidos, nome, cognome,
     nome cognome, nome completo, sobrenome,
     email, mail, email address, mail address, emailaddress, mailadres, emailadres, mail adresse,
     adresse mail, courriel, correo, correo electronico, direccion correo electronico,
     indirizzo email, endereco mail, contact, contact details, phone, phone number, telephone,
     telephone number, tel, mobile number, mobile phone, cell phone, whatsapp, telefoon,
     telefoonnummer, telefon, telefonnummer, telefono, telefone, celular,
     address, street, street address, home address, address 2, adres, adresse, direccion,
     indirizzo, endereco, ip, ip address, ipaddress, ipaddr, user agent, latitude, longitude, lat,
     lon, lng, gps, coordinates, geopoint, deviceid, pid, uid, uuid, guid, ssn, bsn, iban",
);

static HEADER_FILLERS: Vocabulary = Vocabulary::new(
    "what, whats, is, your, please, enter, provide, give, tell, us, type, optional, the, and, or,
     respondent, respondents, participant, student, students, employee, customer, recipient, user,
     wat, je, jouw, uw, wie, ist, ihr, dein, und, quel, est, votre, et, cual, es, tu, su, y, de,
     qual, il, tuo, e, o, seu",
);

/// Phrases in a header that mark an identifier, provided that the cells are short and varied.
static CUES: Vocabulary = Vocabulary::new(
    "your name, full name, first name, last name, surname, your email, your e mail, email address,
     e mail address, phone number, your address, latitude, longitude, id, pid, workerid, userid,
     assignmentid, prolific*, mturk*, panelist*, psid, token, student number, employee number,
     username, handle, forename*, firstname, lastname, address, passport number, voornaam,
     achternaam, je naam, uw naam, studentnummer, vorname, nachname, ihr name, dein name,
     wie heisst du, matrikel*, prenom, votre nom, apellido*, tu nombre, su nombre, dni, cognome,
     sobrenome, seu nome, cpf, idno, identification number, housenumber, house number,
     numero de telefono, household name, ad soyad, adi soyadi, الاسم, 姓名, фио",
);

/// Kinds of people, for headers such as "Name of the parent".
static PEOPLE: Vocabulary = Vocabulary::new(
    "person*, member*, parent*, guardian*, child*, student*, pupil*, respondent*, participant*,
     employee*, manager*, patient*, enumerator*, interviewer*, applicant*",
);

static GIVEN_NAMES: Vocabulary = Vocabulary::new(
    "james, john, robert, michael, william, david, richard, thomas, daniel, paul, mark, peter,
     andrew, chris, tom, sam, alex, ben, bob, joe, mike, matthew, kevin, brian, mary, jennifer,
     linda, elizabeth, susan, jessica, sarah, sara, karen, lisa, emily, emma, laura, anna, ann,
     anne, alice, jane, julia, olivia, sophie, maria, marie, ana, eva, jan, piet, kees, daan, sanne,
     hans, klaus, stefan, andreas, lukas, jean, pierre, michel, nicolas, camille, jose, juan,
     carlos, luis, antonio, pedro, carmen, lucia, marco, giuseppe, giovanni, luca, giulia,
     francesca, joao, paulo, mohammed, mohamed, ahmed, ali, fatima, wei, li, priya, raj",
);

pub(super) fn is_identifying(heading: &Heading, cells: &Cells) -> bool {
    let is_listed =
        !matches!(heading.entry, EntryMode::Unknown | EntryMode::Typed | EntryMode::WriteIn);
    let mut sample = cells.tally(SAMPLE_VALUES);
    sample.retain(|(cell, _)| {
        !heading.is_blank(cell) && !is_non_answer(cell) && !FILLER.matches(cell)
    });
    // A tick for "Email", a yes to "Phone?" or a rating of "Contact" identifies nobody.
    let is_stock = |cell: &str| {
        cell.len() <= MAX_CODE_BYTES
            || YES.matches(cell)
            || NO.matches(cell)
            || cell == heading.part
            || cell == heading.name
    };
    if !heading.labels.is_empty() || sample.iter().all(|(cell, _)| is_stock(cell)) {
        return false;
    }
    let answers: usize = sample.iter().map(|(_, count)| count).sum();
    let is_varied = sample.len() * 2 > answers || sample.len() > SAMPLE_VALUES / 2;
    let share = |test: &dyn Fn(&str) -> bool| {
        let passing =
            sample.iter().filter(|(cell, _)| cell.len() <= MAX_IDENTIFIER_BYTES && test(cell));
        passing.map(|(_, count)| *count).sum::<usize>() as f64 / answers as f64
    };
    let header = heading.option_label();
    let is_short =
        share(&|cell| cell.split_whitespace().count() <= MAX_IDENTIFIER_WORDS) >= MIN_SHORT_SHARE;
    let is_named = names_identifier(header) || names_identifier(&heading.name);
    let is_amount = COUNTING.occurs_in(header) && !is_named;
    // In a whole question, a cue such as "address" may be a verb.
    let is_rating = || {
        header.split(' ').count() > MAX_LABEL_WORDS
            && !words(header).contains("number")
            && share(&|cell| cell.parse::<i8>().is_ok()) >= MIN_SHORT_SHARE
    };
    let holds_names = || sample.len() >= MIN_NAMES && share(&is_full_name) >= MIN_NAME_SHARE;
    (is_named && !is_listed && (is_varied || sample.len() > MAX_OPTIONS))
        || (is_varied
            && is_short
            && !is_listed
            && (has_cue(header) || !heading.name.contains(' ') && has_cue(&heading.name))
            && !is_rating())
        || share(&|cell| is_personal(cell, is_varied, is_amount)) >= MIN_PERSONAL_SHARE
        || (is_varied && !is_listed && holds_names())
}

fn has_cue(header: &str) -> bool {
    CUES.occurs_in(header)
        || CUES.occurs_in(&split_at_capitals(header))
        || PEOPLE.occurs_in(header) && words(header).split(' ').any(|word| word == "name")
}

fn names_identifier(header: &str) -> bool {
    // Microsoft Forms numbers a header that repeats.
    let words = words(header.trim_end_matches(|c: char| c.is_ascii_digit()));
    let meaningful: Vec<&str> =
        words.split(' ').filter(|word| !HEADER_FILLERS.matches_words(word)).collect();
    HEADERS.matches_words(&words) || HEADERS.matches_words(&meaningful.join(" "))
}

fn is_personal(cell: &str, is_varied: bool, is_amount: bool) -> bool {
    static COORDINATES: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\(?-?[0-9]{1,2}\.[0-9]{3,}[,; ]+-?[0-9]{1,3}\.[0-9]{3,}"));
    match recognise(cell) {
        Some(Identifier::Email | Identifier::IpAddress) => true,
        Some(_) => is_varied && !is_amount,
        None => COORDINATES.is_match(cell) || is_varied && is_token(cell),
    }
}

/// Whether a cell looks like a generated id, such as a panel's or an access code.
fn is_token(cell: &str) -> bool {
    cell.len() >= MIN_TOKEN_BYTES
        && cell.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        && cell.bytes().any(|byte| byte.is_ascii_alphabetic())
        && cell.bytes().filter(u8::is_ascii_digit).count() >= MIN_TOKEN_DIGITS
        && cell.parse::<f64>().is_err()
        && Stamp::parse(cell).is_none()
}

/// Whether a cell looks like a person's name.
pub(crate) fn is_full_name(cell: &str) -> bool {
    let names: Vec<&str> = cell.split_whitespace().collect();
    names.len() <= MAX_IDENTIFIER_WORDS
        && names.first().is_some_and(|first| GIVEN_NAMES.matches(first))
        && names.last().is_some_and(|last| last.starts_with(char::is_uppercase))
}
