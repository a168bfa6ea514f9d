//! A table that is read by the names in its first row.

use super::{Row, each_row, rows::write_field};
use crate::{
    Columns, Failure, Name, Result, Status,
    columns::folded,
    read::Written,
    show::{list, quote},
};

pub struct Header {
    pub line: u64,
    /// Without the space around them.
    names: Vec<Name>,
    /// How many come before those at the end that are empty, which spreadsheets add.
    named: usize,
    /// The places of the compared columns, in the order that they have in an item.
    picks: Vec<usize>,
    keys: usize,
}

impl Header {
    /// The first row of a block that is not blank, if there is one.
    pub fn find(block: &[u8], delimiter: u8, lines_before: u64, columns: &Columns) -> Result<Option<Self>> {
        let mut first = None;
        each_row(block, delimiter, lines_before, |line, row| {
            first.get_or_insert_with(|| (line, names(row)));
            Ok(())
        })?;
        first.map(|(line, names)| Self::new(line, names, columns)).transpose()
    }

    fn new(line: u64, names: Vec<Name>, columns: &Columns) -> Result<Self> {
        let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let mut picks =
            Vec::from_iter((0..named).filter(|&place| columns.compares(&names[place].to_ascii_lowercase())));
        picks.sort_by_cached_key(|&place| columns.rank(&names[place]));
        let header = Self { line, names, named, picks, keys: columns.key.len() };
        let known = folded(&header.names[..named]);
        if let Some(name) = columns.required().find(|name| !known.contains(*name)) {
            return Err(header.lacks(name, "see that the table starts with its header"));
        }
        if let Some(pair) =
            header.picks.windows(2).find(|pair| header.names[pair[0]].eq_ignore_ascii_case(&header.names[pair[1]]))
        {
            let cause = format!("the header on line {line} has two columns named {}", quote(&header.names[pair[0]]));
            return Err(Status::Usage.because(format!("{cause}; rename one, or leave both out with --ignore")));
        }
        if header.picks.is_empty() {
            return Err(Status::Usage.because("every column is ignored, and nothing is left to compare; ignore fewer"));
        }
        Ok(header)
    }

    pub fn has(&self, name: &Name) -> bool {
        self.names.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// The failure to find a column, with a step for the case that its name is right.
    pub fn lacks(&self, name: &[u8], otherwise: &str) -> Failure {
        let step = match self.names[0].starts_with(b"{") {
            true => "add --format jsonl if the lines are JSON".into(),
            false => format!("correct the name, or {otherwise}"),
        };
        let (line, names) = (self.line, list(&mut self.names.iter()));
        Status::Usage.because(format!("the header on line {line} has no column {}, only {names}; {step}", quote(name)))
    }

    /// The compared columns, in the file's order.
    pub fn compared(&self) -> Vec<Name> {
        let mut compared = vec![None; self.named];
        for &place in &self.picks {
            compared[place] = Some(self.names[place].clone());
        }
        compared.into_iter().flatten().collect()
    }

    /// Writes the item of a row below the header. `is_tame` says that no field needs quotes.
    #[inline]
    pub fn write(&self, line: u64, row: &Row, is_tame: bool, written: &mut Written) -> Result<()> {
        if line <= self.line || row.len() != self.named {
            self.check(line, row)?;
            if line == self.line {
                return Ok(());
            }
        }
        for (index, &place) in self.picks.iter().enumerate() {
            if index > 0 {
                written.bytes.push(b',');
            }
            if is_tame {
                written.bytes.extend(row.field(place));
            } else {
                write_field(row.field(place), &mut written.bytes);
            }
            if index + 1 == self.keys {
                written.end_key(line);
            }
        }
        written.end();
        Ok(())
    }

    /// Looks into a row that is the header itself, or has another width.
    fn check(&self, line: u64, row: &Row) -> Result<()> {
        let cause = if line < self.line || line == self.line && names(row) != self.names {
            "it changed while it was being read; try again".into()
        } else if !(self.named..=self.names.len()).contains(&row.len()) {
            let (own, fields, header) = (row.len(), self.names.len(), self.line);
            let plural = if own == 1 { "" } else { "s" };
            format!(
                "line {line} has {own} field{plural}, and the header on line {header} has {fields}; correct the row"
            )
        } else if let Some(place) = (self.named..row.len()).find(|&place| !row.field(place).trim_ascii().is_empty()) {
            format!("line {line} has a value in column {}, which the header does not name; name it", place + 1)
        } else {
            return Ok(());
        };
        Err(Status::Usage.because(cause))
    }
}

pub fn names(row: &Row) -> Vec<Name> {
    row.fields().map(|name| name.trim_ascii().into()).collect()
}
