//! The shapes of a chart, which a template writes out and escapes.

use std::fmt;

use askama::Template;

use super::text::{LINE, wrap};

/// One SVG image. It grows downwards as things are added.
#[derive(Template)]
#[template(path = "drawing.html")]
pub(crate) struct Drawing {
    pub(super) layout: Layout,
    pub(super) height: f64,
    name: String,
    shapes: Vec<Shape>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Wide,
    Narrow,
}

enum Shape {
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
    /// An empty image, which a screen reader calls `name`.
    pub(super) fn new(layout: Layout, name: String) -> Self {
        Self { layout, height: 2.0, name, shapes: Vec::new() }
    }

    pub(super) fn rect(&mut self, area: Area, class: &'static str, fill: Option<String>) {
        self.shapes.push(Shape::Rect { area, class, fill });
    }

    pub(super) fn line(&mut self, points: &[(f64, f64)], class: &'static str) {
        self.shapes.push(Shape::Path { steps: steps_through(points), class });
    }

    /// Lines that go behind all that has been drawn.
    pub(super) fn underlay(&mut self, lines: &[[(f64, f64); 2]], class: &'static str) {
        let steps = lines.iter().map(|line| steps_through(line)).collect();
        self.shapes.insert(0, Shape::Path { steps, class });
    }

    pub(super) fn dot(&mut self, (x, y): (f64, f64)) {
        self.shapes.push(Shape::Dot { x, y });
    }

    /// One line of text, whose middle is at the height of `y`.
    pub(super) fn text(
        &mut self,
        (x, y): (f64, f64),
        text: impl Into<String>,
        class: &'static str,
    ) {
        self.shapes.push(Shape::Text { x, y: y + 4.5, text: text.into(), class });
    }

    /// Lines of text from `top` down.
    pub(super) fn lines(&mut self, (x, top): (f64, f64), lines: &[String], class: &'static str) {
        for (row, line) in lines.iter().enumerate() {
            self.text((x, top + (row as f64 + 0.5) * LINE), line, class);
        }
    }

    /// Adds quiet text underneath, from `left` to the right edge.
    pub(super) fn remark(&mut self, left: f64, text: &str) {
        let lines = wrap(text, self.layout.width() - left, 3);
        self.lines((left, self.height), &lines, "soft");
        self.height += lines.len() as f64 * LINE;
    }

    /// Says that only the first `shown` of `all` things were drawn.
    pub(super) fn admit_cut(&mut self, shown: usize, all: usize, things: &str) {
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

/// A coordinate. It is coarse, so that it says no more than the rounded figure beside it.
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
