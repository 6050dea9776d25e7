use fsm_demos::villager::{Body, Vars, Villager};

fn two_ticks(body: &mut Body) {
    let hang = Villager::start(Vars::default(), body);
    hang.tick(body);
    hang.vars();
}

fn main() {}
