//! The pieces that the formats share.

use std::str::{FromStr, Lines, SplitWhitespace};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tilepath::{Cell, Grid};

use crate::board::{Board, GROUND, WALL};
use crate::trial::{Expected, Query};

/// A text read line by line and word by word, whatever its line ends.
pub struct Words<'a> {
    lines: Lines<'a>,
    /// The number of the line being read, from 1.
    line: usize,
    rest_of_line: SplitWhitespace<'a>,
}

impl<'a> Words<'a> {
    /// Runs `parse` on `text`, and adds the line to its error.
    pub fn parse<T>(text: &'a str, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut words = Self {
            lines: text.trim_start_matches('\u{feff}').lines(),
            line: 0,
            rest_of_line: "".split_whitespace(),
        };
        let parsed = parse(&mut words).and_then(|parsed| {
            ensure!(!words.next_line()?, "expected the end of the file");
            Ok(parsed)
        });
        parsed.map_err(|error| anyhow!("line {}: {error:#}", words.line.max(1)))
    }

    /// Moves to the next line that is not blank, and says whether there is one.
    pub fn next_line(&mut self) -> Result<bool> {
        if let Some(word) = self.rest_of_line.next() {
            bail!("expected the end of the line, found `{word}`");
        }
        for line in self.lines.by_ref() {
            self.line += 1;
            if !line.trim().is_empty() {
                self.rest_of_line = line.split_whitespace();
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn word(&mut self) -> Result<&'a str> {
        self.rest_of_line.next().context("the line ends too soon")
    }

    /// Skips all but the last `count` words of the line.
    pub fn keep_last(&mut self, count: usize) {
        for _ in count..self.rest_of_line.clone().count() {
            self.rest_of_line.next();
        }
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        let word = self.word()?;
        word.parse()
            .ok()
            .with_context(|| format!("expected a number, found `{word}`"))
    }

    /// Moves past `label`, with which the next line must start.
    pub fn label(&mut self, label: &str) -> Result<&mut Self> {
        ensure!(self.next_line()?, "the file ends before `{label}`");
        let word = self.word()?;
        ensure!(word == label, "expected `{label}`, found `{word}`");
        Ok(self)
    }

    /// Skips the next line, which must start with `label`.
    pub fn skip_line(&mut self, label: &str) -> Result<()> {
        self.label(label)?.keep_last(0);
        Ok(())
    }

    /// The lines `height H` and `width W`, as width and height.
    pub fn size(&mut self) -> Result<(u32, u32)> {
        let height = self.label("height")?.number()?;
        let width = self.label("width")?.number()?;
        Grid::check_size(width, height)?;
        Ok((width, height))
    }

    /// A size, then `map` and the rows.
    pub fn board(&mut self) -> Result<Board> {
        let (width, height) = self.size()?;
        self.label("map")?;
        let read_row = |count| {
            ensure!(
                self.next_line()?,
                "the map ends after {count} of {height} rows"
            );
            let row = self.word()?;
            ensure!(
                row.is_ascii() && row.len() == width as usize,
                "expected a row of {width} ASCII characters"
            );
            Ok(row.as_bytes())
        };
        let rows = (0..height).map(read_row).collect::<Result<Vec<_>>>()?;
        Ok(Board::new(width, height, |cell| {
            match rows[cell.y as usize][cell.x as usize] {
                b'.' | b'G' | b'S' => GROUND,
                digit @ b'1'..=b'9' => digit - b'0',
                _ => WALL,
            }
        }))
    }

    pub fn cell(&mut self, board: &Board) -> Result<Cell> {
        let cell = Cell::new(self.number()?, self.number()?);
        ensure!(
            board.contains(cell),
            "({}, {}) is off the map",
            cell.x,
            cell.y
        );
        Ok(cell)
    }

    /// A start, a goal and a length, which is negative if there is no way.
    pub fn query(&mut self, board: &Board) -> Result<Query> {
        let (start, goal, length) = (self.cell(board)?, self.cell(board)?, self.number()?);
        ensure!(f64::is_finite(length), "{length} is no length");
        let expected = if length < 0.0 {
            Expected::NoPath
        } else {
            Expected::Cost(length)
        };
        Ok(Query {
            start,
            goal,
            expected,
        })
    }
}
