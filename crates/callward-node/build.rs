//! Tells the linker that Node.js supplies its own symbols.

fn main() {
    #[cfg(feature = "module")]
    napi_build::setup();
}
