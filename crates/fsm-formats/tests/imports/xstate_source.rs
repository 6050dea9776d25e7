//! XState machines as they are written, in TypeScript and JavaScript.

use fsm_formats::Imported;

use crate::{import, play, show};

#[track_caller]
fn script(text: &str) -> Imported {
    import(text, "door.ts")
}

#[test]
fn constants_enums_helpers_and_setup_are_followed() {
    insta::assert_snapshot!(show(&script(include_str!(
        "../../../../tests/tests/mutation/seeds/kiln.ts"
    ))));
}

#[test]
fn each_way_of_making_a_machine_is_found() {
    let config = "{ initial: 'a', states: { a: { on: { GO: 'b' } }, b: {} } }";
    for (name, text) in [
        ("a.js", "const m = Machine(CONFIG);"),
        (
            "a.cjs",
            "const xstate_1 = require('xstate'); exports.m = (0, xstate_1.createMachine)(CONFIG);",
        ),
        (
            "a.mjs",
            "const config = Object.freeze(CONFIG); export default () => XState.createMachine(config);",
        ),
        (
            "a.tsx",
            "function Door() { const [s] = useMachine(createMachine<C, E>(CONFIG)); return <b>{s}</b>; }",
        ),
        ("a.js", "const App = () => <Door machine={createMachine(CONFIG)} />;"),
        (
            "A.TS",
            "\u{feff}const made = setup({});\r\nexport const m = made.createMachine(CONFIG as const);",
        ),
        ("pasted", "createMachine(CONFIG)"),
    ] {
        assert_eq!(play(&import(&text.replace("CONFIG", config), name), "GO"), "b", "{text}");
    }
}

#[test]
fn numbers_and_booleans_of_an_event_are_its_payload() {
    let chart = script(
        "createMachine({ context: { hp: 9, isLit: false, amount: 0 }, states: { a: { on: {
            HIT: { guard: ({ event }) => event.isCritical && event.amount > 2, actions: [
                assign({ hp: ({ context, event }) => Math.max(0, context.hp - event.amount) }),
                raise(({ context }) => ({ type: 'HURT', amount: context.hp })),
            ] },
            LAMP: { actions: assign({ isLit: (context, event) => event.isOn }) },
        } } } })",
    )
    .chart;
    for line in [
        "var hp: f32 = 9.0;",
        "event HIT(isCritical: bool, new_amount: f32);",
        "on HIT(isCritical, new_amount) if isCritical && new_amount > 2.0 {",
        "hp = max(0.0, hp - new_amount);",
        "raise HURT(hp);",
        "on LAMP(isOn) { isLit = isOn; }",
    ] {
        assert!(chart.contains(line), "{line} is not in\n{chart}");
    }
}

#[test]
fn what_cannot_be_translated_is_a_function_and_never_dropped() {
    let chart = script(
        "let lives = 3; const die = () => { lives -= 1; };
        const hitsWall = ({ context }) => context.walls.includes(context.head);
        createMachine({ context: { score: 0, walls: [] }, initial: 'moving', states: {
            moving: {
                always: [{ guard: hitsWall, target: 'over', actions: die }, { guard: () => lives > 9, target: 'over' }],
                on: { KEY: { actions: assign({ score: ({ context }) => context.score + 1, walls: () => build() }) } },
            },
            over: {},
        } })",
    );
    assert_eq!(play(&chart, "KEY"), "set_walls() moving");
    assert_eq!(play(&chart, "+hitsWall, KEY"), "set_walls() die() over");
    assert_eq!(play(&chart, "+lives_9, KEY"), "set_walls() over");
    assert!(
        chart.chart.contains("score = score + 1;")
            && chart.chart.contains("context.walls.includes(context.head)")
    );
}

#[test]
fn what_comes_from_elsewhere_is_told() {
    let chart = script(
        "import { shared, walking, State, isTired } from './parts';
        createMachine({ initial: State.Idle, states: {
            [State.Idle]: { on: { ...shared, GO: { target: 'walking', guard: isTired } } },
            walking,
        } });
        createMachine({ states: { other: {} } });",
    );
    assert_eq!(play(&chart, "+isTired, GO"), "walking");
    insta::assert_snapshot!(chart.warning_lines().join("\n"));
}

#[test]
fn a_machine_with_no_states_gets_one() {
    let chart = script(
        "createMachine({ context: { n: 0 }, on: { UP: { actions: assign({ n: (c) => c.n + 1 }) } } })",
    );
    assert!(chart.chart.contains("on UP { n = n + 1; }"), "{}", chart.chart);
}

#[test]
fn a_transition_that_is_a_function_keeps_its_targets() {
    let chart = script(
        "createMachine({ states: { a: { on: { GO: () => { if (roll()) return { target: 'b' }; } } }, b: {} } })",
    );
    assert!(play(&chart, "GO").ends_with(" a") && play(&chart, "+goes_to_b, GO").ends_with(" b"));
}

#[test]
fn no_script_overflows_the_stack_or_takes_for_ever() {
    let doubled = |first: &str, next: &str| {
        let step =
            |at: usize| format!("const c{} = {};\n", at + 1, next.replace('c', &format!("c{at}")));
        format!("const c0 = {first};\n{}", String::from_iter((0..60).map(step)))
    };
    let machine = "createMachine({ states: { a: { entry: c60 } } })";
    for text in [
        format!("x = {}1", "(".repeat(100_000)),
        format!("x = {}1", "(/*)*/".repeat(20_000)),
        format!("x = {}1", "!".repeat(100_000)),
        format!("x = {}1", "a=>".repeat(30_000)),
        format!("x = 1{}", "+1".repeat(50_000)),
        doubled("['ring']", "[...c, ...c]") + machine,
        doubled("['ring']", "[c, c]") + machine,
        doubled("() => 1", "() => c() + c()") + machine,
    ] {
        let refusal = fsm_formats::import(text.as_bytes(), "a.ts").unwrap_err().to_string();
        assert!(
            ["limit", "syntax error", "no XState machine"].iter().any(|it| refusal.contains(it)),
            "{refusal:.300}"
        );
    }
    let circle = "const a = [b], b = [a]; setup({ guards: { g: not('g') } }).createMachine({ states: { s: { entry: a, on: { E: { guard: 'g' } } } } })";
    assert_eq!(play(&script(circle), "E"), "s");
}
