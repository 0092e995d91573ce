//! Peil's REST resources and their OpenAPI document.
