//! Sketches.

use ecmh::{ErrorKind, Limit, Settings, SketchBuilder, SketchHeader};
use wasm_bindgen::prelude::*;

use crate::{
    namespace::{Namespace, adopt},
    options::Options,
    values::{self, Failure, Items, Result},
};

#[wasm_bindgen]
pub struct Sketch(pub(crate) ecmh::Sketch);

#[wasm_bindgen]
impl Sketch {
    pub fn build(namespace: &Namespace, options: &Options, items: Items) -> Result<Self> {
        let settings = options.settings()?;
        let cells = length(options, &settings, items.iter())?;
        let mut builder =
            SketchBuilder::new(ecmh::Sketch::with_settings(&namespace.0, &settings, cells)?).deduplicate();
        items.iter().for_each(|item| builder.insert(item));
        Self::hinted(builder.finish(), options)
    }

    pub fn from_bytes(bytes: &[u8], options: &Options, namespace: Option<Namespace>) -> Result<Self> {
        let header = SketchHeader::parse(bytes)?;
        let namespace = namespace.map_or_else(|| adopt(header.descriptor()), |given| Ok(given.0))?;
        let settings = options.settings_like(header.descriptor())?;
        Ok(Self(ecmh::Sketch::from_bytes_in(&namespace, &settings, bytes, &options.limits())?))
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_bytes()?)
    }

    pub fn namespace(&self) -> Namespace {
        Namespace(self.0.namespace().clone())
    }

    pub fn cells(&self) -> usize {
        self.0.cells()
    }

    pub fn size(&self) -> f64 {
        self.0.items() as f64
    }

    pub fn hint(&self) -> Vec<u8> {
        self.0.hint().into()
    }

    pub fn insert_all(&mut self, items: Items) -> Result<()> {
        admit(self.0.cells(), self.0.settings(), items.iter(), usize::MAX)?;
        self.0.insert_all(items.iter());
        Ok(())
    }

    pub fn remove_all(&mut self, items: Items) -> Result<()> {
        admit(self.0.cells(), self.0.settings(), items.iter(), usize::MAX)?;
        self.0.remove_all(items.iter());
        Ok(())
    }

    pub fn merge(&mut self, other: &Self) -> Result<()> {
        Ok(self.0.merge(&other.0)?)
    }

    pub fn diff(&self, other: &Self) -> Result<JsValue> {
        Ok(values::difference(&self.0.diff(&other.0)?))
    }

    pub fn diff_items(&self, items: Items) -> Result<JsValue> {
        Ok(values::difference(&self.0.diff_items(items.iter())?))
    }
}

impl Sketch {
    pub fn hinted(mut sketch: ecmh::Sketch, options: &Options) -> Result<Self> {
        sketch.set_hint(&options.hint().unwrap_or_default())?;
        Ok(Self(sketch))
    }
}

/// The number of cells that the options ask for, if they fit with these items.
pub fn length<'a>(options: &Options, settings: &Settings, items: impl Iterator<Item = &'a [u8]>) -> Result<usize> {
    let cells = match (options.cells(), options.differences()) {
        (Some(cells), None) => cells as usize,
        (None, Some(differences)) => settings.layout.cells_for(differences as usize),
        _ => return Err(Failure::invalid("a sketch needs one of the options differences and cells")),
    };
    admit(cells, settings, items, options.limits().memory)?;
    Ok(cells)
}

/// Running out of memory would be a trap, so cells that these items would make too large are refused.
fn admit<'a>(cells: usize, settings: &Settings, items: impl Iterator<Item = &'a [u8]>, most: usize) -> Result<()> {
    /// A cell's count and point, in the default family.
    const CELL: u64 = 56;
    let (most, needed) = (most.min(1 << 30) as u64, |width: usize| cells as u64 * (CELL + width as u64));
    if needed(settings.inline.max(32)) <= most {
        return Ok(());
    }
    let width = items.map(|item| if item.len() > settings.inline { 32 } else { item.len() }).max().unwrap_or(0);
    if needed(width) > most {
        let message = format!("{cells} cells take {} bytes of memory, and the limit is {most}", needed(width));
        return Err(Failure::new(ErrorKind::Limit, &message, Some(Limit::Memory)));
    }
    Ok(())
}
