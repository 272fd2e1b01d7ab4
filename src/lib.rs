//! Compiles every sample in the manual as a doctest.
