//! Reads survey exports into one neutral data set.
