//! W3C SCXML with the ECMAScript data model. Every name of the exporter's own has a `-` in it, or
//! ends in `_` if it is a variable, so that none can meet one of the chart's.

mod clock;
mod content;
mod script;
mod states;

use clock::Clock;
use fsm_chart::model::{Block, Expr, ExprKind};
use fsm_chart::{Chart, StateId};
use script::Script;
use xmlwriter::{Indent, Options, XmlWriter};

use super::losses::{Loss, Losses};
use super::semantics;
use super::text::xml;
use crate::scxml::annotation;

const NUMBERS: Loss = Loss {
    lack: "computes with ECMAScript's numbers, which neither saturate nor fault",
    help: "results differ past the range of an `i32`, in the last digits of an `f32`, and on dividing by zero",
};

const END: &str = "</scxml>\n";

pub fn write(chart: &Chart, losses: &mut Losses) -> String {
    semantics::warn(chart, losses);
    warn_of_numbers(chart, losses);
    let script = &Script::new(chart);
    let clock = Clock::new(chart, script);
    let mut writer = Writer {
        chart,
        script,
        clock,
        filters_wildcards: clock.is_kept || semantics::has_hidden_events(chart),
        delayed_sends: semantics::delayed_sends(chart),
        sends_written: vec![0; chart.events.len()],
        losses,
        out: XmlWriter::new(Options { indent: Indent::Spaces(2), ..Options::default() }),
        unopened: None,
    };
    writer.document();
    let plain = writer.out.end_document();
    let document = roxmltree::Document::parse(&plain).expect("all text has been escaped");
    let annotation = annotation::write(&chart.source, &document);
    format!("{}  {annotation}\n{END}", plain.trim_end_matches(END))
}

fn warn_of_numbers(chart: &Chart, losses: &mut Losses) {
    let computes = |expr: &Expr| matches!(expr.kind, ExprKind::Arithmetic(..) | ExprKind::Cast(..));
    let in_block =
        |block: &&Block| block.any(|it| it.exprs().iter().any(|expr| expr.any(computes)));
    let blocks = chart.blocks().filter(in_block).filter_map(|block| block.span);
    let rows =
        chart.rows.iter().filter(|it| it.guard.iter().chain(&it.hold).any(|it| it.any(computes)));
    let timers =
        chart.timers.iter().filter(|it| it.delay.any(computes)).map(|it| &chart[it.rows[0]]);
    let vars = chart.vars.iter().filter(|var| var.start.any(computes)).map(|var| var.decl.span);
    for span in blocks.chain(rows.chain(timers).map(|row| row.condition_span)).chain(vars) {
        losses.add(NUMBERS, span);
    }
}

type Attributes<'a> = [(&'a str, String)];

struct Writer<'a> {
    chart: &'a Chart,
    script: &'a Script<'a>,
    clock: Clock,
    filters_wildcards: bool,
    /// By event: its delayed sends in the chart, and how many of them have been written.
    delayed_sends: Vec<usize>,
    sends_written: Vec<usize>,
    losses: &'a mut Losses,
    out: XmlWriter,
    /// A [`group`](Self::group) that has nothing in it yet.
    unopened: Option<&'static str>,
}

impl Writer<'_> {
    fn document(&mut self) {
        let chart = self.chart;
        let machine = &self.chart[StateId::ROOT];
        // `<scxml>` can do nothing itself, so a machine that does becomes a state.
        let is_state = self.clock.is_kept
            || !machine.rows.is_empty()
            || !machine.histories.is_empty()
            || !machine.initial.arguments.is_empty()
            || [&machine.enter, &machine.exit, &machine.initial.block]
                .iter()
                .any(|it| !it.actions.is_empty());
        let initial = if is_state { &[StateId::ROOT] } else { &machine.initial.targets[..] };
        let attributes = [
            ("xmlns", "http://www.w3.org/2005/07/scxml".to_owned()),
            ("xmlns:fsm", annotation::NAMESPACE.to_owned()),
            ("version", "1.0".to_owned()),
            ("datamodel", "ecmascript".to_owned()),
            ("name", chart.name().to_owned()),
            ("initial", self.id_list(initial)),
        ];
        self.out.write_declaration();
        self.element("scxml", &attributes, |this| {
            this.data_model();
            if is_state {
                this.machine();
            } else {
                machine.children.iter().for_each(|&child| this.state(child));
            }
        });
    }

    fn id_list(&self, states: &[StateId]) -> String {
        states.iter().map(|&state| &self.script.ids[state]).collect::<Vec<_>>().join(" ")
    }

    /// An element, with whatever `write` puts in it.
    fn element(&mut self, tag: &str, attributes: &Attributes, write: impl FnOnce(&mut Self)) {
        for tag in self.unopened.take().into_iter().chain([tag]) {
            self.out.start_element(tag);
        }
        for (name, value) in attributes {
            self.out
                .write_attribute(name, &Vec::from_iter(value.split('\n').map(xml)).join("&#10;"));
        }
        write(self);
        self.out.end_element();
        self.out.set_preserve_whitespaces(false);
    }

    fn empty(&mut self, tag: &str, attributes: &Attributes) {
        self.element(tag, attributes, |_| {});
    }

    /// An element that is left out if `write` puts nothing in it.
    fn group(&mut self, tag: &'static str, write: impl FnOnce(&mut Self)) {
        self.unopened = Some(tag);
        write(self);
        if self.unopened.take().is_none() {
            self.out.end_element();
        }
    }
}
