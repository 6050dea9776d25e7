//! Finds the name that was probably meant.

/// Longer names are not compared: the cost grows with the square of the length.
const MAX_NAME_LENGTH: usize = 80;

/// The candidate closest to `wrong`, if any is close enough to be a slip of the hand.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if wrong.len() > MAX_NAME_LENGTH {
        return None;
    }
    let length = wrong.chars().count();
    let tolerance = length.max(3) / 3;
    let lowercase = wrong.to_lowercase();
    candidates
        .into_iter()
        .filter(|name| *name != wrong && name.len() <= MAX_NAME_LENGTH)
        .filter(|name| name.chars().count().abs_diff(length) <= tolerance)
        .map(|name| (strsim::osa_distance(&lowercase, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance && distance < length)
        .min()
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn slips_are_found_and_strangers_are_not() {
        let names = ["Hang", "Hungry", "Sleep", "B"];
        assert_eq!(nearest("Hungery", names), Some("Hungry"));
        assert_eq!(nearest("sleep", names), Some("Sleep"));
        assert_eq!(nearest("Hnag", names), Some("Hang"));
        assert_eq!(nearest("Thirsty", names), None);
        assert_eq!(nearest("A", names), None);
    }
}
