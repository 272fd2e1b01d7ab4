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
        let board = parse_file(map, |text| Words::new(text).board())?;
        let queries = parse_file(queries, |text| parse_queries(text, &board))?;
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

fn parse_queries(text: &str, board: &Board) -> Result<Vec<Query>> {
    let mut words = Words::new(text);
    words.skip_past("version")?.word()?;
    let mut queries = Vec::new();
    while !words.is_empty() {
        for _column in ["bucket", "map", "width", "height"] {
            words.word()?;
        }
        queries.push(words.query(board)?);
    }
    ensure!(!queries.is_empty(), "it has no queries");
    Ok(queries)
}

#[cfg(test)]
mod tests {
    use tilepath::Cell;

    use super::*;

    const MAP: &str = "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.T@\r\nGS.\r\n";

    #[test]
    fn any_line_ends_and_blank_lines_are_read() {
        let board = Words::new(MAP).board().unwrap();
        let open: Vec<_> = board.cells().map(|cell| board.is_open(cell)).collect();
        assert_eq!(open, [true, false, false, true, true, true]);
        let queries =
            parse_queries("version 1\n0\ta.map\t3\t2\t0\t0\t2\t1\t3\n\n\n", &board).unwrap();
        assert_eq!(
            queries.iter().map(|query| query.goal).collect::<Vec<_>>(),
            [Cell::new(2, 1)]
        );
    }

    #[test]
    fn damaged_files_are_errors() {
        assert!(Words::new(&MAP.replace("GS.", "GS")).board().is_err());
        assert!(
            Words::new(&MAP.replace("height 2", "height 3"))
                .board()
                .is_err()
        );
        let board = Words::new(MAP).board().unwrap();
        for rows in [
            "",
            "0 a.map 3 2 0 0 3 1 3",
            "0 a.map 3 2 0 0 2 1",
            "0 a.map 3 2 0 0 x 1 3",
        ] {
            assert!(
                parse_queries(&format!("version 1\n{rows}"), &board).is_err(),
                "{rows}"
            );
        }
    }
}
