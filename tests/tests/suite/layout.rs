use fsm_chart::Chart;
use fsm_demos::villager::Villager;
use fsm_layout::Diagram;

fn chart(source: &str) -> Chart {
    fsm_chart::analyze(source).into_chart().unwrap()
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
        let (tail, tip) = (arrow.path[0], arrow.path[arrow.path.len() - 1]);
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
    for source in [Villager::TABLE.source, include_str!("../../charts/guard.fsm")] {
        let chart = chart(source);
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
                    arrow.path.iter().all(|&point| !nodes[unrelated.index()].rect.contains(point)),
                    "{}",
                    arrow.label
                );
            }
        }
    }
}
