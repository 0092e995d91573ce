//! The shapes of a chart, which a template writes out and escapes.

use std::fmt;

use askama::Template;

use super::text::{LINE_HEIGHT, MAX_LINES, wrap};

/// One SVG image. It grows downwards as things are added.
#[derive(Template)]
#[template(path = "drawing.html")]
pub(crate) struct Drawing {
    pub(super) layout: Layout,
    pub(super) height: f64,
    name: String,
    elements: Vec<Element>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Wide,
    Narrow,
}

enum Element {
    Rect { area: Area, class: &'static str, fill: Option<String> },
    Path { steps: String, class: &'static str },
    Dot { x: f64, y: f64 },
    Text { x: f64, y: f64, text: String, class: &'static str },
}

#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) left: f64,
    pub(super) top: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

impl Layout {
    pub(super) fn width(self) -> f64 {
        match self {
            Self::Wide => 720.0,
            Self::Narrow => 330.0,
        }
    }

    fn class(self) -> &'static str {
        match self {
            Self::Wide => "wide",
            Self::Narrow => "narrow",
        }
    }
}

impl Drawing {
    /// An empty image with `name` as its label for screen readers.
    pub(super) fn new(layout: Layout, name: String) -> Self {
        Self { layout, height: 2.0, name, elements: Vec::new() }
    }

    pub(super) fn rect(&mut self, area: Area, class: &'static str, fill: Option<String>) {
        self.elements.push(Element::Rect { area, class, fill });
    }

    pub(super) fn line(&mut self, points: &[(f64, f64)], class: &'static str) {
        self.elements.push(Element::Path { steps: steps_through(points), class });
    }

    /// Adds lines behind everything that has been drawn.
    pub(super) fn underlay(&mut self, lines: &[[(f64, f64); 2]], class: &'static str) {
        let steps = lines.iter().map(|line| steps_through(line)).collect();
        self.elements.insert(0, Element::Path { steps, class });
    }

    pub(super) fn dot(&mut self, (x, y): (f64, f64)) {
        self.elements.push(Element::Dot { x, y });
    }

    /// Adds one line of text, centred vertically on `y`.
    pub(super) fn text(
        &mut self,
        (x, y): (f64, f64),
        text: impl Into<String>,
        class: &'static str,
    ) {
        self.elements.push(Element::Text { x, y: y + 4.5, text: text.into(), class });
    }

    /// Lines of text from `top` down.
    pub(super) fn lines(&mut self, (x, top): (f64, f64), lines: &[String], class: &'static str) {
        for (row, line) in lines.iter().enumerate() {
            self.text((x, top + (row as f64 + 0.5) * LINE_HEIGHT), line, class);
        }
    }

    /// Adds muted text at the bottom, from `left` to the right edge.
    pub(super) fn remark(&mut self, left: f64, text: &str) {
        let lines = wrap(text, self.layout.width() - left, MAX_LINES);
        self.lines((left, self.height), &lines, "soft");
        self.height += lines.len() as f64 * LINE_HEIGHT;
    }

    /// Says that only the first `shown` of `all` things were drawn.
    pub(super) fn note_truncation(&mut self, shown: usize, all: usize, things: &str) {
        if shown < all {
            self.remark(0.0, &format!("The first {shown} of {all} {things} are drawn."));
        }
    }
}

impl Area {
    pub(super) fn right(self) -> f64 {
        self.left + self.width
    }

    pub(super) fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub(super) fn middle(self) -> (f64, f64) {
        (self.left + self.width / 2.0, self.top + self.height / 2.0)
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.left < other.right()
            && other.left < self.right()
            && self.top < other.bottom()
            && other.top < self.bottom()
    }
}

fn steps_through(points: &[(f64, f64)]) -> String {
    let pairs: Vec<_> =
        points.iter().map(|(x, y)| format!("{} {}", Px::of(x), Px::of(y))).collect();
    format!("M{}", pairs.join("L"))
}

/// A coordinate, rounded to half a pixel so that it reveals no more than the rounded figure beside
/// it.
struct Px(f64);

impl Px {
    fn of(position: &f64) -> Self {
        Self(if position.is_finite() { (position * 2.0).round() / 2.0 + 0.0 } else { 0.0 })
    }
}

impl fmt::Display for Px {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
