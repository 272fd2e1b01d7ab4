//! Compiles every sample in the manual as a doctest.
#![cfg(doctest)]

#[doc = include_str!("../README.md")]
mod readme {}

#[doc = include_str!("../docs/debugging.md")]
mod debugging {}
