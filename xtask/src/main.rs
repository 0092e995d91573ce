//! Development tasks for Peil.

fn main() {}
