//! The database schema of Peil.
