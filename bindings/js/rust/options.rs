//! The object of options that `src/options.ts` makes. Its numbers are whole, and a cast saturates them.

use ecmh::{Descriptor, Hashing, Layout, Limits, Settings, session};
use wasm_bindgen::prelude::*;

use crate::values::{Result, array};

macro_rules! getters {
    ($($name:ident = $key:ident: $type:ty,)*) => {
        #[wasm_bindgen]
        extern "C" {
            pub type Options;
            $(#[wasm_bindgen(method, getter = $key)] pub fn $name(this: &Options) -> Option<$type>;)*
        }
    };
}

getters! {
    cells = cells: f64,
    differences = differences: f64,
    hint = hint: Vec<u8>,
    family = family: String,
    domain = domain: String,
    layout = layout: String,
    inline = inline: f64,
    hashing = hashing: String,
    schedule_key = scheduleKey: Vec<u8>,
    max_cells = maxCells: f64,
    max_memory = maxMemory: f64,
    max_bytes = maxBytes: f64,
    max_item_length = maxItemLength: f64,
    max_restarts = maxRestarts: f64,
    push = push: bool,
    accept_bytes = acceptBytes: f64,
}

impl Options {
    pub fn settings(&self) -> Result<Settings> {
        self.over(Settings::new(Layout::Trees))
    }

    /// A peer's settings fill in what the caller left open, but for the hashing, as a projection is unsafe for most items.
    pub fn settings_like(&self, descriptor: &Descriptor) -> Result<Settings> {
        self.over(descriptor.settings())
    }

    fn over(&self, mut settings: Settings) -> Result<Settings> {
        settings.layout = self.layout().map_or(Ok(settings.layout), |name| name.parse())?;
        settings.inline = self.inline().map_or(settings.inline, |inline| inline as usize);
        settings.hashing = self.hashing().map_or(Ok(Hashing::default()), |name| Hashing::from_name(&name))?;
        settings.schedule_key = self.schedule_key().map(|key| array(&key, "scheduleKey")).transpose()?;
        Ok(settings)
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.cells = self.max_cells().map_or(limits.cells, |most| most as usize);
        limits.memory = self.max_memory().map_or(limits.memory, |most| most as usize);
        limits.bytes = self.max_bytes().map_or(limits.bytes, |most| most as u64);
        limits.item_len = self.max_item_length().map_or(limits.item_len, |most| most as usize);
        limits.restarts = self.max_restarts().map_or(limits.restarts, |most| most as u32);
        limits
    }

    pub fn of_client(&self) -> session::Options {
        let mut options = session::Options::default();
        options.expected_difference = self.differences().map(|differences| differences as usize);
        options.push = self.push().unwrap_or(false);
        options
    }
}
