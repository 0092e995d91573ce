//! The public address of this server.

use std::{fmt, str::FromStr};

use axum::http::{
    HeaderMap, Uri, header,
    uri::{Authority, Scheme},
};

/// A scheme and a host, as in `https://surveys.example.org`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicUrl {
    scheme: Scheme,
    authority: Authority,
}

impl PublicUrl {
    /// Its host and port.
    pub fn authority(&self) -> &Authority {
        &self.authority
    }

    /// The page on which the holder of a one-time link chooses a password.
    pub fn welcome_link(&self, secret: &str) -> String {
        format!("{self}/welcome/{secret}")
    }

    /// The address that a request was sent to. Behind a proxy that terminates TLS, the browser's `Origin`
    /// or the proxy's own header gives the scheme.
    pub(crate) fn of_request(headers: &HeaderMap) -> Self {
        let text = |name: &str| headers.get(name)?.to_str().ok();
        let is_secure = text("x-forwarded-proto") == Some("https")
            || text(header::ORIGIN.as_str()).is_some_and(|origin| origin.starts_with("https:"));
        let host = text(header::HOST.as_str()).and_then(|host| host.parse().ok());
        Self {
            scheme: if is_secure { Scheme::HTTPS } else { Scheme::HTTP },
            authority: host.unwrap_or_else(|| Authority::from_static("localhost")),
        }
    }

    /// Whether only this machine can open it.
    pub(crate) fn is_loopback(&self) -> bool {
        service::is_protected(&format!("http://{}", self.authority))
    }

    pub(crate) fn is_secure(&self) -> bool {
        self.scheme == Scheme::HTTPS
    }
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let uri = text.parse::<Uri>().ok().filter(|uri| uri.path() == "/" && uri.query().is_none());
        match uri.map(Uri::into_parts).map(|parts| (parts.scheme, parts.authority)) {
            Some((Some(scheme), Some(authority)))
                if [Scheme::HTTP, Scheme::HTTPS].contains(&scheme) =>
            {
                Ok(Self { scheme, authority })
            }
            _ => Err("give a scheme and a host without a path, as in https://surveys.example.org"),
        }
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}://{}", self.scheme, self.authority)
    }
}
