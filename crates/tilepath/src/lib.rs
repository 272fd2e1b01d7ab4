//! Exact, fast pathfinding on tile grids that change.
