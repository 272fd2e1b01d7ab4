//! Telling from the few cells round an edit that it joins and parts nothing.

use crate::map::Point;
use crate::profile::{Spot, View};

/// The label that all the `changed` anchors had, if those now open still connect among themselves.
/// Any route through the old cells then has a way round, and no new route leaves the patch.
pub(super) fn sole_patch(view: &View, labels: &[u16], changed: &[(Point, Spot)]) -> Option<u16> {
    if changed.len() > u64::BITS as usize {
        return None;
    }
    let now = |anchor| view.spot(view.layout.index(anchor));
    let (mut label, mut unreached) = (None, 0_u64);
    for (position, &(anchor, before)) in changed.iter().enumerate() {
        let own = labels[view.layout.index(anchor)];
        // Only on even ground is every step sure to have a way back.
        let is_even = !before.is_uneven() && !now(anchor).is_uneven();
        if !is_even || before.is_open() && *label.get_or_insert(own) != own {
            return None;
        }
        unreached |= u64::from(now(anchor).is_open()) << position;
    }

    let mut pending = 1_u64.checked_shl(unreached.trailing_zeros())?;
    while pending != 0 {
        unreached &= !pending;
        let (from, _) = changed[pending.trailing_zeros() as usize];
        pending &= pending - 1;
        for way in now(from).moves {
            let next = changed.iter().position(|it| it.0 == from + way.step());
            pending |= next.map_or(0, |position| 1 << position) & unreached;
        }
    }
    label.filter(|_| unreached == 0)
}
