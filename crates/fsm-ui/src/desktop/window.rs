//! Opening an app's window, with the flags that both apps take.

use std::path::PathBuf;
use std::sync::mpsc;

use egui::{Context, ThemePreference, Vec2, ViewportBuilder, vec2};

use super::screenshot::{self, Screenshot};
use crate::{Program, Settings, theme};

const MIN_WINDOW: Vec2 = vec2(800.0, 500.0);
const DEFAULT_WINDOW: Vec2 = vec2(1280.0, 720.0);
const MAX_SIDE: u16 = 8192;

const SIZE: &str = "window size";
const MAXIMIZED: &str = "maximized";

/// How the window is opened.
#[derive(Clone, Debug, clap::Args)]
pub struct WindowArgs {
    /// Save a PNG of the window, and exit
    #[arg(long, value_name = "PATH")]
    pub screenshot: Option<PathBuf>,
    /// The window's size, if not the one that it last had
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<Vec2>,
    /// The theme, if not the one that was last picked
    #[arg(long)]
    theme: Option<Theme>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Theme {
    Dark,
    Light,
}

fn parse_size(typed: &str) -> Result<Vec2, &'static str> {
    let sides = typed.split_once(['x', '×']);
    let sides = sides.and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    sides.and_then(window_size).ok_or("expected a size from 800x500 to 8192x8192")
}

fn window_size(sides: [u16; 2]) -> Option<Vec2> {
    let size = Vec2::from(sides.map(f32::from));
    (size.clamp(MIN_WINDOW, Vec2::splat(MAX_SIDE.into())) == size).then_some(size)
}

/// Those of the command `app`, in the user's own state folder.
fn usual_settings(app: &str) -> Settings {
    let base = dirs::state_dir().or_else(dirs::data_local_dir);
    base.map_or_else(Settings::default, |it| Settings::kept_in(it.join(app).join("settings.json")))
}

impl WindowArgs {
    /// Refuses a screenshot that would replace one of `inputs`.
    pub fn spare<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), String> {
        let Some(output) = &self.screenshot else { return Ok(()) };
        match inputs.into_iter().any(|input| fsm_record::would_replace(output, input)) {
            true => Err(format!(
                "{} is the input; name another file for the screenshot",
                output.display()
            )),
            false => Ok(()),
        }
    }

    /// Runs the app that `make` gives until its window is closed, or says why it cannot.
    pub fn run<P: Program>(self, make: impl FnOnce(&Context) -> P) -> Result<(), String> {
        // A picture is the same each time, and shows nothing of the user's own.
        let is_picture = self.screenshot.is_some();
        let settings = if is_picture { Settings::default() } else { usual_settings(P::NAME) };
        let size = self.size.or_else(|| window_size(settings.get(SIZE)?));
        let viewport = ViewportBuilder::default()
            .with_app_id(P::NAME)
            .with_inner_size(size.unwrap_or(DEFAULT_WINDOW))
            .with_min_inner_size(MIN_WINDOW);
        let is_to_maximize = self.size.is_none() && settings.get(MAXIMIZED) == Some(true);
        let options = eframe::NativeOptions { viewport, ..Default::default() };
        let (film, developed) = mpsc::channel();
        let create: eframe::AppCreator<'_> = Box::new(|context| {
            let ctx = &context.egui_ctx;
            ctx.set_theme(match self.theme {
                Some(Theme::Dark) => ThemePreference::Dark,
                Some(Theme::Light) => ThemePreference::Light,
                None => theme::remembered(&settings),
            });
            settings.install(ctx);
            #[cfg(target_os = "macos")]
            super::macos_menu::install(ctx, P::NAME)?;
            let app = make(ctx);
            Ok(match is_picture {
                true => Box::new(Screenshot::new(app, film)),
                false => Box::new(WindowSizeTracker {
                    app,
                    is_to_maximize,
                    shape: None,
                    changed_at: None,
                }),
            })
        });
        eframe::run_native(&P::NAME.replace('-', " "), options, create).map_err(|cause| {
            let cause = match cause {
                eframe::Error::WinitEventLoop(_) => "there is no display".to_owned(),
                other => other.to_string(),
            };
            format!("cannot open a window: {cause}.\n\n{}", P::WITHOUT_A_WINDOW)
        })?;
        let Some(path) = self.screenshot else { return Ok(()) };
        let picture =
            developed.try_recv().or(Err("the window was closed before its picture was taken"))?;
        screenshot::save(&picture, &path)
            .map_err(|cause| format!("cannot write {}: {cause}", path.display()))
    }
}

/// Remembers the window's size, once a change of it has come to rest.
struct WindowSizeTracker<P> {
    app: P,
    is_to_maximize: bool,
    /// Its sides, and whether it is maximized.
    shape: Option<([u16; 2], bool)>,
    changed_at: Option<f64>,
}

impl<P: Program> eframe::App for WindowSizeTracker<P> {
    fn logic(&mut self, ctx: &Context, frame: &mut eframe::Frame) {
        self.app.logic(ctx, frame);
    }

    fn on_exit(&mut self, gl: Option<&eframe::glow::Context>) {
        self.app.on_exit(gl);
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        const REST: f64 = 0.3;
        self.app.ui(ui, frame);
        let ctx = ui.ctx();
        // The window is hidden for its first frame, and X11 does not maximize a hidden one.
        if self.is_to_maximize && ctx.cumulative_frame_nr() == 0 {
            ctx.request_repaint();
        } else if std::mem::take(&mut self.is_to_maximize) {
            ctx.send_viewport_cmd(egui::ViewportCommand::Maximized(true));
        }
        let (now, maximized) = ctx.input(|input| (input.time, input.viewport().maximized));
        let size = (ctx.viewport_rect().size() * ctx.zoom_factor()).round();
        let shape @ (sides, is_maximized) =
            ([size.x as u16, size.y as u16], maximized == Some(true));
        if self.shape.replace(shape).is_some_and(|last| last != shape) {
            self.changed_at = Some(now);
        }
        if self.changed_at.take_if(|at| now - *at >= REST).is_some() {
            Settings::of(ctx).set(MAXIMIZED, is_maximized);
            if !is_maximized {
                Settings::of(ctx).set(SIZE, sides);
            }
        } else if self.changed_at.is_some() {
            ctx.request_repaint_after_secs(REST as f32);
        }
    }
}
