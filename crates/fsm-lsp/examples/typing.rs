//! How long after a key the diagnostics of a chart with 500 states are ready.
//!
//! `cargo run --release -p fsm-lsp --example typing`

use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::json;

const GROUPS: usize = 50;
const KEYS: usize = 101;

/// Each group is a parent, six states, and a use of a behaviour with two.
fn chart() -> String {
    let state = |at| {
        format!(
            "state S{at} {{\nenter {{ act({at}); }}\non hit(n) if n > {at} && sees() -> S{} {{ hp -= n; }}\nafter 2s -> Use;\n}}\n",
            (at + 1) % 6
        )
    };
    let states = String::from_iter((0..6).map(state));
    let group = |at| {
        format!(
            "state G{at} {{\non next -> G{};\n{states}state Use = Wait(1s) {{ on done -> S0; }}\n}}\n",
            (at + 1) % GROUPS
        )
    };
    format!(
        "machine Large {{\nvar hp = 100;\nevent hit(n: i32);\nevent next;\nfn sees() -> bool;\nfn act(n: i32);\n\
         behaviour Wait(ticks: i32) {{ state Idle {{ after ticks -> Over; }} final Over; }}\n{}}}\n",
        String::from_iter((0..GROUPS).map(group))
    )
}

fn main() {
    let chart = chart();
    let mut server = fsm_lsp::Server::default();
    server.handle(Request::new(1.into(), "initialize".into(), json!({})).into());
    let mut times = Vec::from_iter((0..KEYS).map(|key| {
        // The text goes from whole to broken and back, as it does while a line is typed.
        let line = "on tick if hp < 0 -> G7;";
        let text = chart.replacen("on next", &format!("{}\non next", &line[..=key % line.len()]), 1);
        let change = json!({ "textDocument": { "uri": "untitled:large", "version": key }, "contentChanges": [{ "text": text }] });
        let sent = json!({ "method": "textDocument/didChange", "params": change }).to_string();
        let start = Instant::now();
        server.handle(serde_json::from_str::<Notification>(&sent).expect("it was just written").into());
        let published = Vec::from_iter(server.diagnostics().iter().map(serde_json::to_string::<Message>));
        assert_eq!(published.len(), 1);
        start.elapsed()
    }));
    times.sort_unstable();
    let states = fsm_chart::analyze(&chart).chart.states.len() - 1;
    println!(
        "{states} states, {KEYS} keys: median {:.1?}, slowest {:.1?}",
        times[KEYS / 2],
        times[KEYS - 1]
    );
}
