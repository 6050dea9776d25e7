//! Graphviz, `PlantUML`, Mermaid and xmllint find the chart's own states, nesting, labels and edges.

use std::collections::HashMap;

use fsm_chart::{Chart, StateId, StateKind};
use fsm_formats::Format;
use serde::Deserialize;
use serde_json::Value;

use super::tools::{judge, run};
use super::{charts, text};

/// What a tool has read.
#[derive(Default, Deserialize)]
struct Drawing {
    nodes: Vec<Node>,
    edges: Vec<[String; 2]>,
    /// Those of the edges, at least.
    texts: Vec<String>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    parent: Option<String>,
    /// `None` for what is not a state: a dot, a note or a divider.
    title: Option<String>,
}

/// States by the titles down to them, and edges as two of those. Both are sorted.
type Outline = (Vec<String>, Vec<[String; 2]>);

/// A text as a reader sees it, however it is broken into lines.
fn seen(text: &str) -> String {
    let shown = |c: char| match c {
        '\0'..='\t' | '\r' | '\u{202e}' | '\u{ffff}' => c.escape_default().to_string(),
        _ => c.to_string(),
    };
    text.chars().map(shown).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn title(chart: &Chart, state: StateId) -> String {
    let decl = &chart[state].decl;
    Some(seen(decl.title())).filter(|title| !title.is_empty()).unwrap_or(decl.name.clone())
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort();
    items
}

fn expected(chart: &Chart, has_machine: bool) -> Outline {
    let is_shown = |state: &StateId| has_machine || *state != StateId::ROOT;
    let path = |state| {
        chart.lineage(state).filter(is_shown).map(|it| title(chart, it) + " < ").collect::<String>()
    };
    let rows = chart.written_rows().iter().map(|row| (row.source, &row.targets));
    let defaults = chart.state_ids().filter(|&it| chart[it].kind != StateKind::Compound);
    let arrows = rows.chain(defaults.map(|state| (state, &chart[state].initial.targets)));
    let edges = arrows.flat_map(|(from, targets)| targets.iter().map(move |&to| [from, to]));
    (sorted(chart.state_ids().filter(is_shown).map(path)), sorted(edges.map(|it| it.map(path))))
}

impl Drawing {
    fn outline(&self) -> Outline {
        let nodes: HashMap<&str, &Node> = self.nodes.iter().map(|it| (&*it.id, it)).collect();
        let path = |id: &String| {
            let node = nodes.get(&**id).filter(|node| node.title.is_some())?;
            let lineage = std::iter::successors(Some(node), |it| nodes.get(it.parent.as_deref()?));
            Some(
                lineage.filter_map(|it| Some(seen(it.title.as_ref()?) + " < ")).collect::<String>(),
            )
        };
        let edges = self.edges.iter().filter_map(|[from, to]| Some([path(from)?, path(to)?]));
        (sorted(self.nodes.iter().filter_map(|node| path(&node.id))), sorted(edges))
    }

    #[track_caller]
    fn assert_shows(&self, chart: &Chart, format: Format) {
        let found = self.outline();
        let has_machine = found.0.len() == chart.states.len();
        assert_eq!(found, expected(chart, has_machine), "{}", text(chart, format));
        let texts = seen(&self.texts.join(" "));
        for label in chart.events.iter().filter_map(|event| event.decl.label.as_deref()) {
            assert!(texts.contains(&seen(label)), "{label:?} is not in {texts:?}");
        }
    }
}

#[test]
#[ignore = "needs node, and `npm install` in tests/judges"]
fn mermaid() {
    let charts = charts(5);
    let sources: Vec<_> = charts.iter().map(|chart| text(chart, Format::Mermaid)).collect();
    let drawings: Vec<Drawing> = judge("mermaid.js", &sources);
    assert_eq!(drawings.len(), charts.len());
    drawings.iter().zip(&charts).for_each(|(it, chart)| it.assert_shows(chart, Format::Mermaid));
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz() {
    for chart in charts(40) {
        let graph: Value = run("dot", &["-Tjson"], &text(&chart, Format::Dot)).parse().unwrap();
        graphviz_drawing(&graph).assert_shows(&chart, Format::Dot);
    }
}

fn graphviz_drawing(graph: &Value) -> Drawing {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let objects = list(&graph["objects"]);
    let name = |index: &Value| objects[index.as_u64().unwrap() as usize]["name"].as_str().unwrap();
    // A title is what is drawn in the larger font.
    let drawn = |object: &Value, wanted_size: f64| {
        let mut size = 0.0;
        let mut lines = Vec::new();
        for op in list(&object["_ldraw_"]) {
            size = op["size"].as_f64().unwrap_or(size);
            lines.extend(op["text"].as_str().filter(|_| size == wanted_size).map(str::to_owned));
        }
        Some(lines.join(" ")).filter(|text| !text.is_empty())
    };
    let mut drawing = Drawing::default();
    for object in objects.iter().filter(|object| object.get("nodes").is_none()) {
        let id = name(&object["_gvid"]);
        let clusters = objects.iter().filter(|it| list(&it["nodes"]).contains(&object["_gvid"]));
        let around = clusters.filter(|cluster| cluster["name"] != format!("cluster_{id}"));
        let parent = around.min_by_key(|cluster| list(&cluster["nodes"]).len());
        let parent = parent.map(|it| name(&it["_gvid"]).replacen("cluster_", "", 1));
        drawing.nodes.push(Node { id: id.to_owned(), parent, title: drawn(object, 12.0) });
    }
    for edge in list(&graph["edges"]).iter().filter(|edge| edge["style"] != "invis") {
        drawing.edges.push(["tail", "head"].map(|end| name(&edge[end]).to_owned()));
        drawing.texts.extend(drawn(edge, 10.0));
    }
    drawing
}

#[test]
#[ignore = "needs PlantUML"]
fn plantuml() {
    let charts = charts(12);
    let sources: String = charts.iter().map(|chart| text(chart, Format::PlantUml)).collect();
    let render = |format: &str, sources: &str| {
        let output = run("plantuml", &["-pipe", "-charset", "UTF-8", format], sources);
        let documents = output.split("<?xml").skip(1).map(|rest| format!("<?xml{rest}"));
        let documents: Vec<String> = documents.collect();
        assert_eq!(documents.len(), charts.len());
        documents
    };
    // The model holds only the first line of a title.
    let models = render("-txmi:star", &sources.replace("\\n", " "));
    for ((chart, model), picture) in charts.iter().zip(models).zip(render("-tsvg", &sources)) {
        let drawing = plantuml_drawing(&model, &picture);
        drawing.assert_shows(chart, Format::PlantUml);
        // The model has the labels before their markup is read, and the picture after.
        let texts = seen(&drawing.texts.join(" "));
        for title in chart.state_ids().skip(1).map(|state| title(chart, state)) {
            assert!(texts.contains(&title), "{title:?} is not in {texts:?}");
        }
    }
}

fn plantuml_drawing(model: &str, picture: &str) -> Drawing {
    let unescape = |name: &str| {
        let mut pieces = name.split("<U+");
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| {
            let (code, rest) = piece.split_once('>').unwrap();
            format!(
                "{text}{}{rest}",
                char::from_u32(u32::from_str_radix(code, 16).unwrap()).unwrap()
            )
        })
    };
    let [model, picture] = [model, picture].map(|it| roxmltree::Document::parse(it).unwrap());
    let mut drawing = Drawing::default();
    for state in model.descendants().filter(|node| node.has_tag_name("State")) {
        let id = |node: roxmltree::Node| node.attribute("xmi.id").map(str::to_owned);
        let name =
            state.attribute("name").filter(|name| !name.is_empty() && !name.starts_with('*'));
        let parent = state.parent().and_then(id);
        let title = name.map(unescape);
        drawing.nodes.push(Node { id: id(state).unwrap(), parent, title });
    }
    let ends = model.descendants().filter(|node| node.has_tag_name("AssociationEnd"));
    let ends: Vec<String> = ends.map(|end| end.attribute("type").unwrap().to_owned()).collect();
    drawing.edges = ends.as_chunks().0.to_vec();
    let texts = picture.descendants().filter(|node| node.has_tag_name("text"));
    drawing.texts = texts.filter_map(|node| node.text().map(str::to_owned)).collect();
    drawing
}

#[test]
#[ignore = "needs xmllint"]
fn xmllint() {
    for chart in charts(12) {
        run("xmllint", &["--noout", "-"], &text(&chart, Format::Svg));
        let scxml = text(&chart, Format::Scxml);
        let count = |path: &str| -> usize {
            let path = format!("count({path})");
            run("xmllint", &["--xpath", &path, "-"], &scxml).trim().parse().unwrap()
        };
        let states = "//*[contains(' state parallel final history ', concat(' ', name(), ' '))]";
        let added = format!("/*/*[@id = 'machine-ended' or @id = '{}']", chart.name());
        assert_eq!(count(states) - count(&added), chart.states.len() - 1, "{scxml}");
        assert_eq!(count("//*[@id = preceding::*/@id or @id = ancestor::*/@id]"), 0, "{scxml}");

        let never = fsm_chart::model::Trigger::On(Vec::new());
        let rows = chart.written_rows().iter().filter(|row| row.trigger != never);
        let can_fire = rows.filter(|row| !chart.ends_machine(row.source));
        let arrows = "//*[name() = 'state' or name() = 'parallel']/*[name() = 'transition']";
        assert_eq!(
            count(&format!("{arrows}[@target != 'machine-ended']")),
            can_fire.filter(|row| !row.targets.is_empty()).count(),
            "{scxml}"
        );
    }
}
