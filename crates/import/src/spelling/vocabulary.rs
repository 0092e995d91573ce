//! Standard answers and cue words in English, Dutch, German, French, Spanish, Italian and
//! Portuguese.

use super::Vocabulary;

pub(crate) static YES: Vocabulary = Vocabulary::new(
    "yes, y, true, ja, j, waar, wahr, oui, vrai, si, verdadero, vero, sim, verdadeiro",
);

pub(crate) static NO: Vocabulary =
    Vocabulary::new("no, n, false, nee, onwaar, nein, falsch, non, faux, falso, nao");

/// What an option's own column holds when it was ticked, besides [`YES`] and the option's label.
pub(crate) static TICKED: Vocabulary = Vocabulary::new(
    "1, 1 0, x, checked, selected, on, quoted, mentioned, ausgewahlt, geselecteerd, selectionne",
);

/// What it holds when the option was not ticked, besides [`NO`].
pub(crate) static UNTICKED: Vocabulary = Vocabulary::new(
    "0, 0 0, unchecked, not checked, not selected, unselected, off, not quoted, not mentioned,
     nicht gewahlt, nicht ausgewahlt, niet geselecteerd, non selectionne, no seleccionado,
     non selezionato, nao selecionado",
);

/// How "don't know", "not applicable" and refusals begin.
pub(crate) static NON_ANSWERS: Vocabulary = Vocabulary::new(
    "dont know, do not know, i dont know, i do not know, dk, not sure, im not sure, i am not sure,
     unsure, unknown, no opinion, no idea, cant say, cannot say, cant rate, cannot judge,
     unable to, dont remember, i dont remember, n a, not applicable, does not apply, doesnt apply,
     unfamiliar n a, never heard, never used, never tried, not used, did not use, didnt use,
     have not used, havent used, do not use, dont use, i dont use, did not attend, no experience,
     no answer, no response, not answered, not asked, skipped, missing, refus*, prefer not,
     i prefer not, rather not say, no basis, not available, not stated, not ascertained,
     inapplicable, declined to, have not tried, havent tried, i have not tried, i havent tried,
     i have not used, i havent used, i do not use, i did not use, i didnt use, i did not attend,
     i have never used, ive never used,
     weet niet, weet ik niet, ik weet het niet, weet het niet, geen mening, geen idee, nvt, n v t,
     niet van toepassing, geen antwoord, zeg ik liever niet, wil niet zeggen,
     weiss nicht, weiss ich nicht, ich weiss nicht, ich weiss es nicht, keine angabe*, k a,
     keine antwort, keine meinung, nicht zutreffend, kann ich nicht, nicht beurteilbar,
     ne sais pas, ne sait pas, je ne sais pas, nsp, sans opinion, sans avis, sans objet,
     non applicable, ne sapplique pas, non concerne*, ne se prononce pas, sans reponse,
     no se, no lo se, no sabe, ns nc, no aplica*, no procede, no contesta, no responde,
     sin opinion, sin respuesta, prefiero no,
     non so, non lo so, non sa, non saprei, non applicabile, non pertinente, non risponde,
     nessuna risposta, nessuna opinione, preferisco non,
     nao sei, nao sabe, nao se aplica, nao aplicavel, sem opiniao, sem resposta, prefiro nao",
);

pub(super) static OTHER: Vocabulary = Vocabulary::new(
    "other, others, oth, anders, andere, overig, overige, sonstiges, sonstige, anderes, autre,
     autres, otro, otra, otros, otras, altro, altra, outro, outra, outros, outras",
);

pub(super) static SPECIFY: Vocabulary =
    Vocabulary::new("specif*, write in, please, namelijk, bitte, angeben, precis*, especif*");

/// Marks a question about recommending.
pub(crate) static RECOMMENDING: Vocabulary = Vocabulary::new(
    "recommend*, nps, enps, net promoter, aanbevel*, aanbeveel*, aanrad*, aanraad*, aan te bevelen,
     aan te raden, empfehl*, weiterempfehl*, empfiehl*, recommand*, recomend*, recomiend*,
     consiglier*, consigliare, raccomand*, indicaria",
);

/// Marks a question that asks for a rating.
pub(crate) static RATING: Vocabulary = Vocabulary::new(
    "rate, rating, scale, score, satisf*, agree*, likely, how well, how easy, how much do you,
     to what extent, important, schaal, tevreden*, cijfer, skala, zufrieden*, bewert*, echelle,
     escala, scala, soddisf*, valut*, avali*",
);

/// Marks a question that asks for a count or a measure.
pub(crate) static COUNTING: Vocabulary = Vocabulary::new(
    "how many, how old, how long, number of, num, count, age, years, hours, minutes, days, times,
     children, kids, size, amount, cost, price, tenure, willing to pay,
     you spend, hoeveel, aantal, leeftijd, wie viele,
     anzahl, alter, combien, nombre de, cuantos, cuantas, edad, quanti, quante, eta, quantos,
     quantas, idade, numero de, numero di",
);

/// Marks a question about who someone is, rather than what they think.
pub(crate) static BACKGROUND: Vocabulary = Vocabulary::new(
    "gender, sex, education, educ, income, salary, team, department, dept, region, country, state,
     province, city, location, site, office, role, grade, level, class, group, cohort, segment,
     condition, wave, race, ethnic*, marital, religion, occupation, seniority, semester,
     year of study, geslacht, opleiding,
     inkomen, afdeling, regio, geschlecht, bildung, einkommen, abteilung, genre, sexe, revenu*,
     genero, sexo, ingresos, sesso, reddito, renda, escolaridade",
);

/// Marks a question that asks for people's own words.
pub(crate) static OWN_WORDS: Vocabulary = Vocabulary::new(
    "comment, comments, anything else, remark*, feedback, suggest*, verbatim*, explain, elaborate,
     specify, own words, tell us, thoughts, improve, praise, notes, why, opmerking*, toelicht*,
     kommentar*, anmerkung*, commentaire*, remarque*, comentario*, sugerencia*, commenti,
     suggeriment*, sugest*",
);

/// What people type into a comment box to say nothing.
pub(crate) static FILLER: Vocabulary = Vocabulary::new(
    ", no, none, nothing, nope, na, n a, nil, no comment, no comments, not really, no thanks,
     thanks, thank you, ok, good, nee, geen, niets, nvt, nein, nichts, keine, non, rien, ras, nada,
     ninguno, niente, nessuno, nao, nenhum",
);
