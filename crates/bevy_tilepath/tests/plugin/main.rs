//! The plugin, through its public API, in a windowless app.

mod maps;
