use fsm_chart::Chart;
use fsm_core::{EventId, Id, Scalar, Status, Type, Value};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Seeded dice. They also stand in for a game, which gives a random answer to every question.
#[derive(Clone, Debug)]
pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// The same seed gives the same throws.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A number below `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit)
    }

    /// True this many times in a hundred.
    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    /// One of `options`.
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options.choose(&mut self.0).expect("there is an option").clone()
    }

    /// A value of `ty`, mostly small and now and then extreme. An enum gives one of its first two variants.
    pub fn value(&mut self, ty: Type) -> Value {
        match ty {
            Type::Bool => Value::Bool(self.percent(50)),
            Type::I32 => {
                Value::I32(self.pick(&[0, 0, 1, 1, 2, 2, 3, 4, 7, -1, i32::MAX, i32::MIN]))
            }
            Type::F32 => {
                Value::F32(self.pick(&[0.0, -0.0, 0.5, 3.0, -1e30, f32::INFINITY, f32::NAN]))
            }
            Type::Id => Value::Id(self.pick(&[Id::NONE, Id(0), Id(7)])),
            Type::Enum(id) => Value::Enum(id, self.below(2) as u32),
        }
    }

    /// An event of `chart` with a payload, now and then an undeclared one, or `None` for a tick.
    pub fn event(&mut self, chart: &Chart) -> Option<(EventId, Vec<Value>)> {
        let event = EventId::at(self.below(8));
        match chart.events.get(event.index()) {
            Some(declared) => {
                Some((event, declared.params.iter().map(|param| self.value(param.ty)).collect()))
            }
            None => (event.index() == 7).then(|| (EventId::UNDECLARED, Vec::new())),
        }
    }

    /// The answer of a task.
    pub fn status(&mut self) -> Status {
        self.pick(&[
            Status::Running,
            Status::Running,
            Status::Running,
            Status::Done,
            Status::Failed,
        ])
    }

    /// [`Self::value`], as the Rust type that stands for `ty`.
    pub fn answer<T: Scalar>(&mut self, ty: Option<Type>) -> T {
        ty.and_then(|ty| T::from_value(self.value(ty)))
            .expect("the function has a result of this type")
    }
}
