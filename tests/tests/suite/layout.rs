use emath::Pos2;
use fsm_chart::Chart;
use fsm_demos::villager::Villager;
use fsm_layout::Diagram;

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
    path.windows(2)
        .flat_map(|pair| (0..50_u8).map(|step| pair[0].lerp(pair[1], f32::from(step) / 50.0)))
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

#[test]
fn real_charts_have_no_label_on_a_label_and_no_arrow_through_a_box() {
    let samples =
        [Villager::TABLE.source, include_str!("../../charts/guard.fsm")].map(str::to_owned);
    for source in samples.into_iter().chain([rings(1, 20), rings(1, 100), rings(10, 9)]) {
        let chart = chart(&source);
        let Diagram { nodes, arrows, .. } = Diagram::new(&chart, 2.0);
        for (at, arrow) in arrows.iter().enumerate() {
            assert!(
                arrows[..at].iter().all(|earlier| !earlier.label_rect.intersects(arrow.label_rect)),
                "{}",
                arrow.label
            );
            let ends = [arrow.source, arrow.target];
            for unrelated in chart
                .state_ids()
                .filter(|&state| !ends.iter().any(|&end| chart.is_within(end, state)))
            {
                assert!(
                    along(&arrow.path).all(|point| !nodes[unrelated.index()].rect.contains(point)),
                    "{}",
                    arrow.label
                );
            }
        }
    }
}

#[test]
fn a_long_ring_of_states_is_folded_to_fit_a_page() {
    let shape = Diagram::new(&chart(&rings(1, 100)), 1.5).bounds.aspect_ratio();
    assert!((1.0..2.2).contains(&shape), "{shape}");
}

#[test]
fn a_tangle_is_drawn_with_straight_arrows() {
    let rows: String = (0..40).map(|to| format!("after {to} -> S{to};")).collect();
    let states: String = (0..40).map(|at| format!("state S{at} {{ {rows} }}")).collect();
    let Diagram { arrows, .. } = Diagram::new(&chart(&format!("machine M {{ {states} }}")), 2.0);
    let between = arrows.iter().filter(|arrow| arrow.source != arrow.target);
    let bends = between.map(|it| it.distance_to(it.path[0].lerp(it.path[it.path.len() - 1], 0.5)));
    assert!(arrows.len() == 1600 && bends.fold(0.0, f32::max) < 1.0);
}
