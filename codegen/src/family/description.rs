//! Descriptions: the coordinates and formulas of one representation of a curve model's points.

use std::path::PathBuf;

use super::{
    Model, choose,
    reader::{Reader, coordinates},
};
use crate::{
    Error,
    formula::{Compiler, Cost, Domain, Formula},
    spec::{Document, Field},
};

/// What an operation takes or returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// An accumulator.
    Point,
    /// A prepared operand.
    Addend,
    /// The model's affine point.
    Affine,
    /// A point, and then an addend at the same Z.
    CoZ,
    /// Any number of values, which answer yes by all being zero.
    Zeros,
}

use Shape::{Addend, Affine, Point, Zeros};

/// An operation's name, operands and result.
pub(crate) type Signature = (&'static str, &'static [Shape], Shape);

/// The operations of every description.
const OPERATIONS: [Signature; 10] = [
    ("identity", &[], Point),
    ("is_identity", &[Point], Zeros),
    ("negate", &[Point], Point),
    ("negate_addend", &[Addend], Addend),
    ("add", &[Point, Addend], Point),
    ("sum", &[Point, Point], Point),
    ("double", &[Point], Point),
    ("equals", &[Point, Addend], Zeros),
    ("prepare", &[Affine], Addend),
    ("normalise", &[Point], Affine),
];

/// A description, compiled for one kind of field.
#[derive(Clone, Debug)]
pub struct Representation {
    /// The stem of its file.
    pub name: String,
    /// How its points are encoded.
    pub codec: &'static str,
    /// The number of coordinates of each shape but `Zeros`.
    pub lengths: [usize; 4],
    /// From the model's parameters to the constants that the operations read.
    pub constants: Formula,
    /// Its operations.
    pub operations: Vec<Operation>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
}

/// One operation of a representation.
#[derive(Clone, Debug)]
pub struct Operation {
    /// Its name.
    pub name: &'static str,
    /// What it takes, after the constants.
    pub operands: &'static [Shape],
    /// What it returns.
    pub result: Shape,
    /// How it is computed.
    pub body: Body,
}

impl Operation {
    /// Whether this is a `sum` that relies on `double`, which then cannot rely on it.
    fn is_doubling_sum(&self) -> bool {
        let Body::Formulas { exceptions, .. } = &self.body else { return false };
        self.name == "sum" && exceptions.iter().any(|exception| exception.result.is_none())
    }
}

/// How an operation is computed.
#[derive(Clone, Debug)]
pub enum Body {
    /// By another operation, whose operands are this one's, the last repeated if need be.
    Same(&'static str),
    /// By formulas.
    Formulas {
        /// The value whose inverse the formulas take as a last argument.
        denominator: Option<Box<Formula>>,
        /// Returns the result, and after it the values that each exception tests.
        general: Formula,
        /// The cost of the result alone.
        cost: Cost,
        /// The cases in which that result is wrong. The first that applies wins.
        exceptions: Vec<Exception>,
    },
}

/// A case that an incomplete formula gets wrong.
#[derive(Clone, Debug)]
pub struct Exception {
    /// It applies when this many further outputs of the general formula are all zero.
    pub tests: usize,
    /// The result then; `None` for twice the first operand.
    pub result: Option<Formula>,
}

impl Representation {
    /// Compiles a description, which must have the `extra` operations beside the usual ones.
    pub(crate) fn new(document: &Document, model: &Model, domain: Domain, extra: &[Signature]) -> Result<Self, Error> {
        let signatures = [&OPERATIONS, extra].concat();
        let mut keys = vec!["model", "like", "codec", "point", "addend"];
        keys.extend(signatures.iter().map(|signature| signature.0));
        let mut root = document.root(&keys)?;
        let mut files = vec![root.place.path.clone()];

        let original;
        if let Some(like) = root.text("like")? {
            files.push(files[0].with_file_name(format!("{}.toml", like.value)));
            original = Document::read(&files[1], Some(&like.place))?;
            let inherited = original.root(&keys)?;
            if let Some(further) = inherited.text("like")? {
                let cause =
                    format!("`{}` is itself like `{}`; name that one, and copy the rest", like.value, further.value);
                return Err(like.place.error(cause));
            }
            root.inherit(inherited);
        }
        choose(&root.required_text("model")?, "model for this family", &[model.name])?;
        let codec = root.text("codec")?.map_or(Ok(model.codecs[0]), |codec| choose(&codec, "codec", model.codecs))?;

        let point = coordinates(&root.required_text("point")?, model, domain)?;
        let addend = root.text("addend")?.map(|text| coordinates(&text, model, domain)).transpose()?;
        let adds_points = addend.is_none();
        let (addend, affine) = (addend.unwrap_or(point.clone()), model.affine.iter().map(|&x| x.into()).collect());
        let coordinates = [point.clone(), addend.clone(), affine, [point, addend].concat()];

        let mut reader = Reader { compiler: Compiler::new(domain, model.parameters), coordinates };
        let mut operations = Vec::<Operation>::new();
        for (name, operands, result) in signatures {
            let inverts = operands == [Affine] || result == Affine;
            let keys = ["cost", "steps", "result", "exceptions", "invert"];
            let body = match (root.table(name, &keys[..4 + usize::from(inverts)])?, name) {
                (Some(table), _) => reader.body(&table, name, operands, result)?,
                (None, "double") if !operations.iter().any(Operation::is_doubling_sum) => Body::Same("sum"),
                (None, "add") if adds_points => Body::Same("sum"),
                (None, "negate_addend") if adds_points => Body::Same("negate"),
                (None, _) => return Err(root.missing(&format!("[{name}]"))),
            };
            operations.push(Operation { name, operands, result, body });
        }
        let lengths = reader.coordinates.each_ref().map(Vec::len);
        Ok(Self { name: document.name(), codec, lengths, constants: reader.compiler.constants(), operations, files })
    }

    /// Runs what each formula becomes over a field against `num-bigint`.
    pub(crate) fn check(&self, field: &Field, trials: usize) -> Result<(), Error> {
        field.check_formula(&self.constants, trials)?;
        for operation in &self.operations {
            if let Body::Formulas { denominator, general, exceptions, .. } = &operation.body {
                let special = exceptions.iter().flat_map(|exception| &exception.result);
                special
                    .chain(denominator.as_deref())
                    .chain([general])
                    .try_for_each(|f| field.check_formula(f, trials))?;
            }
        }
        Ok(())
    }

    /// A line for each operation, with its cost.
    pub(crate) fn report(&self) -> impl Iterator<Item = String> {
        self.operations.iter().map(|&Operation { name, .. }| match self.exceptions(name).len() {
            0 => format!("  {name:<14} {}", self.cost(name)),
            n => format!("  {name:<14} {}; exceptional cases: {n}", self.cost(name)),
        })
    }

    /// The operations that every description has.
    pub(crate) fn usual_operations(&self) -> &[Operation] {
        &self.operations[..OPERATIONS.len()]
    }

    /// Whether an operation takes an inverse.
    pub(crate) fn inverts(&self, name: &str) -> bool {
        matches!(self.operation(name).body, Body::Formulas { denominator: Some(_), .. })
    }

    /// The cost of an operation, apart from its exceptions and any inversion.
    pub fn cost(&self, name: &str) -> Cost {
        self.formulas(name).1
    }

    /// The general formula of an operation.
    pub fn formula(&self, name: &str) -> &Formula {
        self.formulas(name).0
    }

    /// The exceptional cases of an operation.
    pub fn exceptions(&self, name: &str) -> &[Exception] {
        self.formulas(name).2
    }

    pub(super) fn operation(&self, name: &str) -> &Operation {
        self.operations.iter().find(|operation| operation.name == name).expect("a known operation")
    }

    fn formulas(&self, name: &str) -> (&Formula, Cost, &[Exception]) {
        match &self.operation(name).body {
            Body::Same(other) => self.formulas(other),
            Body::Formulas { general, cost, exceptions, .. } => (general, *cost, exceptions),
        }
    }
}
