//! Turns one track's words into stretches, on the recorder's thread.

use std::mem;
use std::ops::Range;

use fsm_chart::{Deferred, FnId, RowId, StateId, Value, VarId};
use fsm_core::Fault;

use super::block::BlockBuilder;
use super::feed::Words;
use super::word::{Tag, Word};
use crate::format::bytes::Reader;
use crate::format::journal::{FAULTS, read_snapshot};
use crate::format::stretch::OpenStretch;
use crate::{AgentId, ChartId, Entry, Kind, Tick};

/// What is known of an agent from one block to the next.
#[derive(Clone, Debug)]
pub struct Follower {
    chart: ChartId,
    /// The last tick that the track gave.
    clock: Tick,
    has_appeared: bool,
    pub is_gone: bool,
    /// `None` while its record is being lost.
    open: Option<OpenStretch>,
    /// For each of the track's shown values, the number of its name in the recording.
    names: Vec<u32>,
    /// From the last snapshot, which already shows the states as these exits and entries leave them.
    deferred: Vec<Deferred>,
}

impl Follower {
    pub fn new(chart: ChartId) -> Self {
        Self {
            chart,
            clock: 0,
            has_appeared: false,
            is_gone: false,
            open: None,
            names: Vec::new(),
            deferred: Vec::new(),
        }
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
        let mut pass = Pass {
            follower: self,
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
struct Pass<'a, 'b> {
    follower: &'a mut Follower,
    block: &'a mut BlockBuilder<'b>,
    agent: (AgentId, &'a str),
    words: Words<'a>,
    tick: Tick,
    arrived: Option<Tick>,
    lost_since: Tick,
    args: Vec<Value>,
    sender: Option<AgentId>,
}

impl Pass<'_, '_> {
    /// Reads the words of the ticks before `end`, and says how many are left.
    fn run(&mut self, end: Tick) -> u64 {
        while let Some(word) = self.words.next().map(Word) {
            let left = self.words.left + 1;
            let tick = match word.tag() {
                Some(Tag::Next | Tag::NextTick) => Some(self.follower.clock + 1),
                Some(Tag::Clock) => self.words.long(),
                tag => {
                    tag.and_then(|tag| self.read(tag, word));
                    continue;
                }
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
        let until = if self.follower.is_gone { self.tick + 1 } else { end };
        self.close(until);
        self.block.add_agent(self.agent.0, arrived..until);
    }

    /// A thread that runs free of the game's clock may name a tick that is sealed. Its words join the next.
    #[inline]
    fn move_to(&mut self, tick: Tick) {
        self.follower.clock = tick;
        if tick > self.tick {
            if let Some(open) = &mut self.follower.open {
                open.journal.end_tick(self.tick - open.from);
            }
            self.tick = tick;
        }
        if self.arrived.is_none() {
            (self.arrived, self.follower.has_appeared) = (Some(self.tick), true);
            self.open_anew();
        }
    }

    fn open_anew(&mut self) {
        let chart = self.block.chart(self.follower.chart);
        self.follower.open = chart.map(|chart| OpenStretch::new(chart, self.tick));
        self.lost_since = self.tick;
    }

    /// Ends the stretch, or the loss, before `until`.
    fn close(&mut self, until: Tick) {
        match &mut self.follower.open {
            Some(open) => {
                open.journal.end_tick(self.tick - open.from);
                self.block.add_stretch(self.agent, open, until);
                open.carry_over(until);
            }
            None => self.block.add_loss(self.lost_since..until),
        }
    }

    fn change_chart(&mut self, chart: ChartId) {
        self.close(self.tick);
        let old = self.follower.open.take();
        self.follower.chart = chart;
        self.open_anew();
        if let Some((old, new)) = old.zip(self.follower.open.as_mut()) {
            new.inherit_shown(old);
        }
    }

    /// `None` if the word is about something that the chart does not have, or there is no chart.
    #[inline]
    fn read(&mut self, tag: Tag, word: Word) -> Option<()> {
        let (tick, number) = (self.tick, word.number());
        match tag {
            Tag::Lost => {
                self.close(tick);
                (self.follower.open, self.lost_since) = (None, tick);
            }
            Tag::Resumed => {
                self.close(tick);
                self.open_anew();
            }
            Tag::Gone => self.follower.is_gone = true,
            Tag::Chart => {
                let chart = ChartId(self.words.next()?);
                if chart != self.follower.chart {
                    self.change_chart(chart);
                }
            }
            Tag::Name => {
                let name = self.text();
                self.follower.names.truncate(number);
                self.follower.names.push(self.block.name_number(name));
            }
            Tag::Shown => {
                let (index, kind, bits) = word.bits(&mut self.words)?;
                self.ready_to_show(index, kind)?.show(index, tick, bits);
            }
            Tag::ShownText => {
                let text = self.text();
                self.ready_to_show(number, Kind::Text)?.show_text(number, tick, text);
            }
            Tag::Changed => {
                let (index, value) = word.value(&mut self.words)?;
                self.follower.open.as_mut()?.set_var(VarId::at(index), tick, value);
            }
            Tag::Arg => self.args.push(word.value(&mut self.words)?.1),
            Tag::Sender => self.sender = self.words.next().map(AgentId),
            Tag::Entered if self.take_deferred(Deferred::Enter(StateId::at(number))) => {}
            Tag::Exited if self.take_deferred(Deferred::Exit(StateId::at(number))) => {}
            Tag::Entered => self.follower.open.as_mut()?.enter(StateId::at(number), tick),
            Tag::Exited => self.follower.open.as_mut()?.exit(StateId::at(number), tick),
            Tag::Tick => self.note(Entry::Tick)?,
            Tag::Called => {
                let args = mem::take(&mut self.args);
                self.note(Entry::Asked(FnId::at(number), args, None))?;
            }
            Tag::Answered => {
                let (index, answer) = word.value(&mut self.words)?;
                let args = mem::take(&mut self.args);
                self.note(Entry::Asked(FnId::at(index), args, Some(answer)))?;
            }
            Tag::Fired => {
                let rows = &self.follower.open.as_ref()?.chart.chart.rows;
                match rows.get(number)?.domain {
                    Some(_) => self.note(Entry::Transition(RowId::at(number)))?,
                    None => self.note(Entry::Acted(RowId::at(number)))?,
                }
            }
            _ => self.read_rarer(tag, word)?,
        }
        Some(())
    }

    #[inline]
    fn take_deferred(&mut self, work: Deferred) -> bool {
        self.follower.deferred.extract_if(.., |it| *it == work).next().is_some()
    }

    /// Always inlined, so that an entry of a known kind goes straight to its bytes.
    #[inline(always)]
    fn note(&mut self, entry: Entry) -> Option<()> {
        self.follower.open.as_mut()?.note(entry, self.tick);
        Some(())
    }

    #[inline(never)]
    fn read_rarer(&mut self, tag: Tag, word: Word) -> Option<()> {
        let number = word.number();
        let entry = match tag {
            Tag::Replaced => Entry::Replaced,
            Tag::Start => Entry::Start,
            Tag::Stop => Entry::Stop,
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
                self.follower.deferred.clone_from(&snapshot.deferred);
                Entry::Snapshot(Box::new(snapshot))
            }
            Tag::Leave => Entry::Leave(self.states(number)),
            Tag::Seen => {
                let leaves = self.states(number);
                self.follower.open.as_mut()?.set_states(&leaves, self.tick);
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

    /// A series holds one kind of value, so a value that changes its kind starts a new stretch.
    #[inline]
    fn ready_to_show(&mut self, index: usize, kind: Kind) -> Option<&mut OpenStretch> {
        let held = self.follower.open.as_ref()?.shown_kind(index);
        if held != Some(kind) {
            if held.is_some() {
                self.close(self.tick);
                self.follower.open.as_mut()?.see_again();
            }
            self.follower.open.as_mut()?.add_shown(index, *self.follower.names.get(index)?, kind);
        }
        self.follower.open.as_mut()
    }
}
