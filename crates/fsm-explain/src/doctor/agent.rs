//! All the checks of one agent, on one chart and with no gap.

use std::sync::Arc;

use fsm_chart::Chart;
use fsm_record::{AgentId, ChartId, Segment, Tick};

use super::Statistics;
use super::cases::{AgentCases, Cases};
use super::clock::Clock;
use super::countdowns::Countdowns;
use super::cycles::Cycles;
use super::deadlock::Senders;
use super::early::EarlyEvents;
use super::frames::Frames;
use super::guards::Guards;
use super::lanes::Lanes;
use super::motion::{Event, Motion};
use super::numbers::Numbers;
use super::starved::Starved;
use super::tasks::Tasks;

/// What is carried from one of an agent's segments to the next.
pub struct AgentChecks {
    subject: Subject,
    pub until: Tick,
    pub clock: Clock,
    frames: Frames,
    lanes: Lanes,
    motion: Motion,
    numbers: Numbers,
    cycles: Cycles,
    countdowns: Countdowns,
    starved: Starved,
    early: EarlyEvents,
    senders: Senders,
    tasks: Tasks,
}

struct Subject {
    agent: AgentId,
    id: ChartId,
    chart: Arc<Chart>,
    is_log: bool,
}

impl Subject {
    fn cases<'a>(&self, clock: &Clock, all: &'a mut Cases) -> AgentCases<'a> {
        AgentCases {
            all,
            agent: self.agent,
            chart: self.id,
            is_log: self.is_log,
            rate: self.chart.rate,
            ratio: clock.ratio,
        }
    }
}

impl AgentChecks {
    pub fn new(segment: &Segment) -> Self {
        Self {
            subject: Subject {
                agent: segment.agent(),
                id: segment.chart_id(),
                chart: segment.chart().clone(),
                is_log: segment.is_log(),
            },
            until: segment.ticks().start,
            clock: Clock::default(),
            frames: Frames::default(),
            lanes: Lanes::new(segment),
            motion: Motion::default(),
            numbers: Numbers::default(),
            cycles: Cycles::default(),
            countdowns: Countdowns::default(),
            starved: Starved::default(),
            early: EarlyEvents::default(),
            senders: Senders::default(),
            tasks: Tasks::default(),
        }
    }

    /// Whether `segment` follows what it has read, with no gap or change of chart.
    pub fn goes_on_with(&self, segment: &Segment) -> bool {
        (self.subject.id, self.until) == (segment.chart_id(), segment.ticks().start)
    }

    /// The clock has read `segment` already. A chart that cannot be run has no `guards`.
    pub fn read(
        &mut self,
        segment: &Segment,
        mut guards: Option<&mut Guards>,
        events: &mut Vec<(Tick, Event)>,
        statistics: &mut Statistics,
    ) {
        self.until = segment.ticks().end;
        self.lanes.read(segment, &self.clock, statistics);
        let cases = &mut self.subject.cases(&self.clock, &mut statistics.notes);
        self.motion.read(segment, events, cases);
        self.numbers.read(segment);
        let second = cases.seconds(1);
        guards.iter_mut().for_each(|guards| guards.begin_segment());
        self.frames.read(segment, |frame| {
            self.cycles.read(frame);
            let Some(guards) = guards.as_mut().filter(|_| !segment.is_log()) else { return };
            self.countdowns.read(segment, frame, guards);
            self.starved.read(segment, frame, guards);
            self.early.read(frame, second);
            self.senders.read(frame);
            self.tasks.read(frame);
        });
    }

    pub fn finish(self, statistics: &mut Statistics) {
        let Subject { agent, id, chart, is_log } = &self.subject;
        let last = self.until - 1;
        *statistics.ratios.entry(*id).or_default() += self.clock.ratio;
        statistics.coverage.has_machine |= !is_log;
        statistics.coverage.has_position |= self.motion.has_position();
        statistics.coverage.has_senders |= self.senders.has_any();
        self.lanes.finish(&self.clock, statistics);
        let cases = &mut self.subject.cases(&self.clock, &mut statistics.notes);
        if last == statistics.last_tick {
            statistics.waits.extend(
                self.senders
                    .wait(chart, &self.frames.active, last, cases)
                    .map(|wait| (*agent, wait)),
            );
        }
        self.motion.finish(last, cases);
        self.numbers.finish(chart, last, cases);
        self.cycles.finish(chart, last, cases);
        self.countdowns.finish(cases);
        self.starved.finish(cases);
        self.early.finish(last, cases);
        self.tasks.finish(chart, last, cases);
    }
}
