//! One declaration for a route and its documentation.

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

/// Makes a schema, and adds the types that it refers to to the document's components.
pub(crate) type Describe = Box<dyn Fn(&mut SchemaGenerator) -> Schema>;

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
    pub(crate) body: Option<(&'static str, Describe)>,
    /// Those of the reply.
    pub(crate) media_types: Vec<&'static str>,
    pub(crate) reply: Describe,
    pub(crate) handler: MethodRouter<Api>,
}

impl Endpoint {
    /// An endpoint that answers with `handle`'s result as JSON, and documents that type.
    pub(crate) fn new<T, F>(
        route: (Method, &str),
        policy: Policy,
        summary: &'static str,
        handle: impl Fn(Incoming) -> F + Clone + Send + Sync + 'static,
    ) -> Self
    where
        T: Serialize + JsonSchema + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let handle = move |incoming| {
            let reply = handle(incoming);
            async { Ok(Json(reply.await?).into_response()) }
        };
        let file = Self::file(route, policy, (summary, &["application/json"]), handle);
        file.with_reply(Box::new(SchemaGenerator::subschema_for::<T>))
    }

    /// An endpoint that answers with a file of one of these media types.
    pub(crate) fn file<F>(
        (method, path): (Method, &str),
        policy: Policy,
        (summary, media_types): (&'static str, &[&'static str]),
        handle: impl Fn(Incoming) -> F + Clone + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Response>> + Send + 'static,
    {
        let filter = MethodFilter::try_from(method.clone()).unwrap_or(MethodFilter::POST);
        let serve = move |State(api): State<Api>, request: Request| async move {
            let incoming = Incoming::new(&api, policy, request).await?;
            Ok::<_, Problem>(handle(incoming).await?)
        };
        Self {
            method,
            path: path.to_owned(),
            policy,
            summary,
            query: wire::Object::new(),
            header: None,
            body: None,
            media_types: media_types.to_vec(),
            reply: as_is(json_schema!({ "type": "string", "format": "binary" })),
            handler: on(filter, serve),
        }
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
    pub(crate) fn with_body(self, media_type: &'static str, schema: Describe) -> Self {
        Self { body: Some((media_type, schema)), ..self }
    }

    /// Documents a reply whose schema its type does not give.
    pub(crate) fn with_reply(self, reply: Describe) -> Self {
        Self { reply, ..self }
    }
}

/// A schema that is complete in itself.
pub(crate) fn as_is(schema: impl Into<Schema>) -> Describe {
    let schema = schema.into();
    Box::new(move |_| schema.clone())
}
