//! Opening an app's window, with the flags that both apps take.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use egui::{ColorImage, Context, Vec2, ViewportBuilder, ViewportCommand, vec2};

const SMALLEST_WINDOW: Vec2 = vec2(800.0, 500.0);

/// egui sizes some things by what they were on the frame before.
const FRAMES_TO_SETTLE: u64 = 5;

/// How the window is opened.
#[derive(Clone, Debug, clap::Args)]
pub struct WindowArgs {
    /// Save a PNG of the window, and exit
    #[arg(long, value_name = "PATH")]
    pub screenshot: Option<PathBuf>,
    /// The window's size
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: Vec2,
    /// The theme, if not the system's
    #[arg(long)]
    theme: Option<Theme>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Theme {
    Dark,
    Light,
}

fn parse_size(typed: &str) -> Result<Vec2, &'static str> {
    let side = |side: &str| side.parse::<u16>().ok().filter(|&side| side <= 8192).map(f32::from);
    let sides = typed.split_once(['x', '×']);
    let size = sides.and_then(|(width, height)| Some(vec2(side(width)?, side(height)?)));
    size.filter(|size| size.max(SMALLEST_WINDOW) == *size)
        .ok_or("expected a size from 800x500 to 8192x8192")
}

/// One of the apps.
pub trait Program: eframe::App + 'static {
    /// The name of its command.
    const NAME: &str;

    /// What to do instead, where no window can be opened.
    const WITHOUT_A_WINDOW: &str;

    /// Whether it has nothing left to load, so that its picture can be taken.
    fn is_ready(&self) -> bool {
        true
    }
}

impl WindowArgs {
    /// Runs the app that `make` gives until its window is closed, or says why it cannot.
    pub fn run<P: Program>(self, make: impl FnOnce(&Context) -> P) -> Result<(), String> {
        let viewport = ViewportBuilder::default().with_app_id(P::NAME);
        let viewport = viewport.with_inner_size(self.size).with_min_inner_size(SMALLEST_WINDOW);
        let options = eframe::NativeOptions { viewport, ..Default::default() };
        let (film, developed) = mpsc::channel();
        let create: eframe::AppCreator<'_> = Box::new(|context| {
            match self.theme {
                Some(Theme::Dark) => context.egui_ctx.set_theme(egui::Theme::Dark),
                Some(Theme::Light) => context.egui_ctx.set_theme(egui::Theme::Light),
                None => {}
            }
            let app = make(&context.egui_ctx);
            Ok(match self.screenshot {
                Some(_) => Box::new(Photographer { app, still_frames: 0, film: Some(film) }),
                None => Box::new(app),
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
        save(&picture, &path).map_err(|cause| format!("cannot write {}: {cause}", path.display()))
    }
}

/// Takes one picture of the window, once its layout has settled.
struct Photographer<P> {
    app: P,
    still_frames: u64,
    film: Option<Sender<Arc<ColorImage>>>,
}

impl<P: Program> eframe::App for Photographer<P> {
    /// The pointer happens to lie somewhere, and must not light anything up.
    fn raw_input_hook(&mut self, _: &Context, input: &mut egui::RawInput) {
        input.events.clear();
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.app.ui(ui, frame);
        let ctx = ui.ctx().clone();
        ctx.request_repaint();
        self.still_frames += u64::from(self.app.is_ready());
        if let Some(film) = self.film.take_if(|_| self.still_frames > FRAMES_TO_SETTLE) {
            ui.ctx().request_screenshot(move |picture| {
                _ = film.send(picture);
                ctx.send_viewport_cmd(ViewportCommand::Close);
            });
        }
    }
}

fn save(picture: &ColorImage, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let rgb = picture.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]);
    let [width, height] = picture.resolution().map(|side| side as u32);
    let image = image::RgbImage::from_raw(width, height, rgb.collect()).ok_or("it is cut short")?;
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(fsm_record::replace_file(path, png.get_ref())?)
}
