//! The forms on a page, read and sent as a browser would.

use crate::harness::{Browser, Response};

/// A form that is posted.
#[derive(Clone, Debug)]
pub(super) struct HtmlForm {
    action: String,
    is_multipart: bool,
    /// What its controls hold.
    pub(super) fields: Vec<(String, String)>,
    /// What they would hold if a person changed every one.
    changed: Vec<(String, String)>,
}

impl HtmlForm {
    /// The forms in `html`, which is the page at `path`.
    pub(super) fn all_in(html: &str, path: &str) -> Vec<Self> {
        let forms = html.split("<form").skip(1).map(|rest| rest.split("</form>").next().unwrap());
        let read = |form: &str| {
            let (tag, controls) = form.split_once('>').unwrap();
            let mut form = Self {
                action: attribute(tag, "action").unwrap_or(path.to_owned()),
                is_multipart: tag.contains("multipart"),
                fields: Vec::new(),
                changed: Vec::new(),
            };
            form.read_controls(controls);
            tag.contains(r#"method="post""#).then_some(form)
        };
        forms.filter_map(read).collect()
    }

    /// The first form on the page at `path` that has this field.
    pub(super) fn open(browser: &Browser, path: &str, field: &str) -> Self {
        Self::in_page(&browser.get(path).text(), path, field)
    }

    pub(super) fn in_page(html: &str, path: &str, field: &str) -> Self {
        let has_field = |form: &Self| form.changed.iter().any(|(name, _)| name == field);
        Self::all_in(html, path).into_iter().find(has_field).expect(html)
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// Whether a person can type or choose anything in it.
    pub(super) fn has_controls(&self) -> bool {
        self.fields != self.changed
    }

    pub(super) fn with_every_control_changed(&self) -> Self {
        Self { fields: self.changed.clone(), ..self.clone() }
    }

    /// The same form with these fields in the place of any with their names.
    pub(super) fn with(&self, changes: &[(&str, &str)]) -> Self {
        let mut form = self.clone();
        form.fields.retain(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
        form.fields.extend(changes.iter().map(|&(name, value)| (name.into(), value.into())));
        form
    }

    pub(super) fn send(&self, browser: &Browser) -> Response {
        if !self.is_multipart {
            let fields: Vec<_> = self.fields.iter().map(|(n, value)| (&**n, &**value)).collect();
            return browser.client.submit(&self.action, &fields);
        }
        let part = |(name, value): &(String, String)| {
            let file = if name == "file" { "; filename=poll.csv" } else { "" };
            format!("--E\r\nContent-Disposition: form-data; name={name}{file}\r\n\r\n{value}\r\n")
        };
        let body = self.fields.iter().map(part).collect::<String>() + "--E--\r\n";
        let client = browser.client.with("Content-Type", "multipart/form-data; boundary=E");
        client.send("POST", &self.action, &body)
    }

    fn read_controls(&mut self, html: &str) {
        for (at, _) in html.match_indices('<') {
            let (tag, rest) = html[at + 1..].split_once('>').unwrap();
            let Some(name) = attribute(tag, "name") else { continue };
            let typed = Some("typed <&\">".to_owned());
            let (value, changed) = match tag.split(' ').next().unwrap() {
                "input" => input_values(tag, typed),
                "textarea" => {
                    let text = unescaped(rest.split('<').next().unwrap());
                    (Some(text.replace('\n', "\r\n")), typed)
                }
                "select" => list_values(rest.split("</select>").next().unwrap()),
                _ => continue,
            };
            self.fields.extend(value.map(|value| (name.clone(), value)));
            if tag.contains("radio") {
                self.changed.retain(|(other, _)| *other != name);
            }
            self.changed.extend(changed.map(|value| (name, value)));
        }
    }
}

/// What an input sends as it is, and once it has been changed.
fn input_values(tag: &str, typed: Option<String>) -> (Option<String>, Option<String>) {
    let value = attribute(tag, "value").map(|value| value.replace('\n', ""));
    match attribute(tag, "type").as_deref() {
        Some("hidden") => (value.clone(), value),
        Some("file") => (None, None),
        Some("checkbox" | "radio") if tag.contains(" checked") => {
            (value.or(Some("on".into())), None)
        }
        Some("checkbox" | "radio") => (None, value.or(Some("on".into()))),
        _ => (Some(value.unwrap_or_default()), typed),
    }
}

/// What a list sends as it is, and with the last of its other options.
fn list_values(html: &str) -> (Option<String>, Option<String>) {
    let options: Vec<_> =
        html.split("<option").skip(1).map(|option| option.split_once('>').unwrap()).collect();
    let chosen = options.iter().rposition(|(tag, _)| tag.ends_with(" selected")).unwrap_or(0);
    let other = (0..options.len()).rfind(|&at| at != chosen).unwrap_or(chosen);
    let value = |at: usize| {
        let (tag, text) = options.get(at).filter(|(tag, _)| !tag.contains(" disabled"))?;
        Some(attribute(tag, "value").unwrap_or(unescaped(text.split('<').next().unwrap())))
    };
    (value(chosen), value(other))
}

fn attribute(tag: &str, name: &str) -> Option<String> {
    Some(unescaped(tag.split(&format!(" {name}=\"")).nth(1)?.split('"').next()?))
}

fn unescaped(html: &str) -> String {
    let entities =
        [("&#34;", "\""), ("&#39;", "'"), ("&#60;", "<"), ("&#62;", ">"), ("&#38;", "&")];
    entities.iter().fold(html.to_owned(), |text, (entity, own)| text.replace(entity, own))
}
