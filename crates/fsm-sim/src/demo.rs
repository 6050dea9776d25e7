//! What a demo is made of.

use std::ops::{Range, RangeInclusive};

use fsm_core::hot::Reloader;
use fsm_core::interpreter::{Diagnostics, Program, load};
use fsm_core::{Machine, Table};
use fsm_record::Scene;

use crate::actor::{Group, Spawner};
use crate::chart_slot::{AnyReloader, reloader};
use crate::{SetupError, listed};

/// Sample agents in a world of their own.
#[derive(Debug)]
pub struct Demo {
    /// What it is asked for by.
    pub name: &'static str,
    /// What its agent does, in a few words.
    pub about: &'static str,
    /// How many of its agents have to do with each other. It is best watched with that many.
    pub group_size: usize,
    /// The multiple of its chart's rate at which it is best watched.
    pub speed: f64,
    /// Its start values.
    pub settings: &'static [Setting],
    /// Its charts.
    pub samples: &'static [Sample],
    pub scene: fn() -> Scene,
    /// Makes one group, of the agents with these numbers.
    pub spawn: fn(&mut Spawner, Range<usize>) -> Box<dyn Group>,
}

impl Demo {
    /// The one among `demos` that is called `name`.
    pub fn find(demos: &'static [Self], name: &str) -> Result<&'static Self, SetupError> {
        demos.iter().find(|demo| demo.name == name).ok_or_else(|| SetupError::UnknownDemo {
            name: name.to_owned(),
            known: listed(demos.iter().map(|demo| demo.name)),
        })
    }

    /// The place of the setting called `name`.
    pub(crate) fn setting(&self, name: &str) -> Result<usize, SetupError> {
        let names = self.settings.iter().map(|setting| setting.name);
        names.clone().position(|it| it == name.trim()).ok_or_else(|| SetupError::UnknownSetting {
            name: name.to_owned(),
            known: listed(names),
        })
    }

    /// The place of the sample that `source` is a version of, if its agents can run that.
    pub(crate) fn sample_for(&self, source: &str) -> Result<usize, SetupError> {
        let place = self.sample_named_by(source)?;
        (self.samples[place].check)(source)?;
        Ok(place)
    }

    /// The same, whatever errors `source` has.
    pub(crate) fn sample_named_by(&self, source: &str) -> Result<usize, SetupError> {
        match self.samples {
            [_] => Ok(0),
            all => Sample::named_by(source, all.iter()),
        }
    }
}

/// One of a demo's charts.
#[derive(Debug)]
pub struct Sample {
    /// The name of its file, such as `guard.fsm`.
    pub file: &'static str,
    /// Its machine's name and its source.
    pub table: &'static Table,
    /// Whether its host could run this chart.
    pub(crate) check: fn(&str) -> Result<(), Diagnostics>,
    /// Whether a game's reloader would take it too.
    pub(crate) check_strictly: fn(&str) -> Result<(), Diagnostics>,
    pub(crate) reloader: fn() -> Box<dyn AnyReloader>,
}

impl Sample {
    pub const fn of<M: Machine>(file: &'static str) -> Self {
        let check = |source: &str| Program::<M>::load(source).map(drop);
        let check_strictly = |source: &str| Reloader::<M>::unwatched().load(source);
        Self { file, table: M::TABLE, check, check_strictly, reloader: reloader::<M> }
    }

    /// What it is asked for by, such as `guard`.
    pub fn name(&self) -> &'static str {
        self.file.trim_end_matches(".fsm")
    }

    /// The place among `all` of the one whose machine `source` names.
    pub(crate) fn named_by<'a>(
        source: &str,
        all: impl Iterator<Item = &'a Self> + Clone,
    ) -> Result<usize, SetupError> {
        let chart = load(source)?;
        let names = all.map(|sample| sample.table.name);
        names.clone().position(|name| name == chart.name()).ok_or_else(|| {
            SetupError::UnknownMachine { name: chart.name().to_owned(), known: listed(names) }
        })
    }
}

/// A start value that can be changed. One that is named for a variable replaces the chart's own
/// start value, unless it is left at its default.
#[derive(Debug)]
pub struct Setting {
    pub name: &'static str,
    /// Its value unless it is set.
    pub default: i32,
    /// The values that it can take.
    pub range: RangeInclusive<i32>,
}

impl Setting {
    pub(crate) fn read(&self, typed: &str) -> Result<i32, SetupError> {
        let number = typed.trim().parse().ok().filter(|number| self.range.contains(number));
        number.ok_or_else(|| SetupError::BadValue {
            name: self.name,
            value: typed.to_owned(),
            range: self.range.clone(),
        })
    }
}
