use std::path::PathBuf;

use emath::{Pos2, Rect, Vec2, vec2};
use fsm_chart::{Chart, StateId};
use fsm_demos::villager::Villager;
use fsm_formats::{ChartFile, Format};
use fsm_layout::{Arrow, Diagram};

fn chart(source: &str) -> Chart {
    fsm_chart::analyze(source).into_chart().unwrap()
}

/// A ring of `parents`, each with a ring of `children` that has short cuts, loops and ways back.
fn rings(parents: usize, children: usize) -> String {
    let mut dice = fsm_tests::Dice::new(1);
    let mut ring = |name: &str, count: usize, inside: &dyn Fn(usize) -> String| -> String {
        let state = |at: usize| {
            let next = (at + 1) % count;
            let other = (at + count * 4 + dice.below(7) - 3) % count;
            format!(
                "state {name}{at} {{ on seen -> {name}{next}; after 2s -> {name}{other}; {} }}",
                inside(at)
            )
        };
        (0..count).map(state).collect()
    };
    let insides: Vec<String> =
        (0..parents).map(|_| ring("S", children, &|_| String::new())).collect();
    format!("machine M {{ event seen; {} }}", ring("P", parents, &|at| insides[at].clone()))
}

fn along(path: &[Pos2]) -> impl Iterator<Item = Pos2> {
    path.windows(2).flat_map(|pair| {
        let steps = pair[0].distance(pair[1]).ceil().max(1.0);
        (0..=steps as usize).map(move |step| pair[0].lerp(pair[1], step as f32 / steps))
    })
}

fn assert_boxes_in_boxes(chart: &Chart, diagram: &Diagram) {
    for (state, node) in chart.states.iter().zip(&diagram.nodes) {
        let children: Vec<_> = state
            .children
            .iter()
            .chain(&state.histories)
            .map(|child| diagram.nodes[child.index()].rect)
            .collect();
        for (at, child) in children.iter().enumerate() {
            assert!(
                node.rect.contains_rect(*child) && !node.header().intersects(*child),
                "{}",
                chart.source
            );
            assert!(
                children[..at].iter().all(|earlier| !earlier.intersects(*child)),
                "{}",
                chart.source
            );
        }
    }
    for arrow in &diagram.arrows {
        let [from, to] =
            [arrow.source, arrow.target].map(|state| diagram.nodes[state.index()].rect);
        let tail = arrow.path[0];
        let tip = arrow.path[arrow.path.len() - 1];
        assert!(
            from.signed_distance_to_pos(tail).abs() < 1.0
                && to.signed_distance_to_pos(tip).abs() < 1.0,
            "{}",
            chart.source
        );
    }
}

#[test]
fn children_lie_inside_their_parent_and_arrows_join_their_boxes() {
    for seed in 0..25 {
        let chart = chart(&fsm_tests::random::chart(seed));
        assert_boxes_in_boxes(&chart, &Diagram::new(&chart, 2.0));
    }
}

#[test]
fn positions_that_collide_are_moved_apart() {
    for layout in
        ["A: 0, 0; B: 30, 5;", "A: 7, 7; B: 7, 7; C: 7, 7;", "B: -9000000, 9000000; C: 1, 1;"]
    {
        let chart = chart(&format!(
            "machine M {{ state A {{ after 1 -> B; }} state B {{ after 1 -> C; }} state C; }} layout {{ {layout} }}"
        ));
        assert_boxes_in_boxes(&chart, &Diagram::new(&chart, 2.0));
    }
}

fn assert_labels_are_unambiguous(diagram: &Diagram, name: &str) {
    let lines =
        Vec::from_iter(diagram.arrows.iter().map(|arrow| Vec::from_iter(along(&arrow.path))));
    for (at, arrow) in
        diagram.arrows.iter().enumerate().filter(|(_, arrow)| !arrow.label.is_empty())
    {
        let (text, label) = (&arrow.label, arrow.label_rect);
        let distance = |line: usize| {
            lines[line].iter().map(|&it| label.distance_to_pos(it)).fold(f32::INFINITY, f32::min)
        };
        let own = distance(at);
        for (other_at, other) in diagram.arrows.iter().enumerate() {
            let head = Rect::from_center_size(other.path[other.path.len() - 1], Vec2::splat(16.0));
            assert!(!label.intersects(head), "`{text}` covers a head in {name}");
            if other_at != at
                && Rect::from_points(&other.path)
                    .union(other.label_rect)
                    .intersects(label.expand(own + 1.0))
            {
                assert!(
                    own < distance(other_at),
                    "`{text}` is nearer to `{}` in {name}",
                    other.label
                );
                assert!(
                    other.label.is_empty() || !label.intersects(other.label_rect),
                    "`{text}` covers a label in {name}"
                );
            }
        }
        for node in diagram.nodes.iter().filter(|node| node.is_drawn && node.rect.intersects(label))
        {
            assert!(
                node.rect.contains_rect(label) && !node.header().intersects(label),
                "`{text}` covers {} in {name}",
                node.title
            );
        }
    }
}

#[test]
fn real_charts_have_no_arrow_through_a_box() {
    let samples =
        [Villager::TABLE.source, include_str!("../../charts/guard.fsm")].map(str::to_owned);
    for source in samples.into_iter().chain([rings(1, 20), rings(1, 100), rings(10, 9)]) {
        let chart = chart(&source);
        let diagram = Diagram::new(&chart, 2.0);
        assert_eq!(through_boxes(&chart, &diagram).count(), 0, "{source}");
        assert_labels_are_unambiguous(&diagram, &source);
    }
}

#[test]
fn a_long_ring_of_states_is_folded_to_fit_a_page() {
    let shape = Diagram::new(&chart(&rings(1, 100)), 1.5).bounds.aspect_ratio();
    assert!((1.0..2.2).contains(&shape), "{shape}");
}

/// The arrows that pass through a box which holds neither of their ends.
fn through_boxes<'a>(chart: &'a Chart, diagram: &'a Diagram) -> impl Iterator<Item = &'a Arrow> {
    diagram.arrows.iter().filter(|arrow| {
        let is_unrelated = |&state: &StateId| {
            ![arrow.source, arrow.target].iter().any(|&end| chart.is_within(end, state))
        };
        let reach = Rect::from_points(&arrow.path);
        let boxes = chart.state_ids().filter(|it| diagram.nodes[it.index()].rect.intersects(reach));
        let mut boxes = boxes.filter(is_unrelated).map(|it| diagram.nodes[it.index()].rect);
        boxes.any(|rect| {
            let mut lines =
                arrow.path.windows(2).filter(|it| Rect::from_points(it).intersects(rect));
            lines.any(|line| along(line).any(|point| rect.contains(point)))
        })
    })
}

#[test]
fn arrows_go_round_boxes_however_many_a_state_has() {
    let rows: String = (0..200).map(|at| format!("after {at} -> S{};", at % 20)).collect();
    let states: String = (0..20).map(|at| format!("state S{at};")).collect();
    let chart = chart(&format!("machine M {{ state Hub {{ {rows} }} {states} }}"));
    let diagram = Diagram::new(&chart, 2.0);
    assert_eq!((diagram.arrows.len(), through_boxes(&chart, &diagram).count()), (200, 0));
    assert_labels_are_unambiguous(&diagram, "the hub");
}

#[test]
fn a_thousand_arrows_between_two_boxes_get_no_label_that_could_be_anothers() {
    let rows = String::from_iter((1..=1000).map(|it| format!("after {it} -> B {{ n += {it}; }}")));
    let diagram = Diagram::new(
        &chart(&format!("machine M {{ var n = 0; state A {{ {rows} }} state B; }}")),
        1.5,
    );
    assert_eq!(diagram.arrows.len(), 1000);
    assert_labels_are_unambiguous(&diagram, "the bundle");
}

#[test]
fn thousands_of_arrows_still_go_round_boxes() {
    let count = 1100;
    let states = String::from_iter((0..count).map(|it| {
        format!(
            "state S{it} {{ on a -> S{}; on b -> S{}; }}",
            (it + 1).min(count - 1),
            (it + 2).min(count - 1)
        )
    }));
    let places = String::from_iter((0..count).map(|it| format!("S{it}: {}, 0;", it * 160)));
    let chart = chart(&format!("machine M {{ event a; event b; {states} }} layout {{ {places} }}"));
    let diagram = Diagram::new(&chart, 1.5);
    assert_eq!(through_boxes(&chart, &diagram).count(), 0);
    assert!(diagram.arrows.iter().filter(|it| !it.label.is_empty()).count() > 2000);
}

#[test]
fn arrows_of_any_length_go_round_boxes_however_those_stand() {
    const COUNT: usize = 300;
    let mut dice = fsm_tests::Dice::new(2);
    let name = |at: usize| format!("S{at}{}", "x".repeat(at % 7 * 3));
    let mut rows = |count: usize| {
        String::from_iter(
            (1..=count).map(|it| format!("after {it} -> {};", name(dice.below(COUNT)))),
        )
    };
    let states = String::from_iter((0..COUNT).map(|at| match at % 10 {
        0 => format!(
            "state {} {{ {} state A{at} {{ {} }} state B{at}; }}",
            name(at),
            rows(4),
            rows(4)
        ),
        _ => format!("state {} {{ {} }}", name(at), rows(8)),
    }));
    let machine = format!("machine M {{ {} {states} }}", rows(40));
    let places =
        (0..COUNT).map(|at| format!("{}: {}, {};", name(at), dice.below(6000), dice.below(2500)));
    let scattered = format!("{machine} layout {{ {} }}", String::from_iter(places));
    for source in [machine, scattered] {
        let chart = chart(&source);
        let diagram = Diagram::new(&chart, 1.5);
        assert_eq!(through_boxes(&chart, &diagram).count(), 0);
    }
}

#[test]
fn a_label_is_nearest_to_its_own_arrow_and_covers_nothing() {
    let random = (0..25).map(fsm_tests::random::chart);
    let samples = fsm_demos::samples().map(|sample| sample.table.source.to_owned());
    for source in random.chain(samples) {
        assert_labels_are_unambiguous(&Diagram::new(&chart(&source), 1.5), &source);
    }
}

#[test]
fn the_samples_have_room_for_every_label() {
    for sample in fsm_demos::samples() {
        let arrows = Diagram::new(&chart(sample.table.source), 1.5).arrows;
        let cut = Vec::from_iter(arrows.iter().filter(|it| it.is_label_cut()).map(|it| &it.label));
        assert!(cut.is_empty(), "{}: {cut:?}", sample.file);
    }
}

#[test]
fn labels_stay_with_their_arrows_while_boxes_are_moved() {
    let mut dice = fsm_tests::Dice::new(7);
    for source in (0..6).map(fsm_tests::random::chart).chain([rings(1, 30)]) {
        let mut chart = chart(&source);
        let positions = fsm_layout::arrange(&chart);
        chart
            .states
            .iter_mut()
            .zip(positions)
            .skip(1)
            .for_each(|(state, at)| state.position = Some(at.into()));
        let mut diagram = Diagram::new(&chart, 1.5);
        for _ in 0..4 {
            let moved = 1 + dice.below(chart.states.len() - 1);
            chart.states[moved].position = Some([dice.below(600) as f32, dice.below(400) as f32]);
            diagram = diagram.revised(&chart, &[]);
            assert_labels_are_unambiguous(&diagram, &source);
        }
    }
}

const BY_HAND: &str = r#"machine M {
    event go;
    state A {
        on go -> B;
        after 1s -> B;
    }
    state B {
        on go -> A;
        state Inner;
    }
}

layout {
    A: 0, 0 colour teal note "Ask <Design> first";
    A -> B 2: via 0, -120 label -30, -200;
    B: 400, 0 collapsed;
}
"#;

#[test]
fn what_is_placed_by_hand_is_drawn_there_and_survives_json() {
    let chart = chart(BY_HAND);
    assert_eq!(fsm_chart::analyze(BY_HAND).diagnostics.len(), 0);
    assert_eq!(fsm_chart::format(BY_HAND).unwrap(), BY_HAND);
    let diagram = Diagram::new(&chart, 1.5);
    let timer = diagram.arrows.iter().find(|arrow| arrow.label == "after 1s").unwrap();
    assert!(timer.distance_to(timer.origin() + vec2(0.0, -120.0)) < 1.0);
    assert_eq!(timer.label_rect.center(), timer.origin() + vec2(-30.0, -200.0));
    assert!(timer.leader().is_some());

    let svg = fsm_layout::svg(&chart, &diagram);
    assert!(
        svg.contains("Ask &lt;Design&gt; first")
            && svg.contains("#088288")
            && !svg.contains("Inner")
    );
    let json = fsm_formats::export(&chart, Format::Json).unwrap().bytes;
    let back = fsm_formats::import(&json, "m.json").unwrap().unwrap().chart;
    assert_eq!(back.split_once("layout").unwrap().1, BY_HAND.split_once("layout").unwrap().1);
}

#[test]
fn a_wrong_line_of_layout_is_named() {
    for (line, words) in [
        ("A: colour mauve;", "a colour"),
        ("A: 0, 0 note 3;", "a note in quotes"),
        ("A -> B: 1, 2;", "`via` or `label`"),
        ("A -> B 2: via 1, 2;", "`A` has no such transition"),
        ("A -> Nowhere: via 1, 2;", "`A` has no such transition"),
    ] {
        let source =
            format!("machine M {{ state A {{ after 1 -> B; }} final B; }} layout {{ {line} }}");
        let problems = fsm_chart::analyze(&source).diagnostics;
        assert!(problems.len() == 1 && problems[0].message.contains(words), "{line}: {problems:?}");
    }
}

/// `FSM_CHARTS` may name a folder of more charts, in any format that can be imported.
#[test]
fn imported_charts_have_unambiguous_labels() {
    let own = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("charts");
    let mut paths =
        Vec::from_iter([own].into_iter().chain(std::env::var_os("FSM_CHARTS").map(PathBuf::from)));
    let [mut arrows, mut cut] = [0, 0];
    while let Some(path) = paths.pop() {
        paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        let Ok(file) = ChartFile::read(&path) else { continue };
        let diagram = Diagram::new(&fsm_chart::analyze(&file.source(&path)).chart, 1.5);
        assert_labels_are_unambiguous(&diagram, &path.display().to_string());
        arrows += diagram.arrows.len();
        cut += diagram.arrows.iter().filter(|arrow| arrow.is_label_cut()).count();
    }
    println!("{cut} of {arrows} labels are cut");
    assert!(cut * 20 < arrows, "{cut} of {arrows} labels are cut");
}
