//! Dispatches each MCP method to its module, together with the caller.

use std::sync::{Arc, atomic::Ordering};

use axum::http::request::Parts;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, handler::server::common::reject_cursor, model::*,
    service::RequestContext,
};
use service::{Caller, Error};

use crate::{
    apps, descriptions, elicitation,
    error::{Result, protocol_error},
    prompts, resources,
    state::{RequestState, Session},
    tools,
};

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

/// How long a client may cache the tool list. It changes only with the user's roles or a new
/// release.
const TOOL_LIST_TTL_MS: u64 = 300_000;

pub(crate) enum Handler {
    /// Each request carries its own caller.
    Http,
    /// One caller for the life of the process.
    Stdio(Arc<Session>),
}

impl Handler {
    fn caller<'a>(&'a self, context: &'a Context) -> Result<&'a Caller> {
        match self {
            Self::Stdio(session) => Ok(&session.caller),
            Self::Http => state_of(context)
                .map(|state| &state.caller)
                .ok_or_else(|| ErrorData::internal_error("the request has no caller", None)),
        }
    }
}

fn state_of(context: &Context) -> Option<&Arc<RequestState>> {
    context.extensions.get::<Parts>()?.extensions.get()
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder().enable_tools();
        let (capabilities, instructions) = match self {
            Self::Stdio(session) if session.caller.has_list() => {
                (tools.build(), descriptions::ON_LISTS)
            }
            _ => {
                let all = tools.enable_prompts().enable_resources();
                (all.enable_extensions_with(apps::extension()).build(), descriptions::ON_SURVEYS)
            }
        };
        let peil = Implementation::new("peil", env!("CARGO_PKG_VERSION")).with_title("Peil");
        ServerConfig::new(capabilities).with_server_info(peil).with_instructions(instructions)
    }

    async fn list_tools(&self, page: Page, context: Context) -> Result<ListToolsResult> {
        reject_cursor(page.as_ref())?;
        let list = ListToolsResult::with_all_items(tools::list(self.caller(&context)?));
        Ok(list.with_ttl_ms(TOOL_LIST_TTL_MS).with_cache_scope(CacheScope::Private))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse> {
        if let Some(state) = state_of(&context) {
            state.has_called.store(true, Ordering::Release);
        }
        let capabilities = match self {
            Self::Http => context.meta.client_capabilities(),
            Self::Stdio(session) => {
                session.take(&context.id);
                context.client_capabilities()
            }
        };
        let client = tools::ClientSupport {
            shows_charts: apps::may_be_shown(capabilities),
            opens_links: elicitation::is_possible(&request, &context.meta),
        };
        // The call is polled first, so that it reaches the audit trail even if it is cancelled at once.
        tokio::select! {
            biased;
            response = tools::call(self.caller(&context)?, request, client) => response,
            () = context.ct.cancelled() => Err(protocol_error(Error::cancelled())),
        }
    }

    async fn list_prompts(&self, page: Page, context: Context) -> Result<ListPromptsResult> {
        reject_cursor(page.as_ref())?;
        let list = ListPromptsResult::with_all_items(prompts::list(self.caller(&context)?));
        Ok(list.with_cache_scope(CacheScope::Private))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Result<GetPromptResponse> {
        Ok(prompts::get(self.caller(&context)?, request).await?.into())
    }

    async fn list_resources(&self, page: Page, context: Context) -> Result<ListResourcesResult> {
        let list = resources::list(self.caller(&context)?, page.and_then(|page| page.cursor));
        Ok(list.await?.with_cache_scope(CacheScope::Private))
    }

    async fn list_resource_templates(
        &self,
        page: Page,
        context: Context,
    ) -> Result<ListResourceTemplatesResult> {
        reject_cursor(page.as_ref())?;
        let templates = resources::templates(self.caller(&context)?);
        Ok(ListResourceTemplatesResult::with_all_items(templates)
            .with_cache_scope(CacheScope::Private))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Context,
    ) -> Result<ReadResourceResponse> {
        let contents = match request.uri.as_str() {
            apps::URI => apps::view(),
            uri => resources::read(self.caller(&context)?, uri).await?,
        };
        Ok(ReadResourceResult::new(vec![contents]).with_cache_scope(CacheScope::Private).into())
    }
}
