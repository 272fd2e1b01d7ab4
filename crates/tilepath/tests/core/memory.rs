//! What a search allocates.

use tilepath::{Progress, Search, Work};

use crate::model::{Order, Unit, World, for_seeds};
use crate::paths::keep_up;
use crate::text::prepare;

#[test]
fn a_warm_search_allocates_only_its_answer() {
    for_seeds(300, |rng| {
        let (mut world, unit) = (World::draw(rng), Unit::draw(rng));
        let request = Order::draw(rng, &world, &unit).request();
        prepare(&mut world.atlas, request.profile());
        keep_up(rng, &mut world.atlas);
        let (mut search, mut progress) = (Search::default(), Progress::Pending);
        let [_cold, warm] = [(); 2].map(|()| {
            search.start(request.clone());
            allocation_counter::measure(|| {
                progress = search.run(&world.atlas, &mut Work::unlimited())
            })
        });
        let has_path = matches!(progress, Progress::Done(Ok(_)));
        assert_eq!(warm.count_total, u64::from(has_path), "{request:?}");
    });
}
