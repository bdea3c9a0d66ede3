//! The system's allocator, which asks Linux for huge pages under large blocks.
//!
//! Many systems give them only on request, and without them a million sprites spend a tenth of their
//! time in page faults. mimalloc asks too, but doubles the memory of a small run.

use std::alloc::{GlobalAlloc, Layout, System};

/// Wherever it starts, a block of this size holds a whole huge page of 2 MiB.
const LARGE_BYTES: usize = 4 << 20;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

struct HugePages;

#[expect(unsafe_code, reason = "an allocator has no safe interface")]
// SAFETY: `System` does all the allocating, and is given the caller's arguments as they are.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller makes the same promises.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The advice takes in the block's first page, since a mapping that is split in two cannot grow in place.
#[expect(unsafe_code, reason = "no safe call gives this advice")]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= LARGE_BYTES && !block.is_null() {
        // SAFETY: the advice changes neither what the pages hold nor who may use them.
        unsafe {
            let offset = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let first_page = block.wrapping_sub(offset);
            libc::madvise(first_page.cast(), offset + size, libc::MADV_HUGEPAGE);
        }
    }
    block
}
