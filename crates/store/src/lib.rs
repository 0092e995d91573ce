//! Surveys, tokens and the audit trail in a database.
