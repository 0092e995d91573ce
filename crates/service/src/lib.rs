//! The gate that every call to Peil passes through.
