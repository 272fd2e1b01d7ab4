//! Lists the public items in a file of rustdoc's JSON, one a line.

use std::collections::HashSet;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let json = arguments
        .next()
        .ok_or("usage: list_public_api FILE.json [--auto-traits]")?;
    let api = public_api::Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .omit_auto_trait_impls(arguments.next().as_deref() != Some("--auto-traits"))
        .build()?;
    let is_trait_impl = |line: &str| line.starts_with("impl") && line.contains(" for ");
    let trait_impls: HashSet<_> = api
        .items()
        .filter(|item| is_trait_impl(&item.to_string()))
        .map(|item| item.id())
        .collect();
    // That a trait is implemented is listed; its members follow from that.
    for item in api.items().filter(|item| {
        item.parent_id()
            .is_none_or(|parent| !trait_impls.contains(&parent))
    }) {
        println!("{item}");
    }
    Ok(())
}
