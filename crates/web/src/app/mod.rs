//! Both apps on one canvas, under a bar that turns from one to the other.

mod editing;
mod inspecting;
mod page;
mod shown_text;
mod worker;

use std::path::PathBuf;

use editing::Editing;
use egui::{Align, Context, Frame, Label, Layout, Margin, Panel, RichText, Ui};
use fsm_inspector::files::InputFile;
use fsm_platform::fs;
use fsm_ui::dialog::PathDialog;
use inspecting::Inspecting;

use crate::address::{Address, Run};
use crate::files::{Opening, may_be_a_chart};

/// What comes from outside a frame.
enum Request {
    /// The page's address has this fragment.
    Visit(String),
    Open(Opening, Received),
    Edit(PathBuf),
    Explain(PathBuf, u64),
}

/// Files that came together.
struct Received {
    paths: Vec<PathBuf>,
    /// Those that they were fetched from, if any.
    urls: Vec<String>,
    /// That of the page's files, once these were among them.
    revision: u64,
}

struct Site {
    inspecting: Inspecting,
    editing: Editing,
    shows_editor: bool,
    /// As of the last frame. A link that was followed stays in the address bar until this changes.
    address: Option<Address>,
    title: String,
    /// What was said of the link that was copied, and when.
    copied: Option<(&'static str, f64)>,
}

impl Site {
    fn new(ctx: &Context) -> Self {
        Self {
            inspecting: Inspecting::new(ctx),
            editing: Editing::restored(),
            shows_editor: false,
            address: None,
            title: String::new(),
            copied: None,
        }
    }

    fn answer(&mut self, ctx: &Context, request: Request) {
        match request {
            Request::Visit(fragment) => {
                self.address = None;
                if let Err(problem) = fragment.parse().and_then(|it| self.visit(ctx, it)) {
                    page::tell(&format!("This link cannot be followed: {problem}."));
                }
            }
            Request::Open(opening, received) => self.open(ctx, opening, received),
            Request::Edit(chart) => {
                self.shows_editor = true;
                if self.editing.path() != Some(fs::absolute(&chart)) {
                    self.editing.open(chart);
                }
            }
            Request::Explain(recording, tick) => {
                self.shows_editor = false;
                self.inspecting.explain(ctx, recording, tick);
            }
        }
    }

    fn visit(&mut self, ctx: &Context, address: Address) -> Result<(), String> {
        self.shows_editor = matches!(address, Address::Editor(_));
        match address {
            Address::Inspector(run, place) => self.inspecting.visit(ctx, run, place)?,
            Address::Editor(Some(chart)) => {
                self.editing.open_shared(chart);
                // A reload is to bring back the draft, not the link's chart.
                page::set_address(&Address::Editor(None).to_string());
            }
            Address::Editor(None) => {}
        }
        Ok(())
    }

    fn open(&mut self, ctx: &Context, opening: Opening, received: Received) {
        let Received { paths, urls, revision } = received;
        match opening {
            Opening::Run { file, chart, others } => {
                if others > 0 {
                    page::tell(&format!(
                        "The inspector shows one run at a time, so it opens {} alone.",
                        file.display()
                    ));
                }
                // The run that is shown keeps its own hold on its file.
                let shown = self.inspecting.inputs().first();
                fs::retain(revision, |path| {
                    (may_be_a_chart(path) && shown.is_none_or(|shown| shown != path))
                        || paths.iter().any(|it| fs::absolute(it) == path)
                });
                self.shows_editor = false;
                self.inspecting.open(ctx, InputFile { chart, ..file.into() }, urls);
            }
            Opening::Machine(chart) | Opening::Library(chart) if PathDialog::offer(ctx, &chart) => {
            }
            Opening::Library(library) if self.editing.uses(&library) => {
                self.shows_editor = true;
            }
            Opening::Machine(chart) | Opening::Library(chart) => {
                self.shows_editor = true;
                self.editing.open(chart);
            }
        }
    }

    fn bar(&mut self, ui: &mut Ui) {
        const SECONDS_SHOWN: f64 = 8.0;
        if ui.selectable_value(&mut self.shows_editor, false, "Inspector").changed() {
            self.editing.path().inspect(|chart| self.inspecting.follow(chart));
        }
        ui.selectable_value(&mut self.shows_editor, true, "Editor");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let now = ui.input(|input| input.time);
            let tip = if self.shows_editor {
                "It holds the whole chart"
            } else {
                "To this agent, tick and tab"
            };
            if ui.button("Copy a link").on_hover_text(tip).clicked() {
                let (address, remark) = self.link();
                ui.ctx().copy_text(page::link_to(&address.to_string()));
                self.copied = Some((remark, now));
                ui.ctx().request_repaint_after_secs(SECONDS_SHOWN as f32);
            }
            let text = match self.copied.filter(|(_, at)| now - at < SECONDS_SHOWN) {
                Some((remark, _)) => RichText::new(remark),
                None => RichText::new(
                    "Drop a recording, a log or a chart here. It stays on your machine.",
                )
                .weak(),
            };
            ui.add(Label::new(text).truncate());
        });
    }

    /// The address to pass on, and what to say of it.
    fn link(&self) -> (Address, &'static str) {
        if self.shows_editor {
            return (
                Address::Editor(self.editing.shared()),
                "Copied. The link holds the chart and its libraries.",
            );
        }
        let run = self.inspecting.run();
        let remark = match run {
            Some(Run::Files(_)) => "Copied. Send the files with it: the link only names them.",
            _ if self.inspecting.is_altered() => {
                "Copied. It leads to the demo without your changes."
            }
            _ => "Copied.",
        };
        (Address::Inspector(run, self.inspecting.place(true)), remark)
    }

    fn update_address(&mut self) {
        let address = match self.shows_editor {
            true => Address::Editor(None),
            false => Address::Inspector(self.inspecting.run(), self.inspecting.place(false)),
        };
        if self.address.as_ref().is_some_and(|last| *last != address) {
            page::set_address(&address.to_string());
        }
        self.address = Some(address);
    }

    fn update_title(&mut self) {
        let title = match self.shows_editor {
            true => self.editing.title().to_owned(),
            false => self.inspecting.title(),
        };
        if title != self.title {
            page::set_title(&title);
            self.title = title;
        }
    }
}

impl eframe::App for Site {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        self.editing.update(&ctx);
        // A library must wait for the chart that was dropped before it, to be taken as that one's.
        while let Some(request) = page::next_request_if(|it| {
            !(matches!(it, Request::Open(..)) && self.editing.is_opening())
        }) {
            self.answer(&ctx, request);
        }
        let look =
            Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(Margin::symmetric(8, 3));
        Panel::top("site").frame(look).show(ui, |ui| ui.horizontal(|ui| self.bar(ui)));
        ui.push_id(self.shows_editor, |ui| match self.shows_editor {
            true => self.editing.show(ui, frame),
            false => self.inspecting.show(ui),
        });
        self.update_address();
        self.update_title();
    }
}
