//! Embeddable survey analytics that protects small groups.
