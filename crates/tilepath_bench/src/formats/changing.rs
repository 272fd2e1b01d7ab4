//! Scenarios of the Grid-based Path Planning Competition in which the map changes.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tilepath::Cell;

use super::words::Words;
use super::{Folder, name_of, parse_file};
use crate::board::{Board, GROUND};
use crate::trial::{Event, Trial};

/// Reads every `.scen` file with the patches that it names.
pub fn read_all(folder: &Folder) -> Result<Vec<(String, Trial)>> {
    let read = |file: &Path| {
        Ok((
            name_of(file),
            parse_file(file, |words| parse_scenario(words, &folder.dir))?,
        ))
    };
    folder
        .files("scen")?
        .iter()
        .map(|file| read(file))
        .collect()
}

fn parse_scenario(words: &mut Words, dir: &Path) -> Result<Trial> {
    words.skip_line("version")?;
    let (width, height) = words.size()?;
    let board = Board::new(width, height, |_| GROUND);
    words.skip_line("cost")?;
    let patches = parse_file(&dir.join(words.label("patch")?.word()?), parse_patches)?;
    words.label("commands")?;
    let mut events = Vec::new();
    while words.next_line()? {
        let (command, _bucket) = (words.word()?, words.word()?);
        events.push(match command {
            "Q" => Event::Query(words.query(&board)?),
            "P" => {
                let id = words.number()?;
                let patch = patches
                    .get(&id)
                    .with_context(|| format!("there is no patch {id}"))?;
                let corner = words.cell(&board)?;
                let stamp = |cell: Cell| {
                    (
                        Cell::new(corner.x + cell.x, corner.y + cell.y),
                        patch.cost(cell),
                    )
                };
                let cells: Vec<_> = patch.cells().map(stamp).collect();
                ensure!(
                    cells.iter().all(|&(cell, _)| board.contains(cell)),
                    "patch {id} reaches off the map"
                );
                Event::Edit(cells)
            }
            _ => bail!("expected P or Q, found `{command}`"),
        });
    }
    Ok(Trial { board, events })
}

fn parse_patches(words: &mut Words) -> Result<HashMap<u32, Board>> {
    words.skip_line("type")?;
    let count: u32 = words.label("patches")?.number()?;
    (0..count)
        .map(|_| Ok((words.label("patch")?.number()?, words.board()?)))
        .collect()
}
