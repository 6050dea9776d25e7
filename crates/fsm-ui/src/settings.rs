//! What an app remembers from one start to the next.
//!
//! Settings are a convenience: a file or a value that cannot be read counts as none, and one that
//! cannot be written is not worth a message.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::mutex::Mutex;
use egui::{Context, Id};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

type Values = Map<String, Value>;

/// Named values, shared by all copies. The default is kept nowhere.
#[derive(Clone, Default)]
pub struct Settings {
    file: Option<Arc<Path>>,
    values: Arc<Mutex<Values>>,
}

impl Settings {
    /// Those of the command `app`, in the user's own state folder.
    pub(crate) fn usual(app: &str) -> Self {
        let base = dirs::state_dir().or_else(dirs::data_local_dir);
        base.map_or_else(Self::default, |it| Self::kept_in(it.join(app).join("settings.json")))
    }

    /// Those in `file`, which is written on every change.
    pub fn kept_in(file: PathBuf) -> Self {
        let values = Arc::new(Mutex::new(read(&file).unwrap_or_default()));
        Self { file: Some(file.into()), values }
    }

    /// Makes these the settings of the window of `ctx`.
    pub fn install(self, ctx: &Context) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, self));
    }

    /// Those of the window of `ctx`.
    pub fn of(ctx: &Context) -> Self {
        ctx.data_mut(|data| data.get_temp_mut_or_default::<Self>(Id::NULL).clone())
    }

    /// The value called `name`, if there is one of this type.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.values.lock().get(name)?).ok()
    }

    /// Remembers `value`. What another window has written under other names stays.
    pub fn set(&self, name: &str, value: impl Serialize) {
        let Ok(value) = serde_json::to_value(value) else { return };
        self.values.lock().insert(name.to_owned(), value.clone());
        let Some(file) = &self.file else { return };
        let mut kept = read(file).unwrap_or_default();
        if kept.get(name) != Some(&value) {
            kept.insert(name.to_owned(), value);
            _ = file.parent().map(std::fs::create_dir_all);
            _ = fsm_record::replace_file(file, format!("{:#}\n", Value::from(kept)).as_bytes());
        }
    }

    /// Takes over the value that another window may have given to `name`.
    pub(crate) fn refresh(&self, name: &str) {
        let kept = self.file.as_deref().and_then(read).and_then(|mut kept| kept.remove(name));
        self.values.lock().extend(kept.map(|value| (name.to_owned(), value)));
    }
}

fn read(file: &Path) -> Option<Values> {
    serde_json::from_slice(&std::fs::read(file).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_windows_keep_each_others_changes() {
        let folder = tempfile::tempdir().unwrap();
        let window = || Settings::kept_in(folder.path().join("new").join("settings.json"));
        let first = window();
        let second = window();
        first.set("width", 3);
        second.set("height", 4);
        assert_eq!(["width", "height"].map(|name| window().get(name)), [Some(3), Some(4)]);
    }

    #[test]
    fn damage_loses_only_what_it_touches() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("settings.json");
        for (text, height) in [("{rubbish", None), (r#"{"width":"x","height":4}"#, Some(4))] {
            std::fs::write(&file, text).unwrap();
            let settings = Settings::kept_in(file.clone());
            assert_eq!((settings.get::<u8>("width"), settings.get("height")), (None, height));
            settings.set("width", 3);
            assert_eq!(Settings::kept_in(file.clone()).get("width"), Some(3));
        }
    }
}
