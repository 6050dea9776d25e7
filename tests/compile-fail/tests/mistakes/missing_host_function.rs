fsm_core::machine! {
    machine Dog {
        fn hears() -> bool;
        fn bark();

        state Watch { on tick if hears() { bark(); } }
    }
}

struct Body;

impl dog::Host for Body {
    fn bark(&mut self) {}
}

fn main() {}
