//! Whether `1,234` is about one or about a thousand. The other numbers of the log tell.

use super::plain::DecimalMark;
use super::quoted;

/// What one column has shown, for the point and for the comma.
#[derive(Clone, Default)]
struct MarkCounts {
    is_decimal: [bool; 2],
    first_doubt: [Option<(usize, String)>; 2],
}

#[derive(Default)]
pub struct DecimalMarks {
    /// What parts the cells, if it is not JSON.
    pub delimiter: Option<u8>,
    /// The ticks, then each column.
    columns: Vec<MarkCounts>,
    first_comma: Option<usize>,
}

impl DecimalMarks {
    pub fn note(&mut self, column: Option<u16>, mark: Option<DecimalMark>, at: usize, cell: &str) {
        let Some(DecimalMark { is_comma, is_doubtful }) = mark else { return };
        let place = column.map_or(0, |column| usize::from(column) + 1);
        self.columns.resize(self.columns.len().max(place + 1), MarkCounts::default());
        let seen = &mut self.columns[place];
        let mark = usize::from(is_comma);
        if is_doubtful {
            seen.first_doubt[mark].get_or_insert_with(|| (at, cell.trim().to_owned()));
        } else {
            seen.is_decimal[mark] = true;
        }
        self.first_comma = self.first_comma.or(is_comma.then_some(at));
    }

    /// The first number that was read as a decimal with no good reason, and what to say of it.
    pub fn ambiguity(&self) -> Option<(usize, String)> {
        let anywhere = [0, 1].map(|mark| self.columns.iter().any(|seen| seen.is_decimal[mark]));
        let has_semicolons = self.delimiter == Some(b';');
        let is_usual = [!has_semicolons || anywhere[0], has_semicolons || anywhere[1]];
        let doubts = self.columns.iter().enumerate().flat_map(|(place, seen)| {
            // Ticks are whole, so only other ticks can show that they are written as decimals.
            let is_settled = move |mark: usize| {
                seen.is_decimal[mark] || (place > 0 && is_usual[mark] && !anywhere[1 - mark])
            };
            (0..2).filter(move |&mark| !is_settled(mark)).flat_map(|mark| &seen.first_doubt[mark])
        });
        let (at, cell) = doubts.min()?;
        let advice = "write numbers with one decimal mark and no thousands separator";
        Some((
            *at,
            format!("{} could be a decimal or a number of thousands; {advice}", quoted(cell)),
        ))
    }

    /// Where `"3,4"` first stands in a format that has no call for decimal commas.
    pub fn comma_among_commas(&self) -> Option<usize> {
        self.first_comma.filter(|_| self.delimiter.is_none_or(|it| it == b','))
    }
}
