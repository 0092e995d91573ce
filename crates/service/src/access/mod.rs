//! Who is calling, and what they may do.

mod authenticate;
mod caller;
mod delegate;
mod identity;
mod level;
mod password;
mod rate;
mod respondent;
mod rights;
mod scope;
mod secret;
mod sent_form;
mod sign_in;

pub(crate) use caller::Actor;
pub use caller::{Caller, Channel};
pub use identity::Identity;
pub(crate) use level::Level;
pub use password::Password;
pub(crate) use password::email_address;
pub(crate) use rate::{FormRate, RateLimit};
pub use respondent::Respondent;
pub use scope::Scope;
pub(crate) use secret::{Secret, digest, random_hex};
pub use sent_form::{ClaimedForm, FormArrival};
pub(crate) use sign_in::LINK_LIFE;
pub use sign_in::{Admission, SignedIn, Welcome};
