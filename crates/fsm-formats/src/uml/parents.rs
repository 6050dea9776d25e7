//! Which block each state lives in: the innermost that mentions it.

use std::collections::{HashMap, HashSet};

use fsm_chart::{Span, limits};

use super::diagram::{Block, Diagram, Id, Statement, StatementKind};

/// How strongly a mention ties a state to a block, where blocks of one depth compete for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Named,
    StartsThere,
    OpensThere,
}

struct Mention<'a> {
    id: Id<'a>,
    block: Block<'a>,
    precedence: Precedence,
    origin: Span,
}

pub struct Placement<'a> {
    pub id: Id<'a>,
    pub block: Block<'a>,
    /// Where that block first mentions it.
    pub origin: Span,
}

/// Every state with its home, in the order in which their homes mention them.
pub fn find<'a>(diagram: &Diagram<'a>) -> Vec<Placement<'a>> {
    let mut mentions: Vec<Mention> = diagram.statements.iter().flat_map(mentions).collect();
    let is_undrawn = |statement: &&Statement| matches!(statement.kind, StatementKind::Undrawn(_));
    let drawn = diagram.statements.iter().filter(|it| !is_undrawn(it)).flat_map(self::mentions);
    let drawn: HashSet<Id> = drawn.map(|mention| mention.id).collect();
    mentions.retain(|mention| drawn.contains(&mention.id));

    // A block's depth is its owner's, so the owners are placed first.
    let owners: HashSet<Id> =
        mentions.iter().filter_map(|it| it.block.owner).map(Id::Named).collect();
    let mut order: Vec<&Mention> = mentions.iter().collect();
    order.sort_by_key(|it| (!owners.contains(&it.id), it.precedence != Precedence::OpensThere));
    let mut best: HashMap<Id, &Mention> = HashMap::new();
    for mention in order {
        let rank = |it: &Mention| Some((depth(it, &best)?, it.precedence));
        let challenger = rank(mention);
        if challenger.is_some() && challenger >= best.get(&mention.id).and_then(|it| rank(it)) {
            best.insert(mention.id, mention);
        }
    }
    let mut seen = HashSet::new();
    let is_first_at_home = |it: &&Mention<'a>| {
        best.get(&it.id).is_none_or(|best| best.block == it.block) && seen.insert(it.id)
    };
    let home = |&Mention { id, block, origin, .. }: &Mention<'a>| Placement { id, block, origin };
    mentions.iter().filter(is_first_at_home).map(home).collect()
}

/// How deep the block of `mention` lies, unless that is inside the very state that it mentions.
/// Counting stops past the limit on nesting, as such a diagram is refused.
fn depth<'a>(mention: &Mention<'a>, homes: &HashMap<Id<'a>, &Mention<'a>>) -> Option<usize> {
    let owners = std::iter::successors(mention.block.owner, |&owner| {
        homes.get(&Id::Named(owner))?.block.owner
    });
    let step = |depth, owner| (Id::Named(owner) != mention.id).then_some(depth + 1);
    owners.take(limits::NESTING + 1).try_fold(0, step)
}

fn mentions<'a>(statement: &Statement<'a>) -> impl Iterator<Item = Mention<'a>> + use<'a> {
    let (first, second, precedence) = match statement.kind {
        StatementKind::State { id, has_block: true, .. } => {
            (Some(id), None, Precedence::OpensThere)
        }
        StatementKind::State { id, .. }
        | StatementKind::Line { id, .. }
        | StatementKind::Undrawn(id) => (Some(id), None, Precedence::Named),
        StatementKind::Arrow { from: Id::Dot, to, .. } => (Some(to), None, Precedence::StartsThere),
        StatementKind::Arrow { from, to, .. } => (Some(from), Some(to), Precedence::Named),
        StatementKind::Note { about, .. } => (about, None, Precedence::Named),
        StatementKind::Description(_) | StatementKind::Comment(_) | StatementKind::Styling => {
            (None, None, Precedence::Named)
        }
    };
    let block = statement.block;
    let origin = statement.source.span();
    let ids = first.into_iter().chain(second).filter(|id| !matches!(id, Id::Dot | Id::Machine));
    ids.map(move |id| {
        let block = if let Id::History { block, .. } = id { block } else { block };
        Mention { id, block, precedence, origin }
    })
}
