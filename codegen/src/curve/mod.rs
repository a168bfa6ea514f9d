//! Fixed curves y² = x³ + b over an odd field: their constants, checked and derived, and their formulas.

mod element;
mod isogeny;
mod print;

use std::path::{Path, PathBuf};

use self::element::Element;
use crate::{
    Error,
    family::{Model, Representation, Shape},
    formula::Domain,
    odd::Tower,
    spec::{self, Document, Field, Kind, Odd, Table, Text, polynomial::Polynomial, ring::Element as Constant},
};

const MODEL: Model = Model { name: "j0", parameters: &[], affine: &["x", "y"], maps: &[], codecs: &["x"] };

/// A fixed curve, with its formulas compiled.
#[derive(Clone, Debug)]
pub struct Curve {
    /// The stem of its spec file.
    pub name: String,
    /// Its field.
    pub field: Field,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
    tower: Tower,
    formulas: Representation,
    b: Constant,
    generator: [Constant; 2],
    endomorphism: Option<[Constant; 2]>,
    suite: Option<Suite>,
}

/// The constants of `ecmh`'s trait of this name.
#[derive(Clone, Debug)]
struct Suite {
    z: Constant,
    adjustment: Constant,
    isogenous: [Constant; 2],
    isogeny: [Vec<Constant>; 3],
}

impl Curve {
    /// Reads a curve's spec. Its field lies in `../fields/`.
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::from_document(&Document::read(path, None)?)
    }

    pub(crate) fn from_document(document: &Document) -> Result<Self, Error> {
        let root = document.root(&["field", "b", "x", "y", "xi", "hash"])?;
        let path = &root.place.path;
        let Text { value: name, place } = root.required_text("field")?;
        let field_path = path.with_file_name(format!("../fields/{name}.toml"));
        let field = Field::from_document(&Document::read(&field_path, Some(&place))?)?;
        let odd = match &field.kind {
            Kind::Odd(odd) if odd.degree() > 2 => {
                return Err(place.error("a curve needs a prime field or a quadratic extension; choose another field"));
            }
            Kind::Odd(odd) if odd.p > 3u8.into() => odd,
            _ => return Err(place.error("these curves are singular in characteristic 2 and 3; choose another field")),
        };

        let (tower, reader) = (Tower::new(odd), Reader { field: odd, letters: &field.letters });
        let b = reader.unit(&root, "b")?;
        let [x, y] = [reader.element(&root.required_text("x")?)?, reader.element(&root.required_text("y")?)?];
        if y.pow(2u8) != &x.pow(3u8) + &b {
            return Err(root.required_text("y")?.place.error("the generator is not on the curve; check x, y and b"));
        }
        let endomorphism = root.text("xi")?.map(|xi| reader.endomorphism(&xi, &b)).transpose()?;
        let hash = root.table("hash", &["Z", "A", "B", "kernel", "scale"])?;
        let suite = hash.map(|table| reader.suite(&table, &tower, &b)).transpose()?;
        let (b, generator) = (b.coefficients, [x.coefficients, y.coefficients]);

        let description = Document::new(Path::new("j0.toml"), include_str!("j0.toml"));
        let co_z = [("co_z_double", &[Shape::Point][..], Shape::CoZ), ("co_z_add", &[Shape::Addend; 2], Shape::CoZ)];
        let formulas = Representation::new(&description, &MODEL, Domain::Odd, &co_z)?;
        let files = [&field.files[..], &[path.to_owned()]].concat();
        Ok(Self { name: document.name(), field, files, tower, formulas, b, generator, endomorphism, suite })
    }

    /// Checks what each formula becomes over the field, and reports the operation counts.
    pub fn check(&self, trials: usize) -> Result<String, Error> {
        self.formulas.check(&self.field, trials)?;
        let degree = self.suite.as_ref().map(|suite| suite.isogeny[0].len() - 1);
        let hash = degree.map(|degree| format!(", hashed to through an isogeny of degree {degree}"));
        let title = format!("y² = x³ + b over {}{}:", self.field.name, hash.unwrap_or_default());
        Ok(Vec::from_iter([title].into_iter().chain(self.formulas.report())).join("\n"))
    }
}

struct Reader<'a> {
    field: &'a Odd,
    letters: &'a [char],
}

impl<'a> Reader<'a> {
    fn element(&self, Text { value, place }: &Text) -> Result<Element<'a>, Error> {
        let polynomial = Polynomial::parse(value).map_err(|cause| place.error(cause))?;
        match polynomial.variables().into_iter().find(|letter| !self.letters.contains(letter)) {
            Some(stray) => Err(place.error(format!("the field has no element {stray}; use the letter of its modulus"))),
            None => Ok(Element::new(self.field, &spec::element(&self.field.ring, &polynomial, self.letters))),
        }
    }

    fn unit(&self, table: &Table, key: &str) -> Result<Element<'a>, Error> {
        let text = table.required_text(key)?;
        Some(self.element(&text)?)
            .filter(|x| !x.is_zero())
            .ok_or_else(|| text.place.error(format!("`{key}` cannot be zero")))
    }

    /// c² and c³ for c = ξ^((1 − p)/6). Then (x, y) → (c²·x^p, c³·y^p) maps the curve to itself if c⁶·b^p = b.
    fn endomorphism(&self, xi: &Text, b: &Element<'a>) -> Result<[Constant; 2], Error> {
        let c = self.element(xi)?.inverse().pow(&self.field.p / 6u8);
        if &self.field.p % 6u8 != 1u8.into() || &c.pow(6u8) * &b.pow(self.field.p.clone()) != *b {
            return Err(xi.place.error("`xi` gives no endomorphism; p must be 1 mod 6, and b/xi in the prime field"));
        }
        Ok([2u8, 3].map(|exponent| c.pow(exponent).coefficients))
    }

    fn suite(&self, table: &Table, tower: &Tower, b: &Element<'a>) -> Result<Suite, Error> {
        let (z, isogenous) = (self.unit(table, "Z")?, [self.unit(table, "A")?, self.unit(table, "B")?]);
        let non_square = Element::new(self.field, &tower.non_square());
        let adjustment = (&z * &non_square.inverse()).sqrt(&non_square);
        let adjustment = adjustment.ok_or_else(|| table.place.error("`Z` is a square; take the Z of the suite"))?;

        let kernel = table.texts("kernel")?.iter().map(|text| self.element(text)).collect::<Result<Vec<_>, _>>()?;
        let isogeny = isogeny::derive(&isogenous, &kernel, &self.unit(table, "scale")?, b).ok_or_else(|| {
            table.place.error("this isogeny does not lead to the curve; check `A`, `B`, `kernel` and `scale`")
        })?;
        Ok(Suite {
            z: z.coefficients,
            adjustment: adjustment.coefficients,
            isogenous: isogenous.map(|x| x.coefficients),
            isogeny: isogeny.map(|polynomial| polynomial.into_iter().map(|c| c.coefficients).collect()),
        })
    }
}
