//! `#[allow(…)]`, `#[was(…)]` and `#[capacity(…)]`.

use super::Checker;
use crate::syntax::ast::{AttributeKind, Item, ItemKind, StateKeyword};
use crate::{Code, Diagnostic, FindingKind, Lint, limits};

impl Checker<'_> {
    pub(super) fn apply_attributes(&mut self, item: &Item) {
        let is_machine =
            matches!(&item.kind, ItemKind::State(state) if state.keyword == StateKeyword::Machine);
        let is_saved = matches!(
            item.kind,
            ItemKind::State(_) | ItemKind::Var(_) | ItemKind::Event(_) | ItemKind::Preset(_)
        );
        for attribute in &item.attributes {
            let error = |code, message: &str| Diagnostic::error(code, attribute.span, message);
            match &attribute.kind {
                AttributeKind::Allow(names) => {
                    for name in names {
                        if let Some(kind) = FindingKind::from_name(&name.text) {
                            self.out.chart.allowed_findings.push((kind, item.span));
                            continue;
                        }
                        let lints = Lint::ALL.map(Lint::name);
                        let kinds = Vec::from_iter(FindingKind::ALL.iter().map(|kind| kind.name()));
                        let advice = format!(
                            "the lints are {}; the doctor's findings are {}",
                            lints.join(", "),
                            kinds.join(", ")
                        );
                        let lint = Lint::from_name(&name.text).or_else(|| {
                            self.unknown(
                                "lint",
                                name,
                                |_| [&lints[..], &kinds].concat(),
                                &advice,
                                None,
                            )
                        });
                        self.out.allowed.extend(lint.map(|lint| (lint, item.span)));
                    }
                }
                AttributeKind::Was(_) if is_saved => {}
                AttributeKind::Was(_) => self.error(
                    error(
                        Code::Misplaced,
                        "`#[was]` goes on a state, a variable, an event or a preset",
                    )
                    .help("remove it: a save names nothing else"),
                ),
                AttributeKind::Capacity(_) if !is_machine => self.error(
                    error(Code::Misplaced, "`#[capacity]` goes on the machine")
                        .help("move it above `machine`"),
                ),
                AttributeKind::Capacity(room) if (1..=limits::CAPACITY as u128).contains(room) => {
                    self.out.chart.capacity = *room as usize;
                }
                AttributeKind::Capacity(_) => self.error(
                    error(
                        Code::Limit,
                        &format!("the capacity is outside the limit of 1 to {}", limits::CAPACITY),
                    )
                    .help("it is 16 if you leave this out"),
                ),
            }
        }
    }
}
