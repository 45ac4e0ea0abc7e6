//! The manual's examples and generated pages.
