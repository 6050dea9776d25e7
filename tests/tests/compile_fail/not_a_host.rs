use fsm_demos::villager::{Vars, Villager};

struct Rock;

fn main() {
    Villager::new(Vars::default(), &mut Rock);
}
