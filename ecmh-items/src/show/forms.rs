//! The three forms in which a difference is printed: marked lines, one side alone, and JSON.

use ecmh::Side;

use super::{
    Comparison, Json, Shape,
    comparison::{Body, Change, Entry},
    lines::{HINT, Line},
    quote, quote_item, word,
};
use crate::{Format, Result, Status};

impl<'a> Comparison<'a> {
    fn hashes(&self) -> usize {
        let entries = self.only.iter().flatten().chain(self.changed.iter().flatten());
        entries.filter(|entry| matches!(entry.body, Body::Sha256(_))).count()
    }

    /// Lines marked `<` for the left side, `>` for the right, and `~` for a change.
    pub fn marked(&self, on_terminal: bool) -> Result<Vec<u8>> {
        let (shape, mut lines) = (&self.shape, Vec::new());
        let line = |mark, entry: &Entry<'a>| -> Result<Line> {
            Ok(match entry.body {
                Body::Item(item) => shape.line(mark, item, on_terminal),
                Body::Sha256(&hash) => {
                    let label = entry.key.filter(|_| mark.len() == 1).map(|key| shape.label(key)).transpose()?;
                    Line { mark, hash: Some(hash), text: label.unwrap_or_default().into_bytes().into() }
                }
            })
        };
        for (side, mark) in ["<", ">"].into_iter().enumerate() {
            for entry in &self.only[side] {
                self.require_one_line(side, entry, |next| next.first().is_some_and(|next| b"<>~=".contains(next)))?;
                lines.push(line(mark, entry)?);
            }
        }
        if shape.has_columns() {
            lines.sort_unstable();
        }
        for pair @ [left, right] in &self.changed {
            if shape.format == Format::Directory {
                let [path, other] = [line("~", left)?, line("~", right)?];
                lines.push(path.min(other));
                continue;
            }
            let (mut text, changes) = (shape.label(left.key.expect("it was paired"))?, self.changes(pair));
            for (index, (name, values)) in changes.iter().flatten().enumerate() {
                let [left, right] = values.each_ref().map(|value| value.as_ref().map_or("absent".into(), Json::word));
                text += &format!("{} {} {left} -> {right}", if index == 0 { ':' } else { ',' }, word(name));
            }
            lines.push(Line { mark: "~", hash: None, text: text.into_bytes().into() });
            if changes.is_none() {
                lines.extend([line("~<", left)?, line("~>", right)?]);
            }
        }
        let recipe = shape.recipe().filter(|_| self.hashes() > 0 && !on_terminal);
        let (recipe, mut out) = (recipe.map(|text| Line { mark: HINT, hash: None, text: text.into() }), Vec::new());
        recipe.iter().chain(&lines).for_each(|line| line.write(shape.terminator, &mut out));
        Ok(out)
    }

    /// Many programs also end a line at a CR. A stored sketch may have one within a line, so it is refused only where
    /// what follows it could pass for an item.
    fn require_one_line(&self, side: usize, entry: &Entry, could_pass: fn(&[u8]) -> bool) -> Result<()> {
        let (format, terminator) = (self.shape.format, self.shape.terminator);
        let Body::Item(item) = entry.body else { return Ok(()) };
        if matches!(format, Format::Lines | Format::Csv) && item.split(|&byte| byte == b'\r').skip(1).any(could_pass) {
            let cause = format!("an item, {}, holds a CR, and a script could read it as two", quote(item));
            return Err(Status::Corrupt.because(format!("{cause}; use --json to see it")));
        } else if !matches!(format, Format::Lines | Format::Nul) || !item.contains(&terminator) {
            return Ok(());
        }
        // No honest reader of a format makes an item that holds the format's own terminator.
        let (status, cause) = match self.sources[side] {
            Some(source) if source != format => {
                (Status::Mismatch, format!("its set was read as {source}, not {format}"))
            }
            _ => (Status::Corrupt, format!("no file of {format} has such an item")),
        };
        Err(status.because(format!(
            "a received item, {}, holds the output's terminator ('{}') and would print as two: {cause}; use --json to \
             see it",
            quote_item(item, format),
            terminator.escape_ascii(),
        )))
    }

    /// All that one side has and the other lacks, its form of each changed row included, as a file of its own.
    pub fn bare(&self, side: Side, on_terminal: bool) -> Result<Vec<u8>> {
        let (shape, side, mut texts) = (&self.shape, usize::from(side == Side::Right), Vec::new());
        for entry in self.only[side].iter().chain(self.changed.iter().map(|pair| &pair[side])) {
            self.require_one_line(side, entry, |_| true)?;
            let Body::Item(item) = entry.body else {
                return Err(Status::Usage.because(
                    "that side has long items, of which its sketch holds only hashes; drop --left or --right and pipe \
                     the output to `ecmh resolve`, or use `ecmh sync`, or a sketch with a greater --inline",
                ));
            };
            let text = shape.text(item);
            let breaks = || shape.terminator != 0 && memchr::memchr2(b'\n', b'\r', &text).is_some();
            if shape.format == Format::Csv {
                shape.check(item)?;
            } else if shape.format == Format::Directory && !on_terminal && breaks() {
                let cause = format!("the name {} has a line break, and would print as two", quote(&text));
                return Err(Status::Usage.because(format!("{cause}; add -z")));
            }
            texts.push(text);
        }
        texts.sort_unstable();
        let mut out = Vec::new();
        for text in shape.header().filter(|_| !texts.is_empty()).map(Into::into).into_iter().chain(texts) {
            out.extend(&*if on_terminal { shape.inert(&text).into() } else { text });
            out.push(shape.terminator);
        }
        Ok(out)
    }

    /// An object with `left` and `right`, and `changed` if items have keys.
    pub fn json(&self) -> Result<Vec<u8>> {
        let (shape, mut members) = (&self.shape, Vec::new());
        // Each entry is written at once, as its text is far smaller than its tree.
        let raw = |json: Json| Json::Raw(json.to_string());
        for (name, only) in ["left", "right"].into_iter().zip(&self.only) {
            let entries = only.iter().map(|entry| entry.json(shape).map(raw));
            members.push((name.into(), Json::Array(entries.collect::<Result<_>>()?)));
        }
        let mut changed = Vec::new();
        for pair @ [left, right] in &self.changed {
            let values = |(name, values): Change| {
                let sides = ["left", "right"].into_iter().zip(values);
                (name, Json::Object(sides.filter_map(|(side, value)| Some((side.into(), value?))).collect()))
            };
            let columns = self.changes(pair).map(|changes| Json::Object(changes.into_iter().map(values).collect()));
            changed.push(raw(Json::object([
                ("key", Json::Object(shape.key_record(left.key.expect("it was paired"))?)),
                ("columns", columns.unwrap_or(Json::Raw("null".into()))),
                ("left", left.json(shape)?),
                ("right", right.json(shape)?),
            ])));
        }
        members.extend(shape.hint.has_key().then(|| ("changed".into(), Json::Array(changed))));
        members.extend(shape.recipe().filter(|_| self.hashes() > 0).map(|hint| ("hint".into(), Json::Text(hint))));
        Ok(format!("{}\n", Json::Object(members)).into())
    }
}

impl Entry<'_> {
    fn json(&self, shape: &Shape) -> Result<Json> {
        Ok(match (self.body, self.key) {
            (Body::Item(item), _) => shape.entry(item)?,
            (Body::Sha256(hash), None) => Json::object([("sha256", Json::hex(hash))]),
            (Body::Sha256(hash), Some(key)) => {
                Json::object([("key", Json::Object(shape.key_record(key)?)), ("sha256", Json::hex(hash))])
            }
        })
    }
}
