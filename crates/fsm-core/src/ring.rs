/// A queue with room for `N`, and no heap.
#[derive(Debug)]
pub struct Ring<T, const N: usize> {
    items: [Option<T>; N],
    front: usize,
    len: usize,
}

impl<T: Copy, const N: usize> Default for Ring<T, N> {
    #[inline]
    fn default() -> Self {
        Self { items: [None; N], front: 0, len: 0 }
    }
}

impl<T: Copy, const N: usize> Ring<T, N> {
    /// Adds `item` at the back, if there is room.
    #[inline]
    #[must_use]
    pub fn push(&mut self, item: T) -> bool {
        let has_room = self.len < N;
        if has_room {
            self.items[(self.front + self.len) % N] = Some(item);
            self.len += 1;
        }
        has_room
    }

    /// Removes the items that `is_removed` picks.
    #[inline]
    pub fn remove(&mut self, is_removed: impl Fn(T) -> bool) {
        for _ in 0..self.len {
            if let Some(item) = self.pop().filter(|&item| !is_removed(item)) {
                _ = self.push(item);
            }
        }
    }

    /// Takes the item at the front.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        let item = self.items[self.front];
        self.front = (self.front + 1) % N;
        item
    }
}

#[cfg(test)]
mod tests {
    use super::Ring;

    #[test]
    fn it_wraps_around_and_refuses_when_full() {
        let mut ring = Ring::<u8, 2>::default();
        assert!(ring.push(1) && ring.push(2) && !ring.push(3));
        assert_eq!(ring.pop(), Some(1));
        assert!(ring.push(4));
        assert_eq!([ring.pop(), ring.pop(), ring.pop()], [Some(2), Some(4), None]);
    }
}
