//! The export dialog: a format, its preview, and a file or the clipboard.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui::{
    Button, ColorImage, Context, Frame, Image, Label, RichText, ScrollArea, TextStyle,
    TextureHandle, Ui, vec2,
};
use fsm_chart::{Chart, LineIndex};
use fsm_formats::{Format, export};
use fsm_layout::Diagram;
use fsm_ui::Job;
use fsm_ui::dialog::{FileKind, PathDialog, Reply, error_text, modal};
use fsm_ui::theme::Palette;

use crate::model::Session;

/// Every graphics card takes a texture of this size.
const MAX_PREVIEW: u16 = 2048;
const MAX_LINE_LENGTH: usize = 400;

pub struct Export {
    chart: Arc<Chart>,
    /// The chart's own file, or where it may be saved.
    own_path: PathBuf,
    inputs: Vec<PathBuf>,
    format: Format,
    /// A large chart can take seconds, so the export is made in the background.
    coming: Job<ExportResult>,
    result: Option<Result<ExportResult, String>>,
    saving: Option<PathDialog>,
}

struct ExportResult {
    bytes: Vec<u8>,
    warnings: Vec<String>,
    preview: Preview,
}

enum Preview {
    Lines(Vec<String>),
    Picture(TextureHandle),
}

impl Export {
    pub fn new(ctx: &Context, session: &Session, own_path: PathBuf, inputs: Vec<PathBuf>) -> Self {
        let chart = match session.is_stale() {
            true => session.document().chart.clone(),
            false => Arc::new(session.drawing().chart().clone()),
        };
        let format = ctx.data(|data| data.get_temp(last_format())).unwrap_or(Format::Mermaid);
        Self {
            coming: begin(ctx, &chart, format),
            chart,
            own_path,
            inputs,
            format,
            result: None,
            saving: None,
        }
    }

    /// The reply says what was done.
    pub fn show(&mut self, ctx: &Context) -> Option<Reply<String>> {
        self.result = self.result.take().or_else(|| self.coming.wait(Duration::ZERO));
        if self.saving.is_some() {
            return self.ask_where(ctx);
        }
        let size = (ctx.content_rect().size() - vec2(160.0, 190.0)).min(vec2(1000.0, 720.0));
        modal(ctx, "Export", size.x, |ui| {
            ui.horizontal_wrapped(|ui| self.formats(ui));
            ui.allocate_ui(size, |ui| {
                ui.set_min_size(size);
                match &self.result {
                    Some(Ok(result)) => result.show(ui),
                    Some(Err(problem)) => error_text(ui, problem),
                    None => _ = ui.spinner().accessible_name("Exporting"),
                }
            });
            ui.horizontal(|ui| self.buttons(ui)).inner
        })
    }

    fn formats(&mut self, ui: &mut Ui) {
        for &format in Format::ALL {
            if ui.selectable_value(&mut self.format, format, format.title()).changed() {
                self.coming = begin(ui.ctx(), &self.chart, format);
                self.result = None;
                ui.data_mut(|data| data.insert_temp(last_format(), format));
            }
        }
    }

    fn buttons(&mut self, ui: &mut Ui) -> Option<Reply<String>> {
        let result = self.result.as_ref().and_then(|result| result.as_ref().ok());
        let format = self.format;
        if ui.add_enabled(result.is_some(), Button::new("Save to a file…").selected(true)).clicked()
        {
            let kind = FileKind { name: format.title(), extensions: vec![format.extension()] };
            let suggested = self.own_path.with_extension(format.extension());
            self.saving = Some(PathDialog::save("Export to a file", kind, &suggested));
        }
        let wants_copy =
            ui.add_enabled(result.is_some(), Button::new("Copy to the clipboard")).clicked();
        if let Some(ExportResult { bytes, .. }) = result.filter(|_| wants_copy) {
            match fsm_platform::page() {
                _ if format.is_text() => ui.copy_text(String::from_utf8_lossy(bytes).into_owned()),
                Some(page) => page.copy_png(bytes),
                None => ui.copy_image(picture(bytes)?),
            }
            return Some(Reply::Given(format!("copied the chart as {}", format.title())));
        }
        ui.button("Close").clicked().then_some(Reply::Cancelled)
    }

    fn ask_where(&mut self, ctx: &Context) -> Option<Reply<String>> {
        let Reply::Given(path) = self.saving.as_mut()?.show(ctx)? else {
            self.saving = None;
            return None;
        };
        match self.write(&path) {
            Ok(()) => return Some(Reply::Given(format!("exported {}", path.display()))),
            Err(cause) => {
                self.saving.as_mut()?.complain(format!("cannot write {}: {cause}", path.display()));
            }
        }
        None
    }

    fn write(&self, path: &Path) -> Result<(), String> {
        if self.inputs.iter().any(|input| fsm_record::would_replace(path, input)) {
            return Err("it is the chart's own file".to_owned());
        }
        let result = self.result.as_ref().ok_or("the export is not ready")?.as_ref()?;
        fsm_record::replace_file(path, &result.bytes).map_err(|cause| cause.to_string())
    }
}

fn last_format() -> egui::Id {
    egui::Id::unique("last export format")
}

fn begin(ctx: &Context, chart: &Arc<Chart>, format: Format) -> Job<ExportResult> {
    let ctx = ctx.clone();
    let chart = chart.clone();
    Job::begin(move |_| ExportResult::new(&ctx, &chart, format))
}

impl ExportResult {
    fn new(ctx: &Context, chart: &Chart, format: Format) -> Result<Self, String> {
        let exported = export(chart, format).map_err(|cause| cause.to_string())?;
        let lines = LineIndex::new(&chart.source);
        let warnings = exported.warnings.iter();
        let warnings =
            warnings.map(|it| format!("Line {}: {}", lines.place(it.span.start).line, it.message));
        let rendered = match format {
            Format::Png | Format::Svg => {
                let diagram = Diagram::new(chart, fsm_layout::ASPECT);
                fsm_layout::thumbnail(chart, &diagram, MAX_PREVIEW)
                    .ok()
                    .and_then(|png| picture(&png.bytes))
            }
            _ => None,
        };
        let preview = match rendered {
            Some(image) => Preview::Picture(ctx.load_texture("export", image, Default::default())),
            None => {
                let text = String::from_utf8_lossy(&exported.bytes);
                let lines = text.lines().inspect(|_| fsm_platform::yield_now());
                Preview::Lines(lines.map(|it| it.chars().take(MAX_LINE_LENGTH).collect()).collect())
            }
        };
        Ok(Self { warnings: warnings.collect(), bytes: exported.bytes, preview })
    }

    fn show(&self, ui: &mut Ui) {
        if !self.warnings.is_empty() {
            ScrollArea::vertical().id_salt("warnings").max_height(90.0).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                self.warnings
                    .iter()
                    .for_each(|it| _ = ui.colored_label(Palette::of(ui).warning, it));
            });
        }
        Frame::new().fill(Palette::of(ui).canvas).corner_radius(6).inner_margin(8).show(ui, |ui| {
            ui.set_min_size(ui.available_size());
            ui.spacing_mut().item_spacing.y = 0.0;
            match &self.preview {
                Preview::Picture(texture) => {
                    let image =
                        Image::new(texture).alt_text("Preview").max_size(ui.available_size());
                    ui.centered_and_justified(|ui| ui.add(image.fit_to_original_size(0.75)));
                }
                Preview::Lines(lines) => {
                    let height = ui.text_style_height(&TextStyle::Monospace);
                    ScrollArea::both().auto_shrink(false).show_rows(
                        ui,
                        height,
                        lines.len(),
                        |ui, rows| {
                            for line in &lines[rows] {
                                ui.add(Label::new(RichText::new(line).monospace()).extend());
                            }
                        },
                    );
                }
            }
        });
    }
}

fn picture(png: &[u8]) -> Option<ColorImage> {
    let pixels = image::load_from_memory(png).ok()?.into_rgba8();
    let size = [pixels.width(), pixels.height()].map(|side| side as usize);
    Some(ColorImage::from_rgba_unmultiplied(size, &pixels))
}
