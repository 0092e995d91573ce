//! Values over time. The line breaks at a period that is hidden.

use analytics_core::report::Mark;

use super::{
    caption,
    drawing::{Drawing, Layout},
    extent, plot, spoken_marks,
    text::{clip, widest, width_of},
    written,
};

const MOST_LABEL_WIDTH: f64 = 100.0;

pub(super) fn draw(layout: Layout, unit: &str, marks: &[Mark]) -> Drawing {
    let mut drawing = Drawing::new(layout, spoken_marks("Line chart", unit, marks));
    let (scale, area) = plot::frame(&mut drawing, &caption(unit, marks), extent(marks));
    let step = area.width / marks.len() as f64;
    let x_of = |index: usize| area.left + (index as f64 + 0.5) * step;
    let points: Vec<_> = marks
        .iter()
        .enumerate()
        .map(|(index, mark)| Some((x_of(index), scale.at(mark.value?))))
        .collect();

    for (mark, point) in marks.iter().zip(&points) {
        if let (Some((x, _)), Some((low, high))) = (*point, mark.interval) {
            drawing.line(
                &[(x, scale.at(low)), (x, scale.at(high))],
                if step < 12.0 { "axis" } else { "range" },
            );
        }
    }
    for run in points.split(Option::is_none).filter(|run| run.len() > 1) {
        drawing.line(&run.iter().flatten().copied().collect::<Vec<_>>(), "trend");
    }
    let values = marks.iter().filter_map(|mark| Some(written(mark.value?, unit)));
    let has_room_for_values = widest(values) + 14.0 <= step;
    for (index, mark) in marks.iter().enumerate() {
        let x = x_of(index);
        let Some(value) = mark.value else {
            drawing.text((x, area.bottom() - 9.0), "×", "soft middle");
            continue;
        };
        drawing.dot((x, scale.at(value)));
        if has_room_for_values {
            let top = scale.at(mark.interval.map_or(value, |(_, high)| high));
            drawing.text((x, top - 13.0), written(value, unit), "strong middle halo");
        }
    }

    let room = widest(marks.iter().map(|mark| &mark.label)).min(MOST_LABEL_WIDTH) + 10.0;
    for (index, mark) in marks.iter().enumerate().step_by(((room / step).ceil() as usize).max(1)) {
        let label = clip(&mark.label, MOST_LABEL_WIDTH);
        let half = width_of(&label) / 2.0;
        let x = x_of(index).min(layout.width() - half).max(half);
        drawing.text((x, area.bottom() + 15.0), label, "soft middle");
    }
    if points.contains(&None) {
        drawing.remark(area.left, "× hidden");
    }
    for mark in marks {
        if let Some(remark) = &mark.remark {
            drawing.remark(area.left, &format!("{}: {remark}", mark.label));
        }
    }
    drawing
}
