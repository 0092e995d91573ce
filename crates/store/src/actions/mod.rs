//! What agents propose, what comes of it, and the mail that it sends.

mod approvals;
mod contacts;
mod decision;
mod outbox;
mod permissions;
mod saved;
mod sources;
mod tables;

pub use self::{
    approvals::{Approval, ApprovalState, Details, Proposal},
    contacts::{ContactList, Subscription},
    decision::{Decision, Deed},
    outbox::{ClaimedMail, Delivery, DeliveryState, Recipients},
    permissions::DecisionCount,
    saved::{NewReport, ReportHead, Segment},
    sources::{Rewrite, Rewrites, Rewritten, SavedText},
};
