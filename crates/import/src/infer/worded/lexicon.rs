//! The words of rating scales in English, Dutch, German, French, Spanish, Italian and Portuguese.

use crate::spelling::Vocabulary;

/// The degrees of never, rarely, sometimes, often and always.
pub(super) const FREQUENCIES: [i32; 5] = [-90, -41, 1, 41, 90];

/// Labels with a fixed degree, whatever the other labels are.
pub(super) const FIXED: &[(i32, &str)] = &[
    (-90, "never, nooit, nie, niemals, jamais, nunca, mai, none, none at all, nothing, nothing at all,
           none of the time"),
    (-70, "terrible, awful, horrible, verschrikkelijk, pessimo, pessima, pesimo, pesima,
           ungenugend"),
    (-61, "almost never, hardly ever, bijna nooit, fast nie, presque jamais, casi nunca, quasi mai, quase nunca"),
    (-51, "very rarely, zeer zelden, sehr selten, tres rarement, less than once a year, less than once per year"),
    (-45, "far below expectations, well below expectations, far below average,
           to a very small extent, to a very little extent"),
    (-41, "rarely, seldom, zelden, selten, rarement, rara vez, raramente, pocas veces, di rado,
           a little of the time"),
    (-35, "below expectations, did not meet expectations, does not meet expectations,
           needs improvement, to a small extent, to a little extent, to a limited extent"),
    (-31, "yearly, annually, once a year, less than once a month, less than monthly"),
    (-25, "below average, onvoldoende, insuffisant, insuficiente, insufficiente, mangelhaft"),
    (-15, "ausreichend, several days"),
    (-11, "occasionally, once in a while, af en toe, gelegentlich, occasionnellement, ocasionalmente,
           occasionalmente, a few times a year, several times a year, several times per year, matig,
           de vez en cuando, de vez em quando, de temps en temps, ab und zu, ogni tanto"),
    (0, "fair, ok, okay, average, medium, middle, moderate, so so, acceptable, adequate, gemiddeld,
         voldoende, mittel, mittelmassig, durchschnittlich, befriedigend, moyen, moyenne, passable,
         regular, medio, media, aceptable, sufficiente, razoavel,
         about right, just right, just about right"),
    (1, "sometimes, soms, manchmal, parfois, quelquefois, a veces, algunas veces, a volte,
         qualche volta, talvolta, as vezes, algumas vezes, some of the time,
         to some extent"),
    (3, "met expectations, meets expectations, as expected"),
    (5, "monthly, once a month, maandelijks, monatlich, mensualmente, mensilmente, mensalmente"),
    (8, "satisfactory"),
    (11, "about half the time, a few times a month, several times a month, regelmatig"),
    (21, "some, a moderate amount, above average, to a moderate extent, more than half the days"),
    (25, "above expectations"),
    (31, "weekly, once a week, wekelijks, wochentlich, semanalmente, settimanalmente"),
    (41, "often, frequently, vaak, oft, haufig, souvent, a menudo, frecuentemente, con frecuencia,
          muchas veces, spesso, frequentemente, muitas vezes, quite a bit, quite a lot,
          to a great extent, to a large extent"),
    (43, "exceeded expectations, exceeds expectations"),
    (45, "a few times a week, several times a week"),
    (51, "very often, very frequently, usually, most of the time, heel vaak, zeer vaak, meestal,
          sehr oft, sehr haufig, meistens, tres souvent, muy a menudo, molto spesso, a lot"),
    (61, "almost always, bijna altijd, fast immer, presque toujours, casi siempre, quasi sempre,
          quase sempre, daily, every day, dagelijks, taglich, tous les jours, diariamente,
          ogni giorno, a great deal, great, otimo, otima, ottimo, ottima, nearly every day"),
    (65, "far above expectations, far exceeded expectations, far above average,
          to a very great extent, to a very large extent"),
    (70, "excellent, uitstekend, ausgezeichnet, hervorragend, excelente, eccellente"),
    (80, "outstanding, exceptional"),
    (90, "always, all the time, all of the time, altijd, immer, toujours, siempre, sempre"),
];

/// Words that say how strong a quality is. Those with a negative degree include a negation.
pub(super) const STRENGTHS: &[(i32, &str)] = &[
    (-60, "at all, du tout, gar nicht, nada, en absoluto, per niente, per nulla, niente, affatto"),
    (-50, "very little, tres peu, muy poco, muito pouco, molto poco, sehr wenig"),
    (-20, "hardly, barely, weinig, nauwelijks, wenig, weniger, kaum, peu, poco, pouco"),
    (
        10,
        "slightly, a little, only a little, a bit, mildly, een beetje, ein wenig, etwas, un peu,
          legerement, un poco, ligeramente, un po, leggermente, um pouco, ligeiramente",
    ),
    (
        20,
        "somewhat, partly, partially, tend to, rather, probably, enigszins, eerder, deels, eher,
          teilweise, plutot, algo, parcialmente, parzialmente, piuttosto, in parte, em parte",
    ),
    (
        30,
        "moderately, a moderate amount, redelijk, massig, moyennement, moderement, moderadamente, medianamente,
          moderatamente, razoavelmente",
    ),
    (
        35,
        "fairly, quite, pretty, mostly, tamelijk, vrij, grotendeels, ziemlich, uberwiegend, assez,
          bastante, abbastanza",
    ),
    (
        50,
        "very, very much, a lot, much, far, really, too, so, highly, zeer, heel, erg, veel, sehr, viel,
          tres, beaucoup, muy, mucho, molto, muito",
    ),
    (
        60,
        "a great deal, much too, far too, significantly,
          strongly, extremely, completely, totally, fully, entirely, absolutely, definitely,
          helemaal, volledig, sterk, uiterst, heel erg, totaal, voll und ganz, voll, vollig, ganz,
          vollkommen, uberhaupt, ausserst, stark, tout a fait, totalement, completement, fortement,
          extremement, totalmente, completamente, extremadamente, fuertemente, fortemente,
          del tutto, estremamente, assolutamente, pienamente, moltissimo, extremamente, plenamente",
    ),
];

pub(super) static NEGATIONS: Vocabulary =
    Vocabulary::new("not, no, dont, niet, nicht, pas, non, nao");

/// Words that add nothing to a quality.
pub(super) static FILLERS: Vocabulary = Vocabulary::new(
    "i, im, am, do, is, it, yes, mee, ik, ben, het, er, ich, stimme, lehne, trifft, bin, je, suis, ne, en,
     de, estoy, in, sono, estou, a, e, o",
);

pub(super) static NEUTRAL: Vocabulary = Vocabulary::new(
    "neutr*, neither, nor, undecided, indifferen*, indiferente, same, no change, might or might not,
     noch, weder, teils, unentschieden, gelijk, gleich, igual, uguale, indeciso",
);

pub(super) static NEUTRAL_START: Vocabulary = Vocabulary::new(
    "ni, nem, ne daccordo, ne soddisf*, ne in, niet eens niet, niet oneens niet, niet mee eens niet,
     niet tevreden niet, niet ontevreden niet, nao concordo nem",
);

/// Qualities whose scales have as many points on either side.
pub(super) static TWO_SIDED: Vocabulary = Vocabulary::new(
    "agree, disagree, satisf*, dissatisf*, unsatisf*, insatisf*, likely, unlikely, favo*, unfavo*,
     easy, happy, unhappy, positiv*, negativ*, support, oppose, approve, disapprove, eens, oneens,
     tevreden, ontevreden, zu, zufrieden, unzufrieden, daccord, desaccord, acuerdo, desacuerdo,
     daccordo, disaccordo, soddisf*, insoddisf*, concordo, discordo, important*",
);

static POSITIVE: Vocabulary = Vocabulary::new(
    "agree, satisf*, likely, favo*, easy, happy, positiv*, support*, approve, important*, good, well,
     high, better, useful, helpful, clear, confident, familiar, interest*, effective, comfortable,
     relevant, fast, like, safe, friendly, true, concerned, valuable, more,
     long, increase*, improved,
     eens, tevreden, goed, hoog, beter, belangrijk, waarschijnlijk, makkelijk, gemakkelijk,
     duidelijk, nuttig, zu, zufrieden, gut, hoch, besser, wichtig, wahrscheinlich, einfach, leicht,
     hilfreich, daccord, accord, bon, bonne, bien, eleve, facil*, probab*, util*, acuerdo, bueno,
     buena, alto, alta, mejor, daccordo, accordo, soddisf*, buono, buona, concordo, bom, boa,
     provavel, content*",
);

pub(super) static NEGATIVE: Vocabulary = Vocabulary::new(
    "bad, badly, poor, poorly, low, worse, difficult, hard, slow, oppose*, negativ*, false, less,
     short, decrease*, worsened, ab,
     useless, slecht, slechter, laag, moeilijk, schlecht, schlechter, niedrig, gering, schwierig,
     schwer, mauvais, mauvaise, faible, difficile, malo, mala, mal, bajo, baja, peor, dificil,
     scarso, scarsa, cattivo, basso, bassa, discordo, ruim, mau, baixo, baixa, pior",
);

/// Prefixes that turn a quality into its opposite.
pub(super) const PREFIXES: [&str; 9] = ["un", "dis", "in", "im", "ir", "on", "des", "me", "s"];

pub(super) fn is_positive(quality: &str) -> bool {
    POSITIVE.matches_start(quality)
}
