//! The system's allocator, with each thread's small blocks kept for reuse during bulk work.
//!
//! Judging a file spends a tenth of its time in `malloc` and `free`. mimalloc wins that back too, but
//! its start-up adds a tenth to every hook process, even if it is never called.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// Small blocks are aligned to this, and their sizes are rounded up to it.
const GRAIN: usize = 16;
const SIZES: usize = 64;

#[global_allocator]
static HEAP: Heap = Heap;
/// How many blocks of each size a thread may keep.
static KEPT: AtomicU8 = AtomicU8::new(0);

thread_local! {
    /// It has no destructor, so can be used at any time in a thread's life.
    static SHELVES: [Shelf; SIZES] = const {
        [const { Shelf { top: Cell::new(ptr::null_mut()), count: Cell::new(0) } }; SIZES]
    };
}

/// Starts keeping blocks. A thread that ends leaks its own, so this is not for a server.
pub(crate) fn reuse_blocks() {
    KEPT.store(u8::MAX, Relaxed);
}

struct Heap;

/// Free blocks of one size, each of which starts with the address of the next.
struct Shelf {
    top: Cell<*mut u8>,
    count: Cell<u8>,
}

/// The shelf for a small `layout`, and what the system is asked for in its place.
fn small(layout: Layout) -> Option<(usize, Layout)> {
    let index = layout.size().wrapping_sub(1) / GRAIN;
    (index < SIZES && layout.align() <= GRAIN).then_some(())?;
    Some((index, Layout::from_size_align((index + 1) * GRAIN, GRAIN).ok()?))
}

// SAFETY: every block comes from `System` and goes back to it with the layout it was made with. All
// small blocks of one shelf have the same layout, which has room for an address.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some((index, rounded)) = small(layout) else { return unsafe { System.alloc(layout) } };
        SHELVES.with(|shelves| {
            let (Shelf { top, count }, block) = (&shelves[index], shelves[index].top.get());
            if block.is_null() {
                return unsafe { System.alloc(rounded) };
            }
            top.set(unsafe { block.cast::<*mut u8>().read() });
            count.set(count.get() - 1);
            block
        })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some((index, rounded)) = small(layout) else {
            return unsafe { System.dealloc(block, layout) };
        };
        SHELVES.with(|shelves| {
            let Shelf { top, count } = &shelves[index];
            if count.get() >= KEPT.load(Relaxed) {
                return unsafe { System.dealloc(block, rounded) };
            }
            unsafe { block.cast::<*mut u8>().write(top.replace(block)) };
            count.set(count.get() + 1);
        })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that `size` makes a valid layout.
        let wanted = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        match (small(layout), small(wanted)) {
            (None, None) => unsafe { System.realloc(block, layout, size) },
            (before, after) if before == after => block,
            _ => unsafe {
                let moved = self.alloc(wanted);
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn live_blocks_keep_their_content_as_others_come_go_and_change_size() {
        super::reuse_blocks();
        let mut blocks = vec![Vec::new(); 600];
        for step in 0..60_000_usize {
            let (index, length) = (step * 7 % blocks.len(), step * step % 1500);
            let block: &mut Vec<u8> = &mut blocks[index];
            assert!(block.iter().all(|byte| *byte == index as u8), "at step {step}");
            block.resize(length, index as u8);
            block.shrink_to_fit();
        }
    }
}
