//! The allocator: the system's for a hook, and mimalloc for every other command.
//!
//! mimalloc is much quicker once it runs, but its first blocks take a hook process longer than the
//! decision does.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mimalloc::MiMalloc;

#[global_allocator]
static HEAP: Heap = Heap { is_long_run: AtomicBool::new(false) };

/// Takes further blocks from mimalloc. To be called before any thread starts.
pub(crate) fn expect_long_run() {
    HEAP.is_long_run.store(true, Relaxed);
}

struct Heap {
    is_long_run: AtomicBool,
}

impl Heap {
    fn is_mimallocs(&self, block: *mut u8) -> bool {
        // SAFETY: this looks the address up in a table, and is defined for any pointer.
        self.is_long_run.load(Relaxed)
            && unsafe { libmimalloc_sys::mi_any_heap_contains(block.cast()) }
    }
}

// SAFETY: each block is resized and freed by the allocator that made it, with the caller's arguments.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match self.is_long_run.load(Relaxed) {
            true => unsafe { MiMalloc.alloc(layout) },
            false => unsafe { System.alloc(layout) },
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match self.is_mimallocs(block) {
            true => unsafe { MiMalloc.dealloc(block, layout) },
            false => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match self.is_mimallocs(block) {
            true => unsafe { MiMalloc.realloc(block, layout, size) },
            false => unsafe { System.realloc(block, layout, size) },
        }
    }
}
