/// Those of `count` things that `starts` lead to, each after those that it needs, unless they form a
/// circle. It keeps its own stack, because a chain can be as long as the text.
pub fn dependencies_first(
    count: usize,
    starts: impl IntoIterator<Item = usize>,
    mut needs: impl FnMut(usize) -> Vec<usize>,
) -> Vec<usize> {
    let mut order = Vec::new();
    let mut seen = vec![false; count];
    let mut stack = Vec::from_iter(starts.into_iter().map(|start| (start, false)));
    stack.reverse();
    while let Some((index, is_expanded)) = stack.pop() {
        if is_expanded {
            order.push(index);
        } else if !std::mem::replace(&mut seen[index], true) {
            stack.push((index, true));
            stack.extend(needs(index).into_iter().rev().map(|needed| (needed, false)));
        }
    }
    order
}
