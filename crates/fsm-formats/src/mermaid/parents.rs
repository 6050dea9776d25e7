//! Which block each state lives in: the innermost that mentions it.

use std::collections::{HashMap, HashSet};

use fsm_chart::{Span, limits};

use super::diagram::{Block, DOT, Diagram, Statement, StatementKind};

/// How strongly a mention ties a state to a block, where blocks of one depth compete for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Named,
    StartsThere,
    OpensThere,
}

struct Mention<'a> {
    id: &'a str,
    block: Block<'a>,
    precedence: Precedence,
    origin: Span,
}

pub struct Placement<'a> {
    pub id: &'a str,
    pub block: Block<'a>,
    /// Where that block first mentions it.
    pub origin: Span,
}

/// Every state with its home, in the order in which their homes mention them.
pub fn find<'a>(diagram: &Diagram<'a>) -> Vec<Placement<'a>> {
    let mut mentions: Vec<Mention> = diagram.statements.iter().flat_map(mentions).collect();
    let is_undrawn = |statement: &&Statement| matches!(statement.kind, StatementKind::Undrawn(_));
    let drawn = diagram.statements.iter().filter(|it| !is_undrawn(it)).flat_map(self::mentions);
    let drawn: HashSet<&str> = drawn.map(|mention| mention.id).collect();
    mentions.retain(|mention| drawn.contains(mention.id));

    // A block's depth is its owner's, so the owners are placed first.
    let owners: HashSet<&str> = mentions.iter().filter_map(|it| it.block.owner).collect();
    let mut order: Vec<&Mention> = mentions.iter().collect();
    order.sort_by_key(|it| (!owners.contains(it.id), it.precedence != Precedence::OpensThere));
    let mut best: HashMap<&str, &Mention> = HashMap::new();
    for mention in order {
        let rank = |it: &Mention| Some((depth(it, &best)?, it.precedence));
        let challenger = rank(mention);
        if challenger.is_some() && challenger >= best.get(mention.id).and_then(|it| rank(it)) {
            best.insert(mention.id, mention);
        }
    }
    let mut seen = HashSet::new();
    let is_first_at_home = |it: &&Mention<'a>| {
        best.get(it.id).is_none_or(|best| best.block == it.block) && seen.insert(it.id)
    };
    let home = |&Mention { id, block, origin, .. }: &Mention<'a>| Placement { id, block, origin };
    mentions.iter().filter(is_first_at_home).map(home).collect()
}

/// How deep the block of `mention` lies, unless that is inside the very state that it mentions.
/// Counting stops past the limit on nesting, as such a diagram is refused.
fn depth(mention: &Mention, homes: &HashMap<&str, &Mention>) -> Option<usize> {
    let owners = std::iter::successors(mention.block.owner, |owner| homes.get(owner)?.block.owner);
    let step = |depth, owner| (owner != mention.id).then_some(depth + 1);
    owners.take(limits::NESTING + 1).try_fold(0, step)
}

fn mentions<'a>(statement: &Statement<'a>) -> impl Iterator<Item = Mention<'a>> + use<'a> {
    let (first, second, precedence) = match statement.kind {
        StatementKind::State { id, has_block: true, .. } => {
            (Some(id), None, Precedence::OpensThere)
        }
        StatementKind::State { id, .. } | StatementKind::Undrawn(id) => {
            (Some(id), None, Precedence::Named)
        }
        StatementKind::Arrow { from: DOT, to, .. } => (Some(to), None, Precedence::StartsThere),
        StatementKind::Arrow { from, to, .. } => (Some(from), Some(to), Precedence::Named),
        StatementKind::Note { about, .. } => (about, None, Precedence::Named),
        StatementKind::Description(_) | StatementKind::Comment(_) | StatementKind::Styling => {
            (None, None, Precedence::Named)
        }
    };
    let block = statement.block;
    let origin = statement.source.span();
    let ids = first.into_iter().chain(second).filter(|&id| id != DOT);
    ids.map(move |id| Mention { id, block, precedence, origin })
}
