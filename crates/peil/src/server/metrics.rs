//! `/metrics` for Prometheus, which has an address of its own so that no proxy publishes it.

use std::sync::Arc;

use axum::{
    Router,
    http::{StatusCode, header},
    routing::get,
};
use prometheus_client::{
    encoding::text::encode,
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};
use service::Service;

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// The traffic counters of one listener. Clones share them.
#[derive(Clone, Default)]
pub(super) struct Traffic {
    connections: Gauge,
    responses: Family<[(&'static str, u16); 1], Counter>,
}

/// Counts as an open connection until it is dropped.
pub(super) struct Open(Gauge);

pub(super) fn router(service: Service, traffic: Traffic) -> Router {
    let mut registry = Registry::with_prefix("peil");
    let loaded = <Gauge>::default();
    service.register_metrics(&mut registry);
    registry.register("connections", "Open connections", traffic.connections);
    registry.register("http_responses", "HTTP responses", traffic.responses);
    registry.register("loaded_bytes", "Memory of loaded surveys", loaded.clone());
    let registry = Arc::new(registry);
    let scrape = async move || {
        loaded.set(service.loaded_bytes().try_into().unwrap_or(i64::MAX));
        let mut text = String::new();
        match encode(&mut text, &registry) {
            Ok(()) => Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], text)),
            Err(_) => Err(StatusCode::INTERNAL_SERVER_ERROR),
        }
    };
    Router::new().route("/metrics", get(scrape))
}

impl Traffic {
    pub(super) fn opened(&self) -> Open {
        self.connections.inc();
        Open(self.connections.clone())
    }

    pub(super) fn answered(&self, status: StatusCode) {
        self.responses.get_or_create(&[("status", status.as_u16())]).inc();
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.0.dec();
    }
}
