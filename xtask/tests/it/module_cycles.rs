//! Checks that the modules in a folder do not import each other in a cycle.
//!
//! A module imports another if it names it in a path that starts with `crate::` or `super::`, or if
//! it names an item that the folder's root imports from it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Add a crate here once it is free of cycles.
const ACYCLIC_CRATES: &[&str] = &[
    "analytics-core",
    "bench",
    "domain",
    "import",
    "mcp-adapter",
    "oauth",
    "peil",
    "render",
    "rest-api",
    "service",
    "stats",
    "store",
    "synthetic",
    "web",
];

/// Large modules whose children are checked too, each with its crate.
const ACYCLIC_MODULES: &[(&str, &[&str])] = &[
    ("analytics-core", &["engine"]),
    ("analytics-core", &["engine", "masking"]),
    ("analytics-core", &["engine", "sample"]),
    ("service", &["gate"]),
];

/// The text of each file in a folder, by its path below that folder.
type Sources = BTreeMap<String, String>;

/// The modules that each child of the folder imports.
type Imports = BTreeMap<String, BTreeSet<String>>;

#[test]
fn modules_import_each_other_one_way() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates");
    let mut cycles = Vec::new();
    let top_levels = ACYCLIC_CRATES.iter().map(|&name| (name, &[][..]));
    for (name, module) in top_levels.chain(ACYCLIC_MODULES.iter().copied()) {
        let mut sources = Sources::new();
        read_sources(&crates.join(name).join("src").join(module.join("/")), "", &mut sources);
        cycles.extend(find_cycle(&sources, module).map(|cycle| format!("{name}: {cycle}")));
    }
    assert!(cycles.is_empty(), "modules import each other in a cycle:\n{}", cycles.join("\n"));
}

#[test]
fn a_cycle_is_found_however_its_imports_are_written() {
    let cycle_with = |path: &str, text: &str| {
        let files = [
            ("lib.rs", "mod a; mod b; mod c; pub use a::{Thing, x::Deep as Renamed}; struct Own;"),
            ("a.rs", "use crate::b::B;"),
            ("b/mod.rs", "use crate::{Own, c};"),
            (path, text),
        ];
        find_cycle(&files.iter().map(|&(path, text)| (path.into(), text.into())).collect(), &[])
    };
    for (path, text) in [
        ("c.rs", "use crate::a::Thing;"),
        ("c.rs", "use crate::{Own, a::{x, y}};"),
        ("c.rs", "use crate::Thing;"),
        ("c.rs", "use crate::Renamed;"),
        ("c.rs", "fn f() { println!(\"{}\", crate::a::g()); }"),
        ("c/mod.rs", "use super::a;"),
        ("c/inner.rs", "use super::super::a;"),
        ("c.rs", "mod inner { use super::super::a; }"),
    ] {
        assert_eq!(cycle_with(path, text).as_deref(), Some("a -> b -> c -> a"), "{text}");
    }
    for (path, text) in [
        ("c.rs", "/// See [`crate::a`].\nconst TEXT: &str = \"crate::a\"; // crate::a"),
        ("c.rs", "pub(crate) use crate::c::{a, b};"),
        ("c/inner.rs", "use super::a;"),
        ("c.rs", "mod tests { use super::a; }"),
    ] {
        assert_eq!(cycle_with(path, text), None, "{text}");
    }
}

#[test]
fn a_cycle_is_found_within_a_module() {
    let cycle_with = |text: &str| {
        let files = [("mod.rs", "pub use a::Thing;"), ("a.rs", "use super::b;"), ("b.rs", text)];
        let sources = files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
        find_cycle(&sources, &["engine"])
    };
    let cycle = cycle_with("use crate::{Error, engine::{Thing, c}};");
    assert_eq!(cycle.as_deref(), Some("a -> b -> a"));
    assert_eq!(cycle_with("use crate::{a, other::Thing};"), None);
}

fn read_sources(folder: &Path, prefix: &str, sources: &mut Sources) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = format!("{prefix}{}", path.file_name().unwrap().display());
        if path.is_dir() {
            read_sources(&path, &format!("{name}/"), sources);
        } else if name.ends_with(".rs") {
            sources.insert(name, fs::read_to_string(path).unwrap());
        }
    }
}

/// The first cycle among the children of the module at `root`, written as `a -> b -> a`.
fn find_cycle(sources: &Sources, root: &[&str]) -> Option<String> {
    let imports = imports(sources, root);
    let cycle = imports.keys().find_map(|module| cycle_from(&imports, &[module]))?;
    Some(cycle.join(" -> "))
}

/// Extends `path` until it returns to a module that it already holds.
fn cycle_from<'a>(imports: &'a Imports, path: &[&'a str]) -> Option<Vec<&'a str>> {
    let (last, earlier) = path.split_last()?;
    if let Some(start) = earlier.iter().position(|module| module == last) {
        return Some(path[start..].to_vec());
    }
    imports.get(*last)?.iter().find_map(|next| cycle_from(imports, &[path, &[next]].concat()))
}

fn imports(sources: &Sources, root: &[&str]) -> Imports {
    let is_root = |path: &str| ["lib.rs", "main.rs", "mod.rs"].contains(&path);
    let root_file = sources.iter().find(|(path, _)| is_root(path)).unwrap().1;
    let origins = origins_of_root_imports(&tokens(root_file.parse().unwrap()));
    let mut imports = Imports::new();
    for (path, text) in sources.iter().filter(|(path, _)| !is_root(path)) {
        let modules: Vec<&str> =
            path.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
        let mut names = Vec::new();
        collect_root_names(&tokens(text.parse().unwrap()), root, modules.len(), &mut names);
        let imported = names.iter().map(|name| origins.get(name).unwrap_or(name));
        let others = imported.filter(|module| *module != modules[0]).cloned();
        imports.entry(modules[0].to_owned()).or_default().extend(others);
    }
    imports
}

/// For each name that the root imports with `use`, the first segment of its path.
fn origins_of_root_imports(root: &[TokenTree]) -> BTreeMap<String, String> {
    let mut origins = BTreeMap::new();
    for statement in root.split(|token| is(token, ";")) {
        if let Some(at) = statement.iter().position(|token| is(token, "use")) {
            add_origins(&statement[at + 1..], None, &mut origins);
        }
    }
    origins
}

fn add_origins(path: &[TokenTree], origin: Option<&str>, origins: &mut BTreeMap<String, String>) {
    let mut segments = path.iter().filter_map(identifier);
    let first = segments.find(|name| name != "crate" && name != "self");
    let origin = origin.or(first.as_deref());
    match (path.last(), origin) {
        (Some(TokenTree::Group(group)), _) => {
            for item in tokens(group.stream()).split(|token| is(token, ",")) {
                add_origins(item, origin, origins);
            }
        }
        (Some(name), Some(origin)) => drop(origins.insert(name.to_string(), origin.to_owned())),
        _ => {}
    }
}

/// Collects the first name of each path from the root, in code that is `depth` modules below it.
fn collect_root_names(code: &[TokenTree], root: &[&str], depth: usize, names: &mut Vec<String>) {
    for (at, token) in code.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let is_module = at >= 2 && is(&code[at - 2], "mod");
            collect_root_names(
                &tokens(group.stream()),
                root,
                depth + usize::from(is_module),
                names,
            );
            continue;
        }
        let rest = &code[at..];
        let after_supers = (0..depth).try_fold(rest, |rest, _| strip_segment(rest, "super"));
        if let Some(path) = strip_segment(rest, "crate") {
            collect_names_below(path, root, names);
        } else if let Some(path) = after_supers {
            collect_names_below(path, &[], names);
        }
    }
}

/// Collects each name that follows `prefix` in a path, which may branch with braces.
fn collect_names_below(path: &[TokenTree], prefix: &[&str], names: &mut Vec<String>) {
    match (path.first(), prefix) {
        (Some(TokenTree::Group(group)), _) if group.delimiter() == Delimiter::Brace => {
            for item in tokens(group.stream()).split(|token| is(token, ",")) {
                collect_names_below(item, prefix, names);
            }
        }
        (first, []) => names.extend(first.and_then(identifier)),
        (_, [segment, below @ ..]) => {
            if let Some(rest) = strip_segment(path, segment) {
                collect_names_below(rest, below, names);
            }
        }
    }
}

/// What follows `segment::`, if the code starts with that.
fn strip_segment<'a>(code: &'a [TokenTree], segment: &str) -> Option<&'a [TokenTree]> {
    let ([name, first, second], rest) = code.split_first_chunk()?;
    (is(name, segment) && is(first, ":") && is(second, ":")).then_some(rest)
}

fn tokens(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

fn identifier(token: &TokenTree) -> Option<String> {
    matches!(token, TokenTree::Ident(_)).then(|| token.to_string())
}

/// Whether a token is this keyword or punctuation mark.
fn is(token: &TokenTree, text: &str) -> bool {
    matches!(token, TokenTree::Ident(_) | TokenTree::Punct(_)) && token.to_string() == text
}
