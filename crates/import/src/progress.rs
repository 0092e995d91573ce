//! Reporting how much of a file has been read.

/// A callback that receives the share of the file read so far, from 0 to 1. It is called from
/// several threads.
pub type OnProgress<'a> = &'a (dyn Fn(f64) + Sync);
