//! The inspector in a page: from an address to what is shown, and back.

use std::path::{Path, PathBuf};

use egui::{Context, Ui};
use fsm_demos::DEMOS;
use fsm_inspector::files::{InputFile, Start};
use fsm_inspector::{Inspector, Source};

use super::page;
use crate::address::{DemoRun, Place, Run, tab_name};
use crate::files::file_name;

pub struct Inspecting {
    inspector: Inspector,
    /// The file that was last fetched, and the URLs that it came with.
    fetched: Option<(PathBuf, Vec<String>)>,
    /// A link whose file has yet to come.
    expected: Option<(Run, Place)>,
    /// Where to go once this file is open.
    arrival: Option<(PathBuf, Place)>,
}

impl Inspecting {
    pub fn new(ctx: &Context) -> Self {
        let mut inspector = Inspector::new(ctx, DEMOS).with_demos_in_background();
        inspector.open(ctx, Source::Simulation(fsm_demos::Setup::new(&DEMOS[0]).with_one_group()));
        Self { inspector, fetched: None, expected: None, arrival: None }
    }

    pub fn visit(&mut self, ctx: &Context, run: Option<Run>, place: Place) -> Result<(), String> {
        let tab = tab_title(&place)?;
        match run.filter(|run| !self.shows(run)) {
            None => {}
            Some(Run::Demo(demo)) => self.inspector.open(ctx, Source::Simulation(demo.setup()?)),
            Some(Run::Urls(urls)) => {
                page::fetch_files(urls.clone());
                self.expected = Some((Run::Urls(urls), place));
                return Ok(());
            }
            Some(Run::Files(names)) => {
                page::tell(&format!(
                    "This link only names what it shows. Drop {} on the page.",
                    names.join(" together with ")
                ));
                self.expected = Some((Run::Files(names), place));
                return Ok(());
            }
        }
        self.inspector.go_to(&Start { agent: place.agent, tick: place.tick }, tab);
        Ok(())
    }

    fn shows(&self, wanted: &Run) -> bool {
        match (wanted, self.run()) {
            _ if self.is_altered() => false,
            // A link need not name a log's chart.
            (Run::Files(wanted), Some(Run::Files(shown))) => shown.starts_with(wanted),
            (_, shown) => shown.as_ref() == Some(wanted),
        }
    }

    /// The files that the run was read from, its own first.
    pub fn inputs(&self) -> &[PathBuf] {
        self.inspector.inputs()
    }

    /// `urls` are those that the files were fetched from, if any.
    pub fn open(&mut self, ctx: &Context, file: InputFile, urls: Vec<String>) {
        let is_its_file = |(run, _): &(Run, Place)| match run {
            Run::Urls(wanted) => *wanted == urls,
            // A second download of `run.fsmrec` is called `run (1).fsmrec`.
            Run::Files(names) => names
                .iter()
                .filter_map(|name| Path::new(name).file_stem())
                .any(|stem| file_name(&file.path).starts_with(&*stem.to_string_lossy())),
            Run::Demo(_) => false,
        };
        self.arrival =
            self.expected.take().filter(is_its_file).map(|(_, place)| (file.path.clone(), place));
        self.fetched = (!urls.is_empty()).then(|| (file.path.clone(), urls));
        self.inspector.open(ctx, Source::File(file));
    }

    pub fn explain(&mut self, ctx: &Context, recording: PathBuf, tick: u64) {
        self.open(ctx, recording.clone().into(), Vec::new());
        self.arrival =
            Some((recording, Place { agent: None, tick: Some(tick), tab: Some("why".to_owned()) }));
    }

    pub fn follow(&mut self, chart: &Path) {
        self.inspector.follow(chart);
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if let Some((_, place)) = self.arrival.take_if(|(path, _)| self.inspector.has_opened(path))
        {
            _ = self.visit(ui.ctx(), None, place);
        }
        self.inspector.show(ui);
    }

    pub fn run(&self) -> Option<Run> {
        if let Some(setup) = self.inspector.session()?.setup() {
            return Some(Run::Demo(DemoRun::of(setup)));
        }
        let path = self.inspector.inputs().first()?;
        Some(match &self.fetched {
            Some((fetched, urls)) if fetched == path => Run::Urls(urls.clone()),
            _ => Run::Files(self.inspector.inputs().iter().map(|it| file_name(it)).collect()),
        })
    }

    pub fn title(&self) -> String {
        let demo = self.inspector.session().and_then(|it| Some(it.setup()?.demo.name.to_owned()));
        let name = demo.or_else(|| self.inspector.inputs().first().map(|it| file_name(it)));
        name.map_or("fsm inspector".to_owned(), |name| format!("{name} - fsm inspector"))
    }

    /// Whether it is a branch of a demo, or one on an edited chart, which no address can say.
    pub fn is_altered(&self) -> bool {
        self.inspector.session().is_some_and(|session| {
            session.original().is_some() || session.setup().is_some_and(|it| !it.edits.is_empty())
        })
    }

    /// With `is_exact`, it has the tick even while the run plays.
    pub fn place(&self, is_exact: bool) -> Place {
        let Some(session) = self.inspector.session() else { return Place::default() };
        let recording = session.recording();
        let agent = session.agent();
        // Several may have one name.
        let name = agent
            .name()
            .filter(|name| recording.find_agent(name).map(|it| it.id()) == Some(agent.id()));
        let playback = session.playback();
        Place {
            agent: (recording.agents().len() > 1)
                .then(|| name.unwrap_or_else(|| agent.id().0.to_string())),
            tick: match session.pending_seek() {
                Some(seek) => Some(seek.to),
                None => (is_exact || !playback.is_playing()).then(|| playback.cursor()),
            },
            tab: self.inspector.tab().map(tab_name),
        }
    }
}

fn tab_title(place: &Place) -> Result<Option<&'static str>, String> {
    let titles = fsm_inspector::tab_titles();
    let title = |name: &String| {
        titles.iter().copied().find(|title| tab_name(title) == *name).ok_or_else(|| {
            let names = Vec::from_iter(titles.iter().copied().map(tab_name));
            format!("there is no tab “{name}”; the tabs are {}", names.join(", "))
        })
    };
    place.tab.as_ref().map(title).transpose()
}
