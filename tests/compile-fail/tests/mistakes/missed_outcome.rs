fsm_core::machine! {
    machine Villager {
        var hunger: i32 = 100;
        var sleep: i32 = 100;

        state Hang {
            on tick if hunger < 20 -> Hungry;
            on tick if sleep < 10 -> Sleep;
        }
        final Hungry;
        final Sleep;
    }
}
use villager::outcome::HangTick;

fn main() {
    match Villager::start(Default::default(), &mut ()).tick(&mut ()) {
        HangTick::Hang(_) => {}
        HangTick::Sleep(_) => {}
    }
}
