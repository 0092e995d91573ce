//! Horizontal bars from zero, each with its label, its value and its interval.

use analytics_core::report::Mark;

use super::{
    HIDDEN, MOST_ROWS, caption,
    drawing::{Area, Drawing, Layout},
    extent,
    scale::Scale,
    spoken_marks,
    text::{LINE, widest, width_of, wrap},
    written,
};

const BAR: f64 = 20.0;
const GAP: f64 = 12.0;
const MOST_LABEL_WIDTH: f64 = 230.0;

/// Where the labels of rows go: beside them, or where there is no room above them.
pub(super) struct Rows {
    /// Where the bars may start.
    pub(super) left: f64,
}

impl Rows {
    pub(super) fn for_labels<'a>(layout: Layout, labels: impl Iterator<Item = &'a String>) -> Self {
        let width = widest(labels).min(MOST_LABEL_WIDTH);
        let is_beside = layout == Layout::Wide || width <= 60.0;
        Self { left: if is_beside { width + GAP } else { 0.0 } }
    }

    /// Adds a label, and gives the room for its bar.
    pub(super) fn add(&self, drawing: &mut Drawing, label: &str, height: f64) -> Area {
        let (left, start, whole) = (self.left, drawing.height, drawing.layout.width());
        let lines = wrap(label, if left > 0.0 { left - GAP } else { whole }, 3);
        let text_height = lines.len() as f64 * LINE;
        let (text_top, top) = match left > 0.0 {
            true if text_height > height => (start, start + (text_height - height) / 2.0),
            true => (start + (height - text_height) / 2.0, start),
            false => (start, start + text_height + 2.0),
        };
        drawing.lines((0.0, text_top), &lines, "");
        drawing.height = (top + height).max(text_top + text_height);
        Area { left, top, width: whole - left, height }
    }
}

pub(super) fn draw(layout: Layout, unit: &str, all: &[Mark]) -> Drawing {
    let mut drawing = Drawing::new(layout, spoken_marks("Bar chart", unit, all));
    let marks = &all[..all.len().min(MOST_ROWS)];
    let rows = Rows::for_labels(layout, marks.iter().map(|mark| &mark.label));
    let values = marks.iter().filter_map(|mark| Some(written(mark.value?, unit)));
    let right = layout.width() - widest(values) - GAP;
    let scale = Scale::covering(extent(marks).chain([0.0]), (right - rows.left) / 60.0);
    let scale = scale.across(rows.left + 1.0, right);

    let mut grid = Vec::new();
    for mark in marks {
        let room = rows.add(&mut drawing, &mark.label, BAR);
        grid.extend(scale.ticks().map(|(x, _)| [(x, room.top - 4.0), (x, room.bottom() + 4.0)]));
        draw_bar(&mut drawing, mark, unit, &scale, room);
        if let Some(remark) = &mark.remark {
            drawing.height += 3.0;
            drawing.remark(rows.left, remark);
            drawing.height += 2.0;
        }
        drawing.height += 8.0;
    }
    drawing.underlay(&grid, "grid");
    for (x, label) in scale.ticks() {
        let x = x.max(width_of(&label) / 2.0);
        drawing.text((x, drawing.height + 6.0), label, "soft middle");
    }
    drawing.height += LINE + 2.0;
    drawing.remark(rows.left, &caption(unit, marks));
    drawing.admit_cut(marks.len(), all.len(), "bars");
    drawing
}

fn draw_bar(drawing: &mut Drawing, mark: &Mark, unit: &str, scale: &Scale, room: Area) {
    let (zero, y) = (scale.at(0.0), room.middle().1);
    let Some(value) = mark.value else {
        return draw_hidden(drawing, Area { left: zero.min(room.right() - HIDDEN_WIDTH), ..room });
    };
    let end = scale.at(value);
    drawing.rect(Area { left: zero.min(end), width: (end - zero).abs(), ..room }, "bar", None);
    drawing.line(&[(zero, room.top - 4.0), (zero, room.bottom() + 4.0)], "axis");
    if let Some((low, high)) = mark.interval {
        let cap = |x: f64| [(x, y), (x, y - 4.0), (x, y + 4.0), (x, y)];
        drawing.line(&[cap(scale.at(low)), cap(scale.at(high))].concat(), "interval");
    }
    drawing.text((room.right(), y), written(value, unit), "strong end");
}

/// The mark of a withheld figure is always this wide, so that it hints at no value.
pub(super) const HIDDEN_WIDTH: f64 = 56.0;

pub(super) fn draw_hidden(drawing: &mut Drawing, room: Area) {
    let area = Area { width: HIDDEN_WIDTH - 1.0, ..room };
    drawing.rect(area, "withheld", None);
    drawing.text(area.middle(), HIDDEN, "soft middle");
}
