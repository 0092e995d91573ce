//! Recognises columns that could tell who answered, by their header or by their cells.

use std::sync::LazyLock;

use domain::untrusted::{Identifier, recognise};
use regex::Regex;

use super::{Entry, Heading};
use crate::{
    spelling::{COUNTING, NO, Vocabulary, YES, dates::Stamp, is_non_answer, pattern, words},
    table::Cells,
};

/// How many distinct cells are looked at.
const SAMPLE: usize = 48;

/// A header that is one of these, apart from [`POLITE`] words, names an identifier.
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

static POLITE: Vocabulary = Vocabulary::new(
    "what, whats, is, your, please, enter, provide, give, tell, us, type, optional, the, and, or,
     respondent, respondents, participant, student, students, employee, customer, recipient, user,
     wat, je, jouw, uw, wie, ist, ihr, dein, und, quel, est, votre, et, cual, es, tu, su, y, de,
     qual, il, tuo, e, o, seu",
);

/// A header that holds one of these names an identifier, if its cells nearly all differ.
static CUES: Vocabulary = Vocabulary::new(
    "your name, full name, first name, last name, surname, your email, your e mail, email address,
     e mail address, phone number, your address, latitude, longitude, id, pid, workerid, userid,
     assignmentid, prolific*, mturk*, panelist*, psid, token, student number, employee number,
     username, handle, forename*, firstname, lastname, address, passport number, voornaam,
     achternaam, je naam, uw naam, studentnummer, vorname, nachname, ihr name, dein name,
     wie heisst du, matrikel*, prenom, votre nom, apellido*, tu nombre, su nombre, dni, cognome,
     sobrenome, seu nome, cpf",
);

/// Whose name identifies someone, as in "Name of the parent".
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
    let is_listed = !matches!(heading.entry, Entry::Unknown | Entry::Typed | Entry::WriteIn);
    let mut sample = cells.tally(SAMPLE);
    sample.retain(|(cell, _)| !heading.is_blank(cell) && !is_non_answer(cell));
    // A tick for "Email", a yes to "Phone?" or a rating of "Contact" identifies nobody.
    let is_stock = |cell: &str| {
        cell.len() <= 2
            || YES.has(cell)
            || NO.has(cell)
            || cell == heading.part
            || cell == heading.name
    };
    if !heading.labels.is_empty() || sample.iter().all(|(cell, _)| is_stock(cell)) {
        return false;
    }
    let answers: usize = sample.iter().map(|(_, count)| count).sum();
    let is_varied = sample.len() * 2 > answers || sample.len() > SAMPLE / 2;
    let share = |test: &dyn Fn(&str) -> bool| {
        let passing = sample.iter().filter(|(cell, _)| cell.len() <= 200 && test(cell));
        passing.map(|(_, count)| *count).sum::<usize>() as f64 / answers as f64
    };
    let header = heading.option_label();
    let is_brief = share(&|cell| cell.split_whitespace().count() <= 4) >= 0.7;
    let is_named = names_identifier(header) || names_identifier(&heading.name);
    let is_amount = COUNTING.occurs_in(header) && !is_named;
    (is_named && !is_listed && (is_varied || sample.len() > 12))
        || (is_varied && is_brief && !is_listed && has_cue(header))
        || share(&|cell| is_personal(cell, is_varied, is_amount)) >= 0.5
        || (is_varied && !is_listed && sample.len() >= 3 && share(&is_full_name) >= 0.3)
}

fn has_cue(header: &str) -> bool {
    CUES.occurs_in(header)
        || PEOPLE.occurs_in(header) && words(header).split(' ').any(|word| word == "name")
}

fn names_identifier(header: &str) -> bool {
    // Microsoft Forms numbers a header that repeats.
    let words = words(header.trim_end_matches(|c: char| c.is_ascii_digit()));
    let telling: Vec<&str> = words.split(' ').filter(|word| !POLITE.lists(word)).collect();
    HEADERS.lists(&words) || HEADERS.lists(&telling.join(" "))
}

fn is_personal(cell: &str, is_varied: bool, is_amount: bool) -> bool {
    static COORDINATES: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\(?-?[0-9]{1,2}\.[0-9]{3,}[,; ]+-?[0-9]{1,3}\.[0-9]{3,}"));
    let is_token = || {
        cell.len() >= 10
            && cell.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            && cell.bytes().any(|byte| byte.is_ascii_alphabetic())
            && cell.bytes().filter(u8::is_ascii_digit).count() >= 2
            && cell.parse::<f64>().is_err()
            && Stamp::parse(cell).is_none()
    };
    match recognise(cell) {
        Some(Identifier::Email | Identifier::IpAddress) => true,
        Some(_) => is_varied && !is_amount,
        None => COORDINATES.is_match(cell) || is_varied && is_token(),
    }
}

/// Whether a cell looks like a person's name.
pub(crate) fn is_full_name(cell: &str) -> bool {
    let names: Vec<&str> = cell.split_whitespace().collect();
    names.len() <= 4
        && names.first().is_some_and(|first| GIVEN_NAMES.has(first))
        && names.last().is_some_and(|last| last.starts_with(char::is_uppercase))
}
