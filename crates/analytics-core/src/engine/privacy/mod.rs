//! The small-group rules, on counts alone. `docs/privacy.md` says what they promise.

mod exposure;
mod grid;
mod layer;
mod line;

pub(super) use grid::{Coarser, Coordinates, Grid, GridCell, MOST_DIMENSIONS, Role, Source};
pub(super) use line::hide_along;
