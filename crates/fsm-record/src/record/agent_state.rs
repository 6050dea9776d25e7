//! Turns one track's words into chunks, on the recorder's thread.

use std::mem;
use std::ops::Range;

use fsm_core::Fault;
use fsm_core::Snapshot;
use fsm_core::{Deferred, FnId, RowId, StateId, Type, Value, VarId};

use super::block::BlockBuilder;
use super::check::StateCheck;
use super::feed::Words;
use super::word::{Tag, Word};
use crate::format::bytes::Reader;
use crate::format::chunk::{Key, OpenChunk, OpenSeries};
use crate::format::journal::{FAULTS, read_snapshot};
use crate::{AgentId, ChartId, Entry, Kind, Tick};

/// What is known of an agent from one block to the next.
#[derive(Clone, Debug)]
pub struct AgentState {
    chart: ChartId,
    /// The last tick that the track gave.
    clock: Tick,
    has_appeared: bool,
    pub is_gone: bool,
    /// `None` while its record is being lost.
    open: Option<OpenChunk>,
    /// Its shown values while there is no `open` to hold them.
    shown: Vec<Option<OpenSeries>>,
    check: StateCheck,
    /// For each of the track's shown values, the number of its name in the recording.
    names: Vec<u32>,
    /// From the last snapshot, which already shows the states as these exits and entries leave them.
    deferred: Vec<Deferred>,
}

impl AgentState {
    pub fn new(chart: ChartId) -> Self {
        Self {
            chart,
            clock: 0,
            has_appeared: false,
            is_gone: false,
            open: None,
            shown: Vec::new(),
            check: StateCheck::default(),
            names: Vec::new(),
            deferred: Vec::new(),
        }
    }

    #[inline]
    fn shown(&mut self) -> &mut Vec<Option<OpenSeries>> {
        self.open.as_mut().map_or(&mut self.shown, |open| &mut open.shown)
    }

    /// Adds the agent to `block`, and says how many of `words` belong there.
    pub fn follow(
        &mut self,
        agent: (AgentId, &str),
        words: Words,
        block: &mut BlockBuilder,
    ) -> u64 {
        let Range { start, end } = block.ticks();
        let arrived = self.has_appeared.then_some(start);
        self.open.iter_mut().for_each(|open| open.reopen(start));
        let mut pass = BlockPass {
            agent_state: self,
            block,
            agent,
            words,
            tick: start,
            arrived,
            lost_since: start,
            args: Vec::new(),
            sender: None,
        };
        let taken = words.left - pass.run(end);
        pass.finish(end);
        taken
    }
}

/// One agent's way through one block.
struct BlockPass<'a, 'b> {
    agent_state: &'a mut AgentState,
    block: &'a mut BlockBuilder<'b>,
    agent: (AgentId, &'a str),
    words: Words<'a>,
    tick: Tick,
    arrived: Option<Tick>,
    lost_since: Tick,
    args: Vec<Value>,
    sender: Option<AgentId>,
}

impl BlockPass<'_, '_> {
    /// Reads the words of the ticks before `end`, and says how many are left.
    fn run(&mut self, end: Tick) -> u64 {
        while let Some(word) = self.words.next().map(Word) {
            let left = self.words.left + 1;
            let tick = match word.tag() {
                Some(Tag::Next | Tag::NextTick) => Some(self.agent_state.clock + 1),
                Some(Tag::Clock) => self.words.long(),
                Some(tag) => {
                    self.read(tag, word);
                    continue;
                }
                None => continue,
            };
            match tick {
                Some(tick) if tick < end => self.move_to(tick),
                _ => return left,
            }
            if word.tag() == Some(Tag::NextTick) {
                self.note(Entry::Tick);
            }
        }
        0
    }

    fn finish(&mut self, end: Tick) {
        let Some(arrived) = self.arrived else { return };
        let until = if self.agent_state.is_gone { self.tick + 1 } else { end };
        self.close(until);
        self.agent_state.shown.iter_mut().flatten().for_each(|series| series.carry_over(until));
        if let Some(since) = self.agent_state.check.wrong_since {
            self.block.add_untracked(self.agent.0, since..until);
        }
        self.block.add_agent(self.agent.0, arrived..until);
    }

    /// A thread that runs free of the game's clock may name a tick that is sealed. Its words join the next.
    #[inline]
    fn move_to(&mut self, tick: Tick) {
        self.agent_state.clock = tick;
        if tick > self.tick {
            if let Some(open) = &mut self.agent_state.open {
                open.journal.end_tick(self.tick - open.from);
            }
            self.tick = tick;
        }
        if self.arrived.is_none() {
            self.arrived = Some(self.tick);
            self.agent_state.has_appeared = true;
            self.open_anew();
        }
    }

    fn open_anew(&mut self) {
        let chart = self.block.chart(self.agent_state.chart);
        self.replace_open(chart.map(|chart| OpenChunk::new(chart, self.tick)));
    }

    /// Only the shown values hold.
    fn replace_open(&mut self, open: Option<OpenChunk>) {
        self.end_check();
        let mut shown = mem::take(self.agent_state.shown());
        shown.iter_mut().flatten().for_each(|series| series.carry_over(self.tick));
        self.agent_state.open = open;
        *self.agent_state.shown() = shown;
        self.lost_since = self.tick;
    }

    /// From this tick on, the states come from elsewhere than the earlier calls.
    fn end_check(&mut self) {
        if let Some(since) = mem::take(&mut self.agent_state.check).wrong_since {
            self.block.add_untracked(self.agent.0, since..self.tick);
        }
    }

    /// Ends the chunk, or the loss, before `until`.
    fn close(&mut self, until: Tick) {
        match &mut self.agent_state.open {
            Some(open) => {
                open.journal.end_tick(self.tick - open.from);
                self.block.add_chunk(self.agent, open, until);
                open.carry_over(until);
            }
            None => self.block.add_loss(self.lost_since..until),
        }
    }

    fn change_chart(&mut self, chart: ChartId) {
        self.close(self.tick);
        let is_another = mem::replace(&mut self.agent_state.chart, chart) != chart;
        self.open_anew();
        // A variant means nothing in another chart.
        for series in self.agent_state.shown() {
            series
                .take_if(|series| is_another && matches!(series.kind, Kind::Value(Type::Enum(_))));
        }
    }

    /// Ends any untracked ticks, and says whether there were some. A reader cuts them off the end of
    /// a chunk, so the states that are known again begin a new one.
    fn recover(&mut self) -> bool {
        let was_wrong = self.agent_state.check.wrong_since.is_some();
        if was_wrong {
            self.close(self.tick);
            self.end_check();
            self.agent_state.open.iter_mut().for_each(OpenChunk::forget_states);
        }
        was_wrong
    }

    /// It `should_follow` from the earlier calls, unless the game has said otherwise.
    fn take_snapshot(&mut self, snapshot: Snapshot, should_follow: bool) -> Option<()> {
        if should_follow {
            self.agent_state
                .check
                .expect_snapshot(self.agent_state.open.as_ref()?, &snapshot.active);
        }
        let was_wrong = self.recover();
        self.agent_state.check.restart(self.agent_state.open.as_ref()?, self.tick);
        self.note(Entry::Snapshot(Box::new(snapshot)))?;
        if was_wrong && should_follow {
            self.note(Entry::Replaced)?;
        }
        Some(())
    }

    /// `None` if the word is about something that the chart does not have, or there is no chart.
    #[inline(always)]
    fn read(&mut self, tag: Tag, word: Word) -> Option<()> {
        let tick = self.tick;
        let number = word.number();
        match tag {
            Tag::Lost => {
                self.close(tick);
                self.replace_open(None);
            }
            Tag::Resumed => {
                self.close(tick);
                self.open_anew();
            }
            Tag::Gone => self.agent_state.is_gone = true,
            Tag::Chart => {
                let chart = ChartId(self.words.next()?);
                let lacks_lanes =
                    self.agent_state.open.as_ref().is_some_and(|it| !it.chart.has_lanes());
                if chart != self.agent_state.chart || lacks_lanes {
                    self.change_chart(chart);
                }
            }
            Tag::Name => {
                let name = self.text();
                self.agent_state.names.truncate(number);
                self.agent_state.names.push(self.block.name_number(name));
            }
            Tag::Shown => {
                let (index, kind, bits) = word.bits(&mut self.words)?;
                self.ready_to_show(index, kind)?.show(tick, bits);
            }
            Tag::ShownText => {
                let text = self.words.bytes();
                self.ready_to_show(number, Kind::Text)?.show_text(tick, text);
            }
            Tag::Drawn => {
                let bytes = self.words.bytes();
                self.ready_to_show(number, Kind::Text)?.add_for_one_tick(tick, bytes);
            }
            Tag::Changed => {
                let (index, value) = word.value(&mut self.words)?;
                self.agent_state.open.as_mut()?.set_var(VarId::at(index), tick, value);
            }
            Tag::Arg => self.args.push(word.value(&mut self.words)?.1),
            Tag::Sender => self.sender = self.words.next().map(AgentId),
            Tag::Entered if self.take_deferred(Deferred::Enter(StateId::at(number))) => {}
            Tag::Exited if self.take_deferred(Deferred::Exit(StateId::at(number))) => {}
            Tag::Entered => {
                let open = self.agent_state.open.as_mut()?;
                self.agent_state.check.entered(open, StateId::at(number), tick);
                open.enter(StateId::at(number), tick);
            }
            Tag::Exited => {
                let open = self.agent_state.open.as_mut()?;
                self.agent_state.check.expect_active(open, StateId::at(number), tick);
                open.exit(StateId::at(number), tick);
            }
            Tag::Tick => self.note(Entry::Tick)?,
            Tag::Called => self.note_asked(FnId::at(number), None),
            Tag::Answered => {
                let (index, answer) = word.value(&mut self.words)?;
                self.note_asked(FnId::at(index), Some(answer));
            }
            Tag::Fired => {
                let open = self.agent_state.open.as_ref()?;
                let &(source, has_target) = open.chart.rows.get(number)?;
                self.agent_state.check.expect_active(open, source, tick);
                match has_target {
                    true => self.note(Entry::Transition(RowId::at(number)))?,
                    false => self.note(Entry::Acted(RowId::at(number)))?,
                }
            }
            _ => self.read_rarer(tag, word)?,
        }
        Some(())
    }

    #[inline]
    fn take_deferred(&mut self, work: Deferred) -> bool {
        self.agent_state.deferred.extract_if(.., |it| *it == work).next().is_some()
    }

    /// Always inlined, so that an entry of a known kind goes straight to its bytes.
    #[inline(always)]
    fn note(&mut self, entry: Entry) -> Option<()> {
        self.agent_state.open.as_mut()?.note(entry, self.tick);
        Some(())
    }

    #[inline(always)]
    fn note_asked(&mut self, function: FnId, answer: Option<Value>) {
        if let Some(open) = &mut self.agent_state.open {
            open.journal.add_asked(function, &self.args, answer);
        }
        self.args.clear();
    }

    #[inline(never)]
    fn read_rarer(&mut self, tag: Tag, word: Word) -> Option<()> {
        let number = word.number();
        let entry = match tag {
            Tag::Replaced => Entry::Replaced,
            Tag::Start => Entry::Start,
            Tag::Stop => Entry::Stop,
            Tag::Advance => Entry::Advance(self.words.next()?),
            Tag::Send => Entry::Send(word.event(), mem::take(&mut self.args), self.sender.take()),
            Tag::Dropped => Entry::Dropped(word.event(), mem::take(&mut self.args)),
            Tag::Written => {
                let (index, value) = word.value(&mut self.words)?;
                Entry::Write(VarId::at(index), value)
            }
            Tag::Fault => Entry::Fault(Fault {
                row: self.words.next()?.checked_sub(1).map(RowId),
                kind: *FAULTS.get(self.words.next()? as usize)?,
                state: StateId::at(number),
            }),
            Tag::Snapshot => {
                let snapshot = read_snapshot(Reader(&self.words.bytes()))?;
                self.agent_state.deferred.clone_from(&snapshot.deferred);
                return self.take_snapshot(snapshot, number == 1);
            }
            Tag::Leave => Entry::Leave(self.states(number)),
            Tag::Seen => {
                let leaves = self.states(number);
                self.recover();
                self.end_check();
                self.agent_state.open.as_mut()?.set_states(&leaves, self.tick);
                Entry::Seen
            }
            _ => return None,
        };
        self.note(entry)
    }

    fn states(&mut self, count: usize) -> Vec<StateId> {
        self.words.by_ref().take(count).map(|state| StateId(state as u16)).collect()
    }

    fn text(&mut self) -> String {
        String::from_utf8(self.words.bytes()).unwrap_or_default()
    }

    /// A series holds one kind of value, so a value that changes its kind starts a new chunk.
    #[inline]
    fn ready_to_show(&mut self, index: usize, kind: Kind) -> Option<&mut OpenSeries> {
        let held = self.agent_state.shown().get(index).and_then(|it| Some(it.as_ref()?.kind));
        if held != Some(kind) {
            self.start_series(index, kind, held.is_some())?;
        }
        self.agent_state.shown()[index].as_mut()
    }

    #[cold]
    fn start_series(&mut self, index: usize, kind: Kind, has_other_kind: bool) -> Option<()> {
        if has_other_kind && self.agent_state.open.is_some() {
            self.close(self.tick);
            self.agent_state.open.as_mut()?.see_again();
        }
        let series = OpenSeries::new(Key::Shown(*self.agent_state.names.get(index)?), kind);
        let shown = self.agent_state.shown();
        shown.resize(shown.len().max(index + 1), None);
        shown[index] = Some(series);
        Some(())
    }
}
