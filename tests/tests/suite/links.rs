//! Every link in the manual leads to a file, and to a heading that it has.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

fn pages(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "md"))
}

/// As GitHub makes them from the headings.
fn anchors(text: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut heading = String::new();
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading += &words,
            Event::End(TagEnd::Heading(_)) => {
                heading.retain(|it| it.is_alphanumeric() || " -_".contains(it));
                anchors.push(heading.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

fn broken_links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let links = Parser::new_ext(&text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    });
    let leads_somewhere = |link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
        let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).contains(&anchor.into());
        target.exists() && (anchor.is_empty() || has_anchor())
    };
    let broken = links.filter(|link| !link.contains("://") && !leads_somewhere(link));
    broken.map(|link| link.to_string()).collect()
}

#[test]
fn the_manual_has_no_broken_link() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folders = [root, &root.join("docs"), &root.join("docs/internals")];
    let found = folders.into_iter().flat_map(pages).map(|page| (broken_links(&page), page));
    assert_eq!(Vec::from_iter(found.filter(|it| !it.0.is_empty())), []);
}

#[test]
fn a_missing_file_or_heading_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.md");
    fs::write(&page, "# The `fsm` command\n[a](#the-fsm-command) [b](page.md#gone) ![c](gone.png)")
        .unwrap();
    assert_eq!(broken_links(&page), ["page.md#gone", "gone.png"]);
}
