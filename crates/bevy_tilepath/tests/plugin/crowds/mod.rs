//! Units that take up room.

mod meeting;
mod random;
mod referee;
mod upsets;
mod walking;
