//! Declares a route and its documentation together.

use std::{pin::Pin, sync::Arc};

use axum::{
    Json,
    extract::{Request, State},
    http::Method,
    response::{IntoResponse, Response},
    routing::{MethodFilter, MethodRouter, on},
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use service::{Policy, Result, wire};

use crate::{
    Problem,
    incoming::{Api, Incoming},
};

/// Makes a schema, and adds the types that it refers to as components of the document.
pub(crate) type SchemaFn = Box<dyn Fn(&mut SchemaGenerator) -> Schema>;

/// A handler with its type erased. `axum` generates much code for each handler type, so all
/// endpoints share this one.
type Handler = Arc<dyn Fn(Incoming) -> ResponseFuture + Send + Sync>;
type ResponseFuture = Pin<Box<dyn Future<Output = Result<Response>> + Send>>;

pub(crate) struct Endpoint {
    pub(crate) method: Method,
    /// Below `/api/v1`, with parameters in braces.
    pub(crate) path: String,
    pub(crate) policy: Policy,
    pub(crate) summary: &'static str,
    /// The schema of the query string as one object.
    pub(crate) query: wire::Object,
    /// The name of a header, and what it does.
    pub(crate) header: Option<(&'static str, &'static str)>,
    /// The media type of the body, and its schema.
    pub(crate) body: Option<(&'static str, SchemaFn)>,
    /// The media types of the reply.
    pub(crate) media_types: Vec<&'static str>,
    pub(crate) reply: SchemaFn,
    handler: Handler,
}

impl Endpoint {
    /// An endpoint that answers with `handle`'s result as JSON, and documents that type.
    pub(crate) fn new<T, F>(
        route: (Method, &str),
        policy: Policy,
        summary: &'static str,
        handle: impl Fn(Incoming) -> F + Send + Sync + 'static,
    ) -> Self
    where
        T: Serialize + JsonSchema + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let handler: Handler = Arc::new(move |incoming| {
            let reply = handle(incoming);
            Box::pin(async { Ok(Json(reply.await?).into_response()) })
        });
        Self::with_handler(route, policy, summary, &["application/json"], handler)
            .with_reply(Box::new(SchemaGenerator::subschema_for::<T>))
    }

    /// An endpoint that answers with a file of one of these media types.
    pub(crate) fn file<F>(
        route: (Method, &str),
        policy: Policy,
        summary: &'static str,
        media_types: &[&'static str],
        handle: impl Fn(Incoming) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Response>> + Send + 'static,
    {
        let handler: Handler = Arc::new(move |incoming| Box::pin(handle(incoming)));
        Self::with_handler(route, policy, summary, media_types, handler)
    }

    fn with_handler(
        (method, path): (Method, &str),
        policy: Policy,
        summary: &'static str,
        media_types: &[&'static str],
        handler: Handler,
    ) -> Self {
        Self {
            method,
            path: path.to_owned(),
            policy,
            summary,
            query: wire::Object::new(),
            header: None,
            body: None,
            media_types: media_types.to_vec(),
            reply: inline_schema(json_schema!({ "type": "string", "format": "binary" })),
            handler,
        }
    }

    /// The route, which authenticates the caller and then runs the handler.
    pub(crate) fn route(&self) -> MethodRouter<Api> {
        let filter = MethodFilter::try_from(self.method.clone()).unwrap_or(MethodFilter::POST);
        let policy = self.policy;
        let handler = self.handler.clone();
        on(filter, move |State(api): State<Api>, request: Request| async move {
            let incoming = Incoming::new(&api, policy, request).await?;
            Ok::<_, Problem>(handler(incoming).await?)
        })
    }

    /// Documents an optional header that the handler reads.
    pub(crate) fn with_header(self, name: &'static str, about: &'static str) -> Self {
        Self { header: Some((name, about)), ..self }
    }

    /// Documents the JSON body that the handler reads.
    pub(crate) fn with_json<B: JsonSchema + 'static>(self) -> Self {
        self.with_body("application/json", Box::new(SchemaGenerator::subschema_for::<B>))
    }

    /// Documents the query string that the handler reads.
    pub(crate) fn with_query<Q: JsonSchema>(self) -> Self {
        Self { query: wire::input_schema::<Q>(), ..self }
    }

    /// Documents the body that the handler reads.
    pub(crate) fn with_body(self, media_type: &'static str, schema: SchemaFn) -> Self {
        Self { body: Some((media_type, schema)), ..self }
    }

    /// Documents a reply whose schema does not follow from its Rust type.
    pub(crate) fn with_reply(self, reply: SchemaFn) -> Self {
        Self { reply, ..self }
    }
}

/// A schema that refers to no components.
pub(crate) fn inline_schema(schema: impl Into<Schema>) -> SchemaFn {
    let schema = schema.into();
    Box::new(move |_| schema.clone())
}
