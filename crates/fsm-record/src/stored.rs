//! A recording as the file holds it. These types are the format, so they change only with its version.

use fsm_chart::{EnumId, RowId, StateId, Type};
use serde::{Deserialize, Serialize};

use crate::{Column, FileError, Landmark, Recording, Scene, Tick, Track, Transition};

/// Over two years at 60 ticks a second.
const LAST_TICK: Tick = u32::MAX as Tick;

#[derive(Serialize, Deserialize)]
pub struct StoredRecording {
    title: String,
    chart: String,
    bounds: Option<[[f32; 2]; 2]>,
    landmarks: Vec<(String, char, [f32; 2])>,
    tracks: Vec<StoredTrack>,
}

#[derive(Serialize, Deserialize)]
struct StoredTrack {
    last_tick: Tick,
    vars: Vec<Deltas>,
    shown: Vec<(String, StoredType, Tick, Deltas)>,
    lanes: Vec<Vec<(Tick, Option<u16>)>>,
    transitions: Vec<(Tick, u32)>,
    activity: Vec<(Tick, Vec<u32>)>,
    acting: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
enum StoredType {
    Bool,
    I32,
    F32,
    Id,
    Enum(u32),
}

/// Each value's bits less those of the one before. They are mostly small, and compress well.
#[derive(Serialize, Deserialize)]
struct Deltas(Vec<i64>);

impl Deltas {
    fn of(column: &Column) -> Self {
        let earlier = [0].into_iter().chain(column.bits.iter().copied());
        Self(
            column
                .bits
                .iter()
                .zip(earlier)
                .map(|(bits, earlier)| bits.wrapping_sub(earlier) as i64)
                .collect(),
        )
    }

    fn sum(self) -> Vec<u64> {
        let mut bits = 0_u64;
        self.0
            .into_iter()
            .map(|delta| {
                bits = bits.wrapping_add_signed(delta);
                bits
            })
            .collect()
    }
}

impl StoredRecording {
    pub fn of(recording: &Recording) -> Self {
        let Scene { bounds, landmarks } = recording.scene.clone();
        Self {
            title: recording.title.clone(),
            chart: recording.chart.source.clone(),
            bounds,
            landmarks: landmarks.into_iter().map(|it| (it.label, it.icon, it.position)).collect(),
            tracks: recording.tracks.iter().map(StoredTrack::of).collect(),
        }
    }

    pub fn restore(self) -> Result<Recording, FileError> {
        let mut recording =
            Recording::new(&self.chart).map_err(|_| FileError::Damaged("its chart has errors"))?;
        recording.title = self.title;
        let landmarks = self.landmarks.into_iter().map(|(label, icon, position)| Landmark {
            label,
            icon,
            position,
        });
        recording.scene = Scene { bounds: self.bounds, landmarks: landmarks.collect() };
        for stored in self.tracks {
            stored.restore(recording.add_track())?;
        }
        Ok(recording)
    }
}

impl StoredTrack {
    fn of(track: &Track) -> Self {
        let (vars, shown) = track.columns.split_at(track.chart.vars.len());
        let ids = |rows: &[RowId]| rows.iter().map(|row| row.0).collect();
        let stored_type = |ty| match ty {
            Type::Bool => StoredType::Bool,
            Type::I32 => StoredType::I32,
            Type::F32 => StoredType::F32,
            Type::Id => StoredType::Id,
            Type::Enum(id) => StoredType::Enum(id.0),
        };
        Self {
            last_tick: track.last_tick,
            vars: vars.iter().map(Deltas::of).collect(),
            shown: shown
                .iter()
                .map(|it| (it.name.clone(), stored_type(it.ty), it.first, Deltas::of(it)))
                .collect(),
            lanes: track
                .lanes
                .iter()
                .map(|lane| {
                    lane.changes.iter().map(|&(tick, state)| (tick, state.map(|it| it.0))).collect()
                })
                .collect(),
            transitions: track.transitions.iter().map(|it| (it.tick, it.row.0)).collect(),
            activity: track.activity.iter().map(|(tick, rows)| (*tick, ids(rows))).collect(),
            acting: ids(&track.acting),
        }
    }

    fn restore(self, track: &mut Track) -> Result<(), FileError> {
        if self.vars.len() != track.columns.len() || self.lanes.len() != track.lanes.len() {
            return Err(FileError::Damaged("an agent does not match the chart"));
        }
        let rows = |ids: Vec<u32>| ids.into_iter().map(RowId).collect();
        track.last_tick = self.last_tick;
        for (column, deltas) in track.columns.iter_mut().zip(self.vars) {
            column.bits = deltas.sum();
        }
        track.columns.extend(self.shown.into_iter().map(|(name, ty, first, deltas)| {
            let ty = match ty {
                StoredType::Bool => Type::Bool,
                StoredType::I32 => Type::I32,
                StoredType::F32 => Type::F32,
                StoredType::Id => Type::Id,
                StoredType::Enum(id) => Type::Enum(EnumId(id)),
            };
            Column { name, ty, var: None, first, bits: deltas.sum() }
        }));
        for (lane, changes) in track.lanes.iter_mut().zip(self.lanes) {
            lane.changes =
                changes.into_iter().map(|(tick, state)| (tick, state.map(StateId))).collect();
        }
        track.transitions = self
            .transitions
            .into_iter()
            .map(|(tick, row)| Transition { tick, row: RowId(row) })
            .collect();
        track.activity = self.activity.into_iter().map(|(tick, ids)| (tick, rows(ids))).collect();
        track.acting = rows(self.acting);
        validate(track)
    }
}

/// Checks all that the readers of a track rely on.
fn validate(track: &Track) -> Result<(), FileError> {
    let chart = &track.chart;
    let in_order = |ticks: Vec<Tick>| {
        ticks.is_sorted() && ticks.last().is_none_or(|&last| last <= track.last_tick)
    };
    let times_fit = track.last_tick <= LAST_TICK
        && in_order(track.transitions.iter().map(|it| it.tick).collect())
        && in_order(track.activity.iter().map(|it| it.0).collect())
        && track.lanes.iter().all(|lane| in_order(lane.changes.iter().map(|it| it.0).collect()))
        && track.columns.iter().all(|column| column.first <= track.last_tick);
    let acted = track.activity.iter().flat_map(|(_, rows)| rows).chain(&track.acting);
    let mut rows = track.transitions.iter().map(|it| &it.row).chain(acted);
    let mut states = track.lanes.iter().flat_map(|lane| &lane.changes).filter_map(|it| it.1);
    if !times_fit {
        Err(FileError::Damaged("its ticks are out of order"))
    } else if rows.any(|row| row.index() >= chart.rows.len())
        || states.any(|state| state.index() >= chart.states.len())
    {
        Err(FileError::Damaged("it names a row or a state that its chart does not have"))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_contradicts_its_chart_is_refused() {
        let faults: [fn(&mut StoredTrack); 5] = [
            |track| track.lanes.clear(),
            |track| track.lanes[0].push((0, Some(9))),
            |track| track.transitions.push((0, 3)),
            |track| track.activity.push((7, Vec::new())),
            |track| track.last_tick = Tick::MAX,
        ];
        for spoil in faults {
            let mut recording = Recording::new("machine M { state A; }").unwrap();
            recording.add_track();
            let mut stored = StoredRecording::of(&recording);
            spoil(&mut stored.tracks[0]);
            assert!(matches!(stored.restore(), Err(FileError::Damaged(_))));
        }
    }
}
