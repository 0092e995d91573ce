//! What holds for every analysis. These loop over the registry, so a new one is covered at once.

mod anonymous;
mod calls;
mod degenerate;
mod planted;
mod schemas;
mod size;
mod validate;
