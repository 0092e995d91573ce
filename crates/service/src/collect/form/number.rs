//! Numbers as people type them, with a decimal point or a decimal comma.

/// Reads a typed number. The error tells the person how to type it instead.
pub fn read_number(typed: &str) -> Result<f64, String> {
    let typed = typed.trim().replace('−', "-");
    let with_point = typed.replace(',', ".");
    let Some(number) = with_point.parse().ok().filter(|number: &f64| number.is_finite()) else {
        return Err("Enter a number such as 1200 or 3.5, with no unit and no thousands separator."
            .to_owned());
    };
    if could_be_thousands(&with_point) {
        let thousands = with_point.replace('.', "");
        let decimal = write_number(number);
        return Err(format!("“{typed}” can be read in two ways. Enter {thousands} or {decimal}."));
    }
    Ok(number)
}

/// Writes a number so that [`read_number`] reads it back.
pub fn write_number(number: f64) -> String {
    let written = number.to_string();
    if could_be_thousands(&written) { written + "0" } else { written }
}

/// Whether the point could be a thousands separator, as in 1.250.
fn could_be_thousands(number: &str) -> bool {
    let Some((whole, fraction)) = number.trim_start_matches(['-', '+']).split_once('.') else {
        return false;
    };
    (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
        && fraction.len() == 3
        && fraction.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_mark_is_decimal_unless_it_could_separate_thousands() {
        for (typed, number) in
            [("2,5", 2.5), (" 2.5", 2.5), ("−0,125", -0.125), (",5", 0.5), ("1250,125", 1250.125)]
        {
            assert_eq!(read_number(typed), Ok(number), "{typed}");
        }
        for typed in ["1,250", "1.250"] {
            assert!(read_number(typed).unwrap_err().ends_with("Enter 1250 or 1.25."));
        }
        for typed in ["1,250.5", "1 250", "1,2,3", "2 kg", "inf", "NaN", "1e999", ""] {
            assert!(read_number(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn what_is_written_reads_back() {
        for number in [1.125, -999.999, 0.125, 1250.0, 2.5] {
            assert_eq!(read_number(&write_number(number)), Ok(number));
        }
    }
}
