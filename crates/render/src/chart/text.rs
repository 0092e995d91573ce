//! Fits text into a width. The reader's font is not known, so widths are generous estimates.

use textwrap::core::display_width;

/// The height of a line.
pub(super) const LINE: f64 = 17.0;
/// The width of a letter. One from China, Japan or Korea takes two.
const LETTER: f64 = 7.2;

pub(super) fn width_of(text: &str) -> f64 {
    display_width(text) as f64 * LETTER
}

pub(super) fn widest<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> f64 {
    texts.into_iter().map(|text| width_of(text.as_ref())).fold(0.0, f64::max)
}

/// At most `most` lines of at most `width`, the last with an ellipsis where text was left off.
pub(super) fn wrap(text: &str, width: f64, most: usize) -> Vec<String> {
    let letters = ((width / LETTER).round() as usize).max(2);
    let all = textwrap::wrap(text, letters);
    let mut lines: Vec<String> = all.iter().take(most).map(|line| line.to_string()).collect();
    if let Some(last) = lines.last_mut().filter(|_| all.len() > most) {
        while display_width(last) >= letters && last.pop().is_some() {}
        last.push('…');
    }
    lines
}

/// As much of `text` as fits on one line.
pub(super) fn clip(text: &str, width: f64) -> String {
    wrap(text, width, 1).concat()
}
