//! Families of curves: a model, a field, and the representations that are compiled for them.

mod description;
mod model;
mod print;
mod reader;

use std::path::{Path, PathBuf};

pub(crate) use description::{Body, Exception, Operation, Representation, Shape};
pub(crate) use model::Model;
#[cfg(feature = "curves")]
pub(crate) use print::Printer;

use crate::{
    Error,
    formula::Domain,
    spec::{Document, Field, Kind, Text},
};

/// The binary degrees whose exposure to Weil descent `ecmh/src/select/order.rs` assesses.
const ASSESSED_DEGREES: [u32; 3] = [109, 122, 127];

/// A family, with its formulas compiled.
#[derive(Clone, Debug)]
pub struct Family {
    /// The stem of its spec file.
    pub name: String,
    /// Its curve model.
    pub model: &'static Model,
    /// Its field.
    pub field: Field,
    /// The suffix of the tag under which its candidate curves are hashed.
    pub tag: String,
    /// The map that its namespaces use.
    pub map: &'static str,
    /// Whether its constants come from the base field, which makes Galbraith–Lin–Scott curves.
    pub gls: bool,
    /// Whether its security has not been assessed.
    pub experimental: bool,
    /// Whether it only lends its formulas to a fixed group, which brings its own model.
    pub fixed: bool,
    /// Its representations. Namespaces use the first.
    pub representations: Vec<Representation>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
}

impl Family {
    /// Reads a family's spec. Its field lies in `../fields/`, and its descriptions in the nearest `formulas/` above it.
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::from_document(&Document::read(path, None)?)
    }

    pub(crate) fn from_document(document: &Document) -> Result<Self, Error> {
        let root =
            document.root(&["model", "field", "tag", "representations", "map", "gls", "experimental", "fixed"])?;
        let path = &root.place.path;
        let names = Vec::from_iter(model::MODELS.iter().map(|model| model.name));
        let name = choose(&root.required_text("model")?, "model", &names)?;
        let model = model::MODELS.iter().find(|model| model.name == name).expect("the name was chosen from these");
        let (gls, experimental, fixed) = (root.flag("gls")?, root.flag("experimental")?, root.flag("fixed")?);

        let field_name = root.required_text("field")?;
        let folder = path.with_file_name("..");
        let field_path = folder.join(format!("fields/{}.toml", field_name.value));
        let field = Field::from_document(&Document::read(&field_path, Some(&field_name.place))?)?;
        let domain =
            domain(&field, model, [gls, experimental, fixed]).map_err(|cause| field_name.place.error(cause))?;

        let mut above = std::iter::successors(Some(folder.clone()), |folder| Some(folder.join(".."))).take(3);
        let formulas = above.find(|folder| folder.join("formulas").is_dir()).unwrap_or(folder).join("formulas");
        let load = |Text { value, place }| {
            let document = Document::read(&formulas.join(format!("{value}.toml")), Some(&place))?;
            Representation::new(&document, model, domain, &[])
        };
        let representations: Vec<_> = root.texts("representations")?.into_iter().map(load).collect::<Result<_, _>>()?;

        let described = representations.iter().flat_map(|representation| &representation.files);
        Ok(Self {
            name: document.name(),
            model,
            tag: root.text("tag")?.map_or(document.name(), |tag| tag.value),
            map: root.text("map")?.map_or(Ok(model.maps[0]), |map| choose(&map, "map", model.maps))?,
            gls,
            experimental,
            fixed,
            files: described.chain(&field.files).cloned().chain([path.to_owned()]).collect(),
            field,
            representations,
        })
    }

    /// Checks what each formula becomes over the field, and reports the operation counts.
    pub fn check(&self, trials: usize) -> Result<String, Error> {
        self.representations.iter().try_for_each(|representation| representation.check(&self.field, trials))?;
        Ok(self.report())
    }

    /// The operation counts of each representation.
    fn report(&self) -> String {
        let mut lines = vec![format!("{} curves over {}, hashed by {}", self.model.name, self.field.name, self.map)];
        for representation in &self.representations {
            lines.push(format!("{}, with the {} codec:", representation.name, representation.codec));
            lines.extend(representation.report());
        }
        lines.join("\n")
    }
}

/// Whether the field suits the family, and what its formulas may then assume.
fn domain(field: &Field, model: &Model, [gls, experimental, fixed]: [bool; 3]) -> Result<Domain, String> {
    match (&field.kind, model.name == "binary") {
        (Kind::Binary(field), true) if !field.carries_curves() => {
            Err("binary curves need a field of odd degree in which \
            z has trace 0, or the extension of one of at most 63 bits by u^2 + u + 1; choose another modulus"
                .into())
        }
        (Kind::Binary(field), true) if gls && !field.is_extension() => Err("`gls` needs a quadratic extension".into()),
        (Kind::Binary(field), true) if !experimental && !ASSESSED_DEGREES.contains(&field.degree()) => Err(format!(
            "Weil descent has not been assessed for degree {}; add `experimental = true` to build the family anyway",
            field.degree()
        )),
        (Kind::Binary(field), true) => Ok(Domain::Binary { a_is_one: !field.is_extension() }),
        (Kind::Odd(_), false) if gls => Err("`gls` is for binary curves; remove it".into()),
        (Kind::Odd(field), false) if field.degree() > 2 => {
            Err("a family needs a prime field or a quadratic extension of one; choose another field".into())
        }
        (Kind::Odd(field), false) if !fixed && field.p.bits() > 128 / field.degree() as u64 => {
            Err("constants and maps draw 16 bytes, so an element must fit in that; choose a smaller field".into())
        }
        (Kind::Odd(field), false) if model.name == "twisted" && field.degree() == 1 && field.p.bit(1) => {
            Err("twisted curves need -1 to be a square; choose a prime that is 1 mod 4, or an extension".into())
        }
        (Kind::Odd(field), false) if model.name == "weierstrass" && field.p == 3u8.into() => {
            Err("these curves are singular in characteristic 3; choose another field".into())
        }
        (Kind::Odd(_), false) => Ok(Domain::Odd),
        _ => Err(format!("the {} model needs a field of another characteristic than {}", model.name, field.name)),
    }
}

fn choose(text: &Text, what: &str, choices: &[&'static str]) -> Result<&'static str, Error> {
    let unknown = || text.place.error(format!("{:?} is not a {what}; choose from {}", text.value, choices.join(", ")));
    choices.iter().copied().find(|&choice| choice == text.value).ok_or_else(unknown)
}
