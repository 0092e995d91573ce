//! The frame of line and scatter charts: a caption and a vertical axis.

use super::{
    drawing::{Area, Drawing, Layout},
    scale::Scale,
    text::{LINE_HEIGHT, widest},
};

/// Adds a vertical axis for `values`. Returns its scale and the plot area beside it.
pub(super) fn frame(
    drawing: &mut Drawing,
    caption: &str,
    values: impl Iterator<Item = f64>,
) -> (Scale, Area) {
    drawing.remark(0.0, caption);
    let height = if drawing.layout == Layout::Wide { 280.0 } else { 230.0 };
    let top = drawing.height + LINE_HEIGHT + 4.0;
    let scale = Scale::covering(values, 6.0).across(top + height, top);
    let left = widest(scale.ticks().map(|(_, label)| label)) + 10.0;
    let area = Area { left, top, width: drawing.layout.width() - left - 14.0, height };

    let grid: Vec<_> = scale.ticks().map(|(y, _)| [(left, y), (area.right(), y)]).collect();
    drawing.underlay(&grid, "grid");
    for (y, label) in scale.ticks() {
        drawing.text((left - 8.0, y), label, "soft end");
    }
    drawing.height = area.bottom() + LINE_HEIGHT + 10.0;
    (scale, area)
}
