//! Links within a map and between maps.

use bevy::ecs::entity_disabling::Disabled;

use super::*;

#[test]
fn a_link_is_taken_its_own_way_for_as_long_as_it_exists() {
    let mut app = app();
    spawn_walls(&mut app, ".......");
    let (there, back) = (four_way(at(0, 0), at(6, 0)), four_way(at(6, 0), at(0, 0)));
    let link = app
        .world_mut()
        .spawn(NavLink::one_way(at(1, 0), at(6, 0)).with_cost(0.5))
        .id();
    assert_eq!((app.cost(&there), app.cost(&back)), (Ok(1.5), Ok(6.0)));
    let path = app.ask(|paths| paths.find_path(&there)).unwrap();
    assert_eq!(
        path.steps().map(|step| step.link).collect::<Vec<_>>(),
        [None, None, Some(link)]
    );

    app.world_mut()
        .entity_mut(link)
        .insert(NavLink::two_way(at(0, 0), at(6, 0)));
    assert_eq!(app.cost(&back), Ok(1.0));
    app.world_mut().entity_mut(link).insert(Disabled);
    assert_eq!(app.cost(&back), Ok(6.0));
    app.world_mut().entity_mut(link).remove::<Disabled>();
    assert_eq!(app.cost(&back), Ok(1.0));
    app.world_mut().despawn(link);
    assert_eq!(app.cost(&back), Ok(6.0));
}

#[test]
fn a_link_can_ask_for_a_key_and_a_small_unit() {
    let mut app = app();
    spawn_walls(&mut app, "......../........");
    app.world_mut().spawn(
        NavLink::one_way(at(0, 0), at(6, 0))
            .with_key(Key(1))
            .up_to_size(1),
    );
    let holder = Profile::four_way().with_key(Key(1));
    for (profile, cost) in [
        (Profile::four_way(), 6.0),
        (holder.clone(), 1.0),
        (holder.with_size(2), 6.0),
    ] {
        assert_eq!(
            app.cost(&four_way(at(0, 0), at(6, 0)).with_profile(profile)),
            Ok(cost)
        );
    }
}

#[test]
fn the_cheapest_way_may_lead_through_a_map_that_comes_later() {
    let mut app = app();
    let street = spawn_walls(&mut app, ".#......");
    let cellar = app.world_mut().spawn_empty().id();
    for (above, below) in [(at(0, 0), at(0, 0)), (at(7, 0), at(1, 0))] {
        app.world_mut()
            .spawn(NavLink::two_way(above, below).between_maps(street, cellar));
    }
    let request = four_way(at(0, 0), at(6, 0)).on_map(street);
    assert!(matches!(
        app.cost(&request),
        Err(PathError::Unreachable { .. })
    ));
    app.world_mut()
        .entity_mut(cellar)
        .insert((tilemap(2, 1), CollisionLayer::default()));
    assert_eq!(app.cost(&request), Ok(4.0));
    assert_eq!(count::<MapError>(&mut app), 0);
    app.world_mut().despawn(cellar);
    assert!(matches!(
        app.cost(&request),
        Err(PathError::Unreachable { .. })
    ));
}

#[test]
fn a_seam_costs_what_the_terrain_entered_does() {
    let mut app = app();
    let west = spawn_walls(&mut app, "..");
    let east = (
        CollisionLayer::terrain(MUD),
        NavMap::default().with_cost(MUD, 3.0),
        Transform::from_xyz(32.0, 0.0, 0.0),
    );
    let east = spawn_layer(&mut app, "#.", east);
    app.world_mut()
        .spawn(NavLink::seam(at(1, 0), at(0, 0)).between_maps(west, east));
    let (a, b) = (vec2(16.0, 0.0), vec2(32.0, 0.0));
    assert_eq!(app.cost(&PathRequest::between(a, b)), Ok(3.0));
    assert_eq!(app.cost(&PathRequest::between(b, a)), Ok(1.0));
}

#[test]
fn a_bad_link_says_why_and_is_not_taken() {
    let mut app = app();
    spawn_walls(&mut app, "....");
    let sound = || NavLink::one_way(at(0, 0), at(3, 0));
    for (link, words) in [
        (sound().with_cost(-1.0), "cannot cost -1"),
        (sound().with_cost(f64::NAN), "cannot cost NaN"),
        (
            NavLink::one_way(at(0, 0), at(4, 0)),
            "(4, 0) is outside the 4x1 map",
        ),
        (sound().on_map(Entity::PLACEHOLDER), "no map"),
    ] {
        let link = app.world_mut().spawn(link).id();
        assert_eq!(app.cost(&four_way(at(0, 0), at(3, 0))), Ok(3.0));
        let message = app.world().get::<MapError>(link).unwrap().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_link_past_the_limit_waits_for_room() {
    let mut app = app();
    app.world_mut()
        .spawn((tilemap(256, 256), CollisionLayer::default()));
    app.insert_resource(FrameBudget::Lockstep { work: 1 });
    let link = |n: u32| NavLink::one_way(at(n % 256, n / 256), at(n / 256, n % 256));
    let links: Vec<_> = app.world_mut().spawn_batch((0..65_536).map(link)).collect();
    app.update();
    let extra = app.world_mut().spawn(link(1)).id();
    app.update();
    assert_eq!(app.world().get(extra), Some(&MapError::TooManyLinks));
    app.world_mut().despawn(links[5]);
    app.update();
    assert_eq!(count::<MapError>(&mut app), 0);
}
