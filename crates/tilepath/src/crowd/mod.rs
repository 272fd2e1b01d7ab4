//! Who stands where, and who steps next.
//!
//! Steps are handed out by priority inheritance with backtracking (PIBT) and its swap rule. Units
//! do not step in unison: one decides whenever it stands on a cell, and may follow another into the
//! cell that it is leaving, but is never further through its step than the one ahead.

mod advance;
mod choice;
mod clearing;
mod corridor;
mod gathering;
mod member;
mod occupancy;
mod outlook;
mod patience;
mod pushing;
mod roster;
mod scene;
mod scout;
mod seating;
mod walker;
mod walking;

pub use advance::Crowd;
pub use member::Member;
pub use walker::{Report, Stance, Walker};
