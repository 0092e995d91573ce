//! The options that make the MCP endpoint an OAuth resource server.

use std::net::SocketAddr;

use anyhow::{Result, bail};
use clap::Args;
use mcp_adapter::ProtectedResource;
use service::{Issuer, Scope, Service};
use web::PublicUrl;

#[derive(Args)]
pub(super) struct OAuthOptions {
    /// An identity provider whose access tokens MCP accepts, exactly as their `iss` spells it
    #[arg(long, env = "PEIL_OAUTH_ISSUER", value_name = "URL")]
    oauth_issuer: Option<Issuer>,
    /// The `aud` of those tokens [default: the public URL, followed by /mcp]
    #[arg(long, env = "PEIL_OAUTH_AUDIENCE", value_name = "TEXT", requires = "oauth_issuer")]
    oauth_audience: Option<String>,
    /// A scope that clients are told to ask the provider for. Can be repeated
    #[arg(long, env = "PEIL_OAUTH_SCOPE", value_name = "SCOPE", value_delimiter = ',')]
    #[arg(default_value = "results")]
    oauth_scope: Vec<Scope>,
}

impl OAuthOptions {
    /// Makes the service trust the issuer, if there is one. The audience is never taken from a
    /// request, because its sender could name another server's audience.
    pub(super) fn apply(
        &self,
        service: &mut Service,
        public_url: Option<&PublicUrl>,
        address: SocketAddr,
    ) -> Result<Option<ProtectedResource>> {
        let Some(issuer) = self.oauth_issuer.clone() else { return Ok(None) };
        let site = match public_url {
            Some(url) if service::is_protected(&url.to_string()) => url.to_string(),
            None if address.ip().is_loopback() => format!("http://{address}"),
            _ => bail!(
                "OAuth needs the https address that clients reach this server by; give --public-url"
            ),
        };
        let site = site.to_lowercase();
        let scopes = self.oauth_scope.clone();
        let resource = ProtectedResource { site, issuer: issuer.clone(), scopes };
        service.trust(issuer, self.oauth_audience.clone().unwrap_or_else(|| resource.url()));
        Ok(Some(resource))
    }
}
