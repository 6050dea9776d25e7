//! Turns Bevy's fixed steps into ticks at each chart's own rate, and leaves the timestep alone.

use bevy_app::prelude::*;
use bevy_ecs::message::{MessageRegistry, MessageUpdateSystems, ShouldUpdateMessages};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Fixed, Time, TimePlugin};

const NANOS: u128 = 1_000_000_000;

/// The set, in `FixedUpdate`, in which all machines tick.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct MachineSystems;

/// Runs at the rate of the fastest chart, which is also that of a recording's ticks.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct ChartSchedule;

/// The machines of one chart, by the order in which their plugins were added.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChartStep(pub usize);

#[derive(Resource)]
pub struct Clock {
    /// By turn.
    charts: Vec<ChartClock>,
    /// In billionths of a beat. It starts at a half, so that a timestep that differs from the beat
    /// only by rounding has one beat in each step.
    owed: u128,
}

struct ChartClock {
    rate: u32,
    owed: u32,
    may_read_messages: bool,
    /// Since Bevy last dropped old messages.
    has_ticked: bool,
}

impl Clock {
    /// Adds a chart, whose system then runs in [`ChartSchedule`] in the turn that it is given.
    pub fn join(app: &mut App, rate: u32, may_read_messages: bool) -> ChartStep {
        if !app.is_plugin_added::<ClockPlugin>() {
            app.add_plugins(ClockPlugin);
        }
        let charts = &mut app.world_mut().resource_mut::<Self>().into_inner().charts;
        let turn = ChartStep(charts.len());
        charts.push(ChartClock { rate, owed: 0, may_read_messages, has_ticked: false });
        if let Some(before) = turn.0.checked_sub(1) {
            app.configure_sets(ChartSchedule, turn.after(ChartStep(before)));
        }
        turn
    }

    fn beats_a_second(&self) -> u32 {
        self.charts.iter().map(|pace| pace.rate).max().unwrap_or(0)
    }

    /// Whether the chart of `turn`, whose rate is by now `rate`, ticks on this beat.
    pub fn is_due(&mut self, turn: ChartStep, rate: u32) -> bool {
        self.charts[turn.0].rate = rate;
        let beats = self.beats_a_second();
        let pace = &mut self.charts[turn.0];
        let owed = u64::from(pace.owed) + u64::from(rate);
        pace.owed = (owed % u64::from(beats)) as u32;
        let is_due = owed >= beats.into();
        pace.has_ticked |= is_due;
        is_due
    }
}

struct ClockPlugin;

impl Plugin for ClockPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Clock { charts: Vec::new(), owed: NANOS / 2 })
            .add_systems(First, keep_messages.before(MessageUpdateSystems))
            .add_systems(FixedUpdate, run_chart_schedule.in_set(MachineSystems));
        #[cfg(feature = "record")]
        crate::record::keep_time(app);
    }

    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<TimePlugin>() {
            log::warn!("no machine will tick: `FixedUpdate` needs Bevy's `TimePlugin`");
        }
    }
}

/// Bevy keeps messages until a fixed step has had the chance to read them. This gives each chart's
/// host the same chance, as not every step has a tick.
fn keep_messages(mut clock: ResMut<Clock>, mut messages: ResMut<MessageRegistry>) {
    if messages.should_update != ShouldUpdateMessages::Ready {
        return;
    }
    match clock.charts.iter().any(|pace| pace.may_read_messages && !pace.has_ticked) {
        true => messages.should_update = ShouldUpdateMessages::Waiting,
        false => clock.charts.iter_mut().for_each(|pace| pace.has_ticked = false),
    }
}

fn run_chart_schedule(world: &mut World) {
    let step = world.resource::<Time<Fixed>>().timestep();
    let mut clock = world.resource_mut::<Clock>();
    let owed = clock.owed + step.as_nanos() * u128::from(clock.beats_a_second());
    clock.owed = owed % NANOS;
    (0..owed / NANOS).for_each(|_| world.run_schedule(ChartSchedule));
}
