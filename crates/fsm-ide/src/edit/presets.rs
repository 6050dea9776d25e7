//! The machine's presets, as a table of constants.

use fsm_chart::syntax::ast::{self, ItemKind};
use fsm_chart::{Span, StateId};

use super::declarations::require_name;
use super::fragment::Fragment;
use super::lines::Section;
use super::rewrite::Rewrite;
use super::{Document, Edited, Literal, Result, refuse, unused_name};

/// A preset goes by its name.
#[derive(Clone, Debug, PartialEq)]
pub enum PresetEdit {
    Add,
    Remove(String),
    Rename {
        preset: String,
        to: String,
    },
    /// With no `value`, the preset leaves the constant as it is.
    Set {
        preset: String,
        constant: String,
        value: Option<Literal>,
    },
}

impl Document {
    /// Their names, in written order.
    pub fn presets(&self) -> Vec<&str> {
        self.preset_items().map(|(_, preset)| &*preset.name.text).collect()
    }

    /// What `preset` gives `constant`, as it is written.
    pub fn preset_value(&self, preset: &str, constant: &str) -> Option<&str> {
        let (_, preset) = self.preset_items().find(|it| it.1.name.text == preset)?;
        preset.values.iter().find(|it| it.name.text == constant).map(|it| self.slice(it.value.span))
    }

    fn preset_items(&self) -> impl Iterator<Item = (&ast::Item, &ast::Preset)> {
        self.state(StateId::ROOT).items.iter().filter_map(|item| match &item.kind {
            ItemKind::Preset(preset) => Some((item, preset)),
            _ => None,
        })
    }
}

impl Edited {
    pub(super) fn edit_preset(&mut self, edit: &PresetEdit) -> Result<()> {
        let old = self.current();
        let named = |name: &str| {
            old.preset_items()
                .find(|it| it.1.name.text == name)
                .map_or_else(|| refuse(format!("there is no preset `{name}`")), Ok)
        };
        let mut rewrite = Rewrite::new(&old);
        match edit {
            PresetEdit::Add => {
                let name = unused_name("Elite", |name| old.presets().contains(&name));
                rewrite.add(
                    StateId::ROOT,
                    Section::Consts,
                    &Fragment::new(&format!("preset {name} {{}}")),
                );
            }
            PresetEdit::Remove(preset) => rewrite.remove(named(preset)?.0.span),
            PresetEdit::Rename { preset, to } => {
                require_name(to)?;
                rewrite.rename(named(preset)?.1.name.span, to);
            }
            PresetEdit::Set { preset, constant, value } => {
                rewrite.preset_value(named(preset)?, constant, value.as_ref());
            }
        }
        self.restructure(rewrite).map(drop)
    }
}

impl Rewrite<'_> {
    fn preset_value(
        &mut self,
        (item, preset): (&ast::Item, &ast::Preset),
        constant: &str,
        value: Option<&Literal>,
    ) {
        let old = self.old;
        let whole = |binding: &ast::Binding| {
            let later = &old.tokens()
                [old.tokens().partition_point(|it| it.span.start < binding.value.span.end)..];
            binding.name.span.to(later
                .iter()
                .find(|it| old.slice(it.span) == ";")
                .map_or(binding.value.span, |it| it.span))
        };
        match (
            preset.values.iter().find(|it| it.name.text == constant),
            value,
            preset.values.last(),
        ) {
            (Some(binding), Some(value), _) => self.replace(binding.value.span, value.to_string()),
            (Some(binding), None, _) => self.remove(whole(binding)),
            (None, Some(value), Some(last)) => self.add_after(
                whole(last),
                &Fragment::new(&format!("{constant} = {value};")),
                false,
            ),
            (None, Some(value), None) => {
                let inside = old.text()[..item.span.end - 1].trim_end_matches(' ').len();
                self.replace(
                    Span::new(inside, item.span.end - 1),
                    format!(" {constant} = {value}; "),
                );
            }
            (None, None, _) => {}
        }
    }
}
