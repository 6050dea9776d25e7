//! Which of a log's columns plays which part.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

/// What a log's column can be, besides a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ColumnRole {
    /// A count of frames or steps.
    Tick,
    /// Seconds, or dates.
    Time,
    /// What tells agents apart.
    Agent,
    /// The active state.
    State,
    /// A vector that gives `x`, `y` and `z`.
    Position,
    /// Where the agent is, from left to right.
    X,
    /// The second coordinate.
    Y,
    /// The third.
    Z,
}

/// Each role's usual names in small letters and digits alone. An earlier one wins, so an id wins over a name.
const USUAL_NAMES: [(ColumnRole, &str); 8] = [
    (
        ColumnRole::Tick,
        "tick ticks frame frames framecount framenumber frameno frameindex frameid physicsframe \
        step steps stepcount simstep timestep iteration turn",
    ),
    (
        ColumnRole::Time,
        "time times timesec timeseconds seconds secs sec t timestamp datetime gametime simtime \
        elapsed elapsedtime elapseds elapsedseconds timems timemsec timestampms elapsedms ticksmsec ms msec millis \
        milliseconds ts date",
    ),
    (
        ColumnRole::Agent,
        "agent agentid entityid entity npcid actorid unitid instanceid objectid enemyid id \
        agentname entityname npc actor character enemy unit bot gameobject node name",
    ),
    (
        ColumnRole::State,
        "state statename currentstate aistate fsmstate agentstate newstate tostate mode phase status \
        behaviour behavior activity",
    ),
    (
        ColumnRole::Position,
        "position pos location loc globalposition worldposition worldpos transformposition \
        translation",
    ),
    (ColumnRole::X, "x xpos xposition xcor px worldx"),
    (ColumnRole::Y, "y ypos yposition ycor py worldy"),
    (ColumnRole::Z, "z zpos zposition zcor pz worldz"),
];

impl ColumnRole {
    /// Every role.
    pub const ALL: [Self; 8] = [
        Self::Tick,
        Self::Time,
        Self::Agent,
        Self::State,
        Self::Position,
        Self::X,
        Self::Y,
        Self::Z,
    ];

    /// What `--columns` and a trace call it.
    pub fn name(self) -> &'static str {
        self.usual_names().next().unwrap_or_default()
    }

    fn usual_names(self) -> impl Iterator<Item = &'static str> {
        USUAL_NAMES[self as usize].1.split_whitespace()
    }
}

/// The columns of a log that are named for a role, as in `tick=cycle,agent=crew`. The others go by their usual
/// names. An empty name says that no column has the role.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns(pub BTreeMap<ColumnRole, String>);

impl FromStr for Columns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pairs = text.split(',').filter(|pair| !pair.trim().is_empty()).map(|pair| {
            let (role, name) = pair.split_once('=').unwrap_or(("", pair));
            let role =
                ColumnRole::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(role.trim()));
            let roles = ColumnRole::ALL.map(ColumnRole::name).join(", ");
            Ok((
                role.ok_or(format!("`{pair}` is not PART=COLUMN, where the parts are {roles}"))?,
                name.trim().to_owned(),
            ))
        });
        pairs.collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &Vec::from_iter(self.0.iter().map(|(role, name)| format!("{}={name}", role.name())))
                .join(","),
        )
    }
}

/// `Agent ID`, `agent_id` and `agent.id` are the same.
pub fn bare(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The places among a log's names of those that make a row.
#[derive(Clone, Copy, Default)]
pub struct KeyPlaces {
    pub tick: Option<usize>,
    /// Whether that is a time, and no count.
    pub is_time: bool,
    pub agent: Option<usize>,
    pub state: Option<usize>,
}

impl Columns {
    pub(super) fn keys(&self, names: &[&str]) -> KeyPlaces {
        let is_named = |role| self.0.get(&role).is_some_and(|name| !name.is_empty());
        let tick = self
            .find(ColumnRole::Tick, names)
            .filter(|_| is_named(ColumnRole::Tick) || !is_named(ColumnRole::Time));
        let time = self.find(ColumnRole::Time, names).filter(|_| tick.is_none());
        KeyPlaces {
            tick: tick.or(time),
            is_time: time.is_some(),
            agent: self.find(ColumnRole::Agent, names),
            state: self.find(ColumnRole::State, names),
        }
    }

    /// The place of the coordinate `role`, which is the `index` of a vector. `pos_x` is one of `pos`, as `pos.x` is.
    pub(super) fn coordinate(
        &self,
        role: ColumnRole,
        index: usize,
        names: &[&str],
    ) -> Option<usize> {
        let named = self.0.get(&ColumnRole::Position);
        let vectors = named.map_or_else(
            || ColumnRole::Position.usual_names().map(bare).collect(),
            |it| vec![bare(it)],
        );
        let of_vector = vectors.iter().find_map(|vector| {
            let parts = [format!("{vector}{}", role.name()), format!("{vector}{index}")];
            names.iter().position(|name| {
                bare(name) == parts[0] || name.contains('.') && bare(name) == parts[1]
            })
        });
        match (self.0.contains_key(&role), named.is_some()) {
            (true, _) => self.find(role, names),
            (false, true) => of_vector,
            (false, false) => self.find(role, names).or(of_vector),
        }
    }

    pub(super) fn find(&self, role: ColumnRole, names: &[&str]) -> Option<usize> {
        let place = |wanted: &str| {
            let is_alike = |name: &&str| bare(name) == bare(wanted) && !bare(wanted).is_empty();
            names
                .iter()
                .position(|name| name.trim() == wanted)
                .or_else(|| names.iter().position(is_alike))
        };
        if let Some(named) = self.0.get(&role) {
            return place(named).filter(|_| !named.is_empty());
        }
        let bare_names = Vec::from_iter(names.iter().map(|name| bare(name)));
        let is_free = |usual: &&str| self.0.values().all(|named| bare(named) != *usual);
        role.usual_names()
            .filter(is_free)
            .find(|usual| bare_names.iter().any(|it| it == usual))
            .and_then(place)
    }
}
