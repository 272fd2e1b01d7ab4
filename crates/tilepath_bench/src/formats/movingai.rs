//! Maps and scenarios of the Moving AI benchmarks.

use std::path::Path;

use anyhow::{Result, ensure};

use super::words::Words;
use super::{Folder, name_of, parse_file};
use crate::board::Board;
use crate::trial::Query;

/// A map with its published queries.
pub struct Scenario {
    pub name: String,
    pub board: Board,
    pub queries: Vec<Query>,
}

impl Scenario {
    /// Reads every `NAME.map` with the queries in `NAME.map.scen`.
    pub fn read_all(folder: &Folder) -> Result<Vec<Self>> {
        folder
            .files("map")?
            .iter()
            .map(|map| Self::read(map, &map.with_extension("map.scen")))
            .collect()
    }

    pub fn read(map: &Path, queries: &Path) -> Result<Self> {
        let board = parse_file(map, parse_map)?;
        let queries = parse_file(queries, |words| parse_queries(words, &board))?;
        Ok(Self {
            name: name_of(map),
            board,
            queries,
        })
    }

    /// `count` evenly spaced queries, or all if there are fewer.
    pub fn sample(&self, count: usize) -> Vec<Query> {
        let count = count.min(self.queries.len());
        (0..count)
            .map(|index| self.queries[index * self.queries.len() / count])
            .collect()
    }
}

fn parse_map(words: &mut Words) -> Result<Board> {
    words.skip_line("type")?;
    words.board()
}

fn parse_queries(words: &mut Words, board: &Board) -> Result<Vec<Query>> {
    words.skip_line("version")?;
    let mut queries = Vec::new();
    while words.next_line()? {
        // Before the size come a bucket and the map's name, which may have spaces.
        words.keep_last(7);
        let (width, height): (u32, u32) = (words.number()?, words.number()?);
        ensure!(
            (width, height) == (board.width, board.height),
            "the query is for a map of {width}×{height}, not {}×{}",
            board.width,
            board.height
        );
        queries.push(words.query(board)?);
    }
    ensure!(!queries.is_empty(), "there are no queries");
    Ok(queries)
}

#[cfg(test)]
mod tests {
    use tilepath::Cell;

    use super::*;

    const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.T@\nGS.\n";
    const QUERIES: &str = "version 1\n0\tmy town.map\t3\t2\t0\t0\t2\t1\t3\n";

    fn read(map: &str, queries: &str) -> Result<(Vec<bool>, Vec<Cell>)> {
        let board = Words::parse(map, parse_map)?;
        let queries = Words::parse(queries, |words| parse_queries(words, &board))?;
        Ok((
            board.cells().map(|cell| board.is_open(cell)).collect(),
            queries.iter().map(|query| query.goal).collect(),
        ))
    }

    #[test]
    fn line_ends_blank_lines_and_a_byte_order_mark_change_nothing() {
        let ways_to_save: [fn(&str) -> String; 4] = [
            |text| text.to_owned(),
            |text| text.trim_end().to_owned(),
            |text| text.replace('\n', " \n\n"),
            |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        ];
        for save in ways_to_save {
            let (open, goals) = read(&save(MAP), &save(QUERIES)).unwrap();
            assert_eq!(open, [true, false, false, true, true, true]);
            assert_eq!(goals, [Cell::new(2, 1)]);
        }
    }

    #[test]
    fn an_error_names_its_line_and_cause() {
        for (good, bad, message) in [
            (".T@", ".T", "line 5: expected a row of 3 ASCII characters"),
            (
                "height 2",
                "height 3",
                "line 6: the map ends after 2 of 3 rows",
            ),
            (
                "height 2",
                "height 1",
                "line 6: expected the end of the file",
            ),
            (
                "width 3",
                "wide 3",
                "line 3: expected `width`, found `wide`",
            ),
            (
                "width 3",
                "width 3 4",
                "line 3: expected the end of the line, found `4`",
            ),
            ("2\t1\t3", "3\t1\t3", "line 2: (3, 1) is off the map"),
            ("2\t1\t3", "x\t1\t3", "line 2: expected a number, found `x`"),
            ("2\t1\t3", "2\t1\tNaN", "line 2: NaN is no length"),
            (
                "2\t1\t3",
                "2\t1",
                "line 2: expected a number, found `town.map`",
            ),
            (
                "\t3\t2",
                "\t4\t2",
                "line 2: the query is for a map of 4×2, not 3×2",
            ),
            (QUERIES, "", "line 1: the file ends before `version`"),
        ] {
            let error = read(&MAP.replace(good, bad), &QUERIES.replace(good, bad)).unwrap_err();
            assert_eq!(error.to_string(), message);
        }
    }
}
