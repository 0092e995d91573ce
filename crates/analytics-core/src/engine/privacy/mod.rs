//! The small-group rules, on counts alone. `docs/privacy.md` says what they promise.

mod exposure;
mod grid;
mod line;
mod protection;

pub(super) use grid::{Coordinates, Grid, GridCell, MOST_DIMENSIONS, Role};
pub(super) use line::hide_along;
