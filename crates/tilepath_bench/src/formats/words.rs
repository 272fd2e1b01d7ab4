//! The pieces that the formats share.

use std::iter::Peekable;
use std::str::{FromStr, SplitWhitespace};

use anyhow::{Context, Result, ensure};
use tilepath::{Cell, Grid};

use crate::board::{Board, GROUND, WALL};
use crate::trial::{Expected, Query};

/// A text as a run of words, whatever its line ends.
pub struct Words<'a>(Peekable<SplitWhitespace<'a>>);

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.split_whitespace().peekable())
    }

    pub fn is_empty(&mut self) -> bool {
        self.0.peek().is_none()
    }

    pub fn word(&mut self) -> Result<&'a str> {
        self.0.next().context("the text ends too soon")
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        let word = self.word()?;
        word.parse()
            .ok()
            .with_context(|| format!("expected a number, found `{word}`"))
    }

    pub fn skip_past(&mut self, label: &str) -> Result<&mut Self> {
        self.0
            .find(|&word| word == label)
            .with_context(|| format!("`{label}` is missing"))?;
        Ok(self)
    }

    /// `height H width W`, as width and height.
    pub fn size(&mut self) -> Result<(u32, u32)> {
        let height = self.skip_past("height")?.number()?;
        let width = self.skip_past("width")?.number()?;
        Grid::check_size(width, height)?;
        Ok((width, height))
    }

    /// A size, then `map` and the rows.
    pub fn board(&mut self) -> Result<Board> {
        let (width, height) = self.size()?;
        self.skip_past("map")?;
        let rows = (0..height)
            .map(|_| self.word())
            .collect::<Result<Vec<_>>>()?;
        ensure!(
            rows.iter().all(|row| row.len() == width as usize),
            "a row is not {width} cells wide"
        );
        Ok(Board::new(width, height, |cell| {
            match rows[cell.y as usize].as_bytes()[cell.x as usize] {
                b'.' | b'G' | b'S' => GROUND,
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
