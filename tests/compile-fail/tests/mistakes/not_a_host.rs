fsm_core::machine! {
    machine Walker {
        fn walk();
        update { walk(); }
        state Going;
    }
}

struct Rock;

fn main() {
    Walker::new(Default::default(), &mut Rock);
}
