//! A growing array in pages of its own. HashLife reads its arrays all over, and is a fifth faster if the system maps
//! them in huge pages, which Linux does only when asked.

use std::{
    alloc::{Layout, handle_alloc_error},
    marker::PhantomData,
    ops::{Index, IndexMut},
};

use bytemuck::Pod;
use memmap2::MmapMut;
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

const SMALL_PAGE: usize = 1 << 12;
const HUGE_PAGE: usize = 1 << 21;

pub struct Pages<T> {
    bytes: MmapMut,
    length: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn zeroed(length: usize) -> Self {
        Self::with_room(length, (length * size_of::<T>()).max(SMALL_PAGE), 0)
    }

    /// The bytes before `small` stay in small pages.
    fn with_room(length: usize, size: usize, small: usize) -> Self {
        let layout = || Layout::array::<u8>(size).unwrap_or(Layout::new::<T>());
        let bytes = MmapMut::map_anon(size).unwrap_or_else(|_| handle_alloc_error(layout()));
        if size >= small + HUGE_PAGE {
            // If this fails, small pages serve too.
            #[cfg(target_os = "linux")]
            let _ = bytes.advise_range(memmap2::Advice::HugePage, small, size - small);
        }
        Self { bytes, length, item: PhantomData }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn size(&self) -> usize {
        self.length * size_of::<T>()
    }

    /// The items of run number `number`, where every run has `length` of them.
    #[inline(always)]
    pub fn run(&self, number: usize, length: usize) -> &[T] {
        let size = length * size_of::<T>();
        bytemuck::cast_slice(&self.bytes[number * size..(number + 1) * size])
    }

    /// The number of items that there is room for.
    pub fn capacity(&self) -> usize {
        self.bytes.len() / size_of::<T>()
    }

    /// All the room as atomic integers, which threads can write at once. The length is not changed by that.
    #[inline(always)]
    pub fn shared<Atomic: FromBytes + IntoBytes + KnownLayout>(&mut self) -> &[Atomic] {
        let (items, _) = <[Atomic]>::mut_from_prefix(&mut self.bytes).expect("pages are aligned");
        items
    }

    pub fn set_len(&mut self, length: usize) {
        assert!(length <= self.capacity());
        self.length = length;
    }

    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        while (self.length + more) * size_of::<T>() > self.bytes.len() {
            self.grow();
        }
    }

    #[inline(always)]
    pub fn all_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.bytes[..self.length * size_of::<T>()])
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.reserve(1);
        let last = self.length;
        self.length += 1;
        self[last] = item;
    }

    #[cold]
    fn grow(&mut self) {
        // A copy doubles the memory for a moment, so it is made seldom where room that is never touched costs nothing.
        let is_room_free = cfg!(target_os = "linux") && MmapMut::map_anon(128 * self.bytes.len()).is_ok();
        let size = self.bytes.len() * if is_room_free { 16 } else { 2 };
        let mut larger = Self::with_room(self.length, size, 2 * HUGE_PAGE);
        larger.all_mut().copy_from_slice(self.all_mut());
        *self = larger;
    }

    /// Keeps the items whose indices `is_kept`, in their order, each as `changed` gives it.
    pub fn retain(&mut self, is_kept: impl Fn(usize) -> bool, changed: impl Fn(T) -> T) {
        let items = self.all_mut();
        let mut kept = 0;
        for index in (0..items.len()).filter(|&index| is_kept(index)) {
            items[kept] = changed(items[index]);
            kept += 1;
        }
        self.length = kept;
    }
}

impl<T: Pod> Index<usize> for Pages<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        debug_assert!(index < self.length);
        bytemuck::from_bytes(&self.bytes[index * size_of::<T>()..(index + 1) * size_of::<T>()])
    }
}

impl<T: Pod> IndexMut<usize> for Pages<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(index < self.length);
        bytemuck::from_bytes_mut(&mut self.bytes[index * size_of::<T>()..(index + 1) * size_of::<T>()])
    }
}
