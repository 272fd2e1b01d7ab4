//! Telling from the few cells round an edit that it joins and parts nothing.

use super::chunk::{Labels, Tiling};
use crate::bits::ones;
use crate::map::Point;
use crate::profile::{CellInfo, View};

/// The most anchors that an edit may change and still be judged here.
const MOST_ANCHORS: usize = u64::BITS as usize;

/// For each of the `changed` anchors, the label that it keeps or takes; `None` if its chunk may
/// need labelling again.
///
/// In each chunk the changed anchors must have had one label, and those now open must still connect
/// among themselves. Any route through the old cells then has a way round, and no new route leaves
/// the patch. Steps must also cross between the same chunks as before, so that the joins hold.
pub(super) fn kept_labels(
    view: &View,
    tiling: Tiling,
    labels: &Labels,
    changed: &[(Point, CellInfo)],
) -> Option<[u16; MOST_ANCHORS]> {
    let now = |position: usize| view.info(view.layout.index(changed[position].0));
    let before = |position: usize| changed[position].1;
    let all = || 0..changed.len();
    if changed.len() > MOST_ANCHORS
        || !all().all(|at| before(at).is_two_way() && now(at).is_two_way())
    {
        return None;
    }
    let mut chunks = [0; MOST_ANCHORS];
    for (chunk, &(anchor, _)) in chunks.iter_mut().zip(changed) {
        *chunk = tiling.chunk_of(view.topology().cell_on_map(anchor));
    }
    // Sets of anchors have a bit for each position in `changed`.
    let set_of =
        |is_in: &dyn Fn(usize) -> bool| all().fold(0, |set, at| set | u64::from(is_in(at)) << at);
    let steps = |from: usize, info: CellInfo| {
        let ends = info.moves.map(|way| changed[from].0 + way.step());
        ends.filter_map(|end| changed.iter().position(|it| it.0 == end))
            .fold(0_u64, |set, at| set | 1 << at)
    };

    let (mut kept, mut unjudged) = ([0; MOST_ANCHORS], set_of(&|_| true));
    while let Some(first) = ones(unjudged).next() {
        let own = set_of(&|at| chunks[at] == chunks[first]);
        unjudged &= !own;
        let mut old_labels = ones(own)
            .filter(|&at| before(at).is_open())
            .map(|at| labels[view.layout.slot(changed[at].0)]);
        let label = old_labels
            .next()
            .filter(|&label| old_labels.all(|it| it == label))?;

        let open = own & set_of(&|at| now(at).is_open());
        let (mut reached, mut pending) = (0, 1_u64 << ones(open).next()?);
        let mut stepped_to = 0;
        while let Some(at) = ones(pending).next() {
            reached |= 1 << at;
            stepped_to |= steps(at, now(at));
            pending = stepped_to & open & !reached;
        }
        let stepped_to_before = || ones(own).fold(0, |set, at| set | steps(at, before(at)));
        let joined =
            |ends: u64| set_of(&|at| ones(ends & !own).any(|end| chunks[end] == chunks[at]));
        let is_whole_edit = own.count_ones() as usize == changed.len();
        if reached != open || !is_whole_edit && joined(stepped_to) != joined(stepped_to_before()) {
            return None;
        }
        ones(open).for_each(|at| kept[at] = label);
    }
    Some(kept)
}
