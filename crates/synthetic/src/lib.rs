//! Seeded surveys for the demo and the benchmarks.
