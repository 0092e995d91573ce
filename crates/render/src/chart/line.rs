//! Values over time. The line breaks at a period that is hidden.

use analytics_core::report::Mark;

use super::{
    alt_text_of_marks, caption,
    drawing::{Drawing, Layout},
    extent, format_value, plot,
    text::{clip, widest, width_of},
};

const MAX_LABEL_WIDTH: f64 = 100.0;
/// With periods closer than this, intervals are drawn as thin lines so that they do not merge.
const MIN_STEP_FOR_WIDE_INTERVALS: f64 = 12.0;

pub(super) fn draw(layout: Layout, unit: &str, marks: &[Mark]) -> Drawing {
    let mut drawing = Drawing::new(layout, alt_text_of_marks("Line chart", unit, marks));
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
                if step < MIN_STEP_FOR_WIDE_INTERVALS { "axis" } else { "range" },
            );
        }
    }
    for run in points.split(Option::is_none).filter(|run| run.len() > 1) {
        drawing.line(&run.iter().flatten().copied().collect::<Vec<_>>(), "trend");
    }
    let values = marks.iter().filter_map(|mark| Some(format_value(mark.value?, unit)));
    let values_fit = widest(values) + 14.0 <= step;
    for (index, mark) in marks.iter().enumerate() {
        let x = x_of(index);
        let Some(value) = mark.value else {
            drawing.text((x, area.bottom() - 9.0), "×", "soft middle");
            continue;
        };
        drawing.dot((x, scale.at(value)));
        if values_fit {
            let top = scale.at(mark.interval.map_or(value, |(_, high)| high));
            drawing.text((x, top - 13.0), format_value(value, unit), "strong middle halo");
        }
    }

    let label_width = widest(marks.iter().map(|mark| &mark.label)).min(MAX_LABEL_WIDTH) + 10.0;
    for (index, mark) in
        marks.iter().enumerate().step_by(((label_width / step).ceil() as usize).max(1))
    {
        let label = clip(&mark.label, MAX_LABEL_WIDTH);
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
