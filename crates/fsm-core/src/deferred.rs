/// Without saves nothing is ever deferred, and the set takes no room and no time.
#[cfg(feature = "alloc")]
const IS_USED: usize = 1;
#[cfg(not(feature = "alloc"))]
const IS_USED: usize = 0;

/// What a compiled machine has [`Deferred`](crate::Deferred), as `N` bytes of bits. The first bit
/// says whether any other is set, so that a call looks at one byte.
#[derive(Clone, Copy, Debug)]
pub struct DeferredSet<const N: usize>([[u8; N]; IS_USED]);

impl<const N: usize> Default for DeferredSet<N> {
    #[inline]
    fn default() -> Self {
        Self([[0; N]; IS_USED])
    }
}

impl<const N: usize> DeferredSet<N> {
    /// Whether nothing is deferred.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|bytes| bytes[0] == 0)
    }

    /// Whether the chart's work at `index` is deferred.
    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        let bit = index + 1;
        self.0.iter().any(|bytes| bytes[bit / 8] & 1 << (bit % 8) != 0)
    }

    /// Whether any of the chart's work before `index` is deferred.
    #[inline]
    pub fn has_any_before(&self, index: usize) -> bool {
        !self.is_empty() && (0..index).any(|earlier| self.contains(earlier))
    }

    /// Defers the chart's work at `index`.
    pub fn insert(&mut self, index: usize) {
        let bit = index + 1;
        for bytes in &mut self.0 {
            bytes[0] |= 1;
            bytes[bit / 8] |= 1 << (bit % 8);
        }
    }
}
