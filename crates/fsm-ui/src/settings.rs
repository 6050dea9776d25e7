//! What an app remembers from one start to the next.
//!
//! Settings are a convenience: a file or a value that cannot be read counts as none, and one that
//! cannot be written is not worth a message.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::mutex::Mutex;
use egui::{Context, Id};
use fsm_platform::Page;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

type Values = Map<String, Value>;

/// Named values, shared by all copies. The default is kept nowhere.
#[derive(Clone, Default)]
pub struct Settings {
    store: Option<Store>,
    values: Arc<Mutex<Values>>,
}

#[derive(Clone)]
enum Store {
    File(Arc<Path>),
    Page(&'static dyn Page),
}

impl Store {
    fn read(&self) -> Option<Values> {
        let text = match self {
            Self::File(file) => std::fs::read_to_string(file).ok()?,
            Self::Page(page) => page.read_settings()?,
        };
        serde_json::from_str(&text).ok()
    }

    fn write(&self, values: Values) {
        let text = format!("{:#}\n", Value::from(values));
        match self {
            Self::File(file) => {
                _ = file.parent().map(std::fs::create_dir_all);
                _ = fsm_record::replace_file(file, text.as_bytes());
            }
            Self::Page(page) => page.write_settings(&text),
        }
    }
}

impl Settings {
    /// Those in `file`, which is written on every change.
    pub fn kept_in(file: PathBuf) -> Self {
        Self::in_store(Store::File(file.into()))
    }

    pub fn kept_by(page: &'static dyn Page) -> Self {
        Self::in_store(Store::Page(page))
    }

    fn in_store(store: Store) -> Self {
        Self { values: Arc::new(Mutex::new(store.read().unwrap_or_default())), store: Some(store) }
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
        let Some(store) = &self.store else { return };
        let mut kept = store.read().unwrap_or_default();
        if kept.get(name) != Some(&value) {
            kept.insert(name.to_owned(), value);
            store.write(kept);
        }
    }

    /// Takes over the value that another window may have given to `name`.
    pub(crate) fn refresh(&self, name: &str) {
        let kept = self.store.as_ref().and_then(Store::read).and_then(|mut kept| kept.remove(name));
        self.values.lock().extend(kept.map(|value| (name.to_owned(), value)));
    }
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
