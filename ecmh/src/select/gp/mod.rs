//! Point counting in odd characteristic, by PARI's Schoof–Elkies–Atkin algorithm in a `gp` process.
//!
//! One process serves a whole search: a line in, a line out. Each answer has a deadline and the stack has a cap. The
//! order of the selected curve is checked as a certificate's would be, so a faulty `gp` cannot put a weak curve in a
//! namespace.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use super::{
    Selection,
    equation::Equation,
    rules::{Counter, Effort},
};
use crate::{Error, backend::Backend};

pub struct Gp {
    process: process::Process,
    selection: &'static Selection,
}

impl Gp {
    pub fn start(selection: &'static Selection, _: Backend) -> Result<Box<dyn Counter>, Error> {
        let mut process = process::Process::start("gp")?;
        let p = format!("0x{}", selection.field.characteristic);
        // `t` is the generator of an extension, or 1 in a prime field.
        let generator = selection.field.moduli.first().map_or(format!("Mod(1, {p})"), |modulus| {
            let terms: String = modulus.terms.iter().map(|(exponent, c)| format!(" + ({c})*'x^{exponent}")).collect();
            format!("ffgen(Mod(1, {p})*('x^{}{terms}))", modulus.degree)
        });
        process.evaluate(&format!("t = {generator}; 0"))?;
        Ok(Box::new(Self { process, selection }))
    }

    /// An element as a polynomial in `t`.
    fn element(&self, element: u128) -> String {
        let terms = self.selection.field.coefficients(element).enumerate().map(|(i, c)| format!("{c}*t^{i}"));
        Vec::from_iter(terms).join(" + ")
    }
}

impl Counter for Gp {
    fn count(&mut self, Equation { a1, a2, a4, a6 }: Equation<u128>, effort: Effort) -> Result<Option<u128>, Error> {
        let coefficients = [a1, a2, 0, a4, a6].map(|c| self.element(c)).join(", ");
        // Given h, `ellsea` answers 0 as soon as it meets a prime that divides the order and not h.
        let h = self.selection.cofactor;
        let abort = if effort == Effort::UntilComposite { h } else { 0 };
        let m = self.process.evaluate(&format!("ellsea(ellinit([{coefficients}]), {abort})/{h}"))?;
        Ok((m != 0).then_some(m))
    }

    fn factor(&mut self, m: u128) -> Result<Option<u128>, Error> {
        self.process.evaluate(&format!("factor({m})[1, 1]")).map(Some)
    }
}

#[cfg(feature = "gp")]
pub(super) mod process;

#[cfg(not(feature = "gp"))]
mod process {
    use crate::{Error, ErrorKind};

    /// Without the feature `gp` there is no process.
    pub enum Process {}

    impl Process {
        pub fn start(_program: &str) -> Result<Self, Error> {
            let message = "selecting a curve in odd characteristic needs the feature `gp`; or pass a certificate";
            Err(Error::new(ErrorKind::Tool, message))
        }

        pub fn evaluate(&mut self, _expression: &str) -> Result<u128, Error> {
            match *self {}
        }
    }
}
