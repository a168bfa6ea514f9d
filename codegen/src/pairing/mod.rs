//! Pairings with a sextic twist, for `ecmh-pairing`.
//!
//! The target field is `Fq[w]/(w⁶ − ξ)`, built as a quadratic over a cubic over the field Fq of the twist. A spec names
//! that field and the hard part of its final exponentiation, and may add a Miller loop.

mod miller;
mod print;
mod program;

use std::path::{Path, PathBuf};

use num_bigint::BigInt;
use num_integer::Integer;

use self::program::{Program, Step};
use crate::{
    Error, Place,
    formula::{Argument, Compiler, Domain, Formula, Node},
    odd::{Operand, Tower},
    spec::{
        Document, Field, Kind, Table, Text, is_prime,
        ring::{Element, is_zero},
    },
};

/// A final exponentiation whose exponent is known to be right, and perhaps a Miller loop.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
    place: Place,
    /// The names of the fields' specs, from the prime field up.
    names: Vec<String>,
    target: Tower,
    twist: Tower,
    hard_part: Program,
    /// The step of the hard part that is its result.
    result: usize,
    /// The power of the plain final exponentiation that this one is, as the spec writes it.
    multiple: String,
    cyclotomic_square: Routine,
    miller: Option<Miller>,
}

#[derive(Clone, Debug)]
struct Miller {
    steps: Vec<miller::Step>,
    double: Routine,
    add: Routine,
    times_line: Routine,
}

/// A formula, and what is known of its inputs.
#[derive(Clone, Debug)]
struct Routine {
    formula: Formula,
    operands: Vec<Operand>,
}

impl Pairing {
    /// Reads a spec and the files that it names, which lie in folders beside its own.
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::from_document(&Document::read(path, None)?)
    }

    pub(crate) fn from_document(document: &Document) -> Result<Self, Error> {
        let root = document.root(&["field", "parameters", "order", "hard_part", "miller"])?;
        let path = &root.place.path;
        let mut files = vec![path.to_owned()];
        let mut read = |folder: &str, name: &Text| {
            let file = path.with_file_name(format!("../{folder}/{}.toml", name.value));
            files.push(file.clone());
            Document::read(&file, Some(&name.place))
        };
        let [field_name, order, hard_name] = ["field", "order", "hard_part"].map(|key| root.required_text(key));
        let (field_name, order, hard_name) = (field_name?, order?, hard_name?);
        let field = Field::from_document(&read("fields", &field_name)?)?;
        let hard = read("hard-parts", &hard_name)?;
        let formulas = read("formulas", &Text { value: "sextic".into(), place: field_name.place.clone() })?;
        let (hard, formulas) =
            (hard.root(&["multiple", "steps", "result"])?, formulas.root(&["cyclotomic_square", "double", "add"])?);
        files.extend_from_slice(&field.files[1..]);
        let stem = |file: &PathBuf| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let names = field.files.iter().rev().map(stem).collect();

        let (p, target, twist, xi) = sextic(&field).ok_or_else(|| field_name.place.error(SHAPE))?;
        let q = p.pow(twist.degree() as u32);
        let cyclotomic = &q * &q - &q + 1u8;
        let mut program = Program::new(&p, &cyclotomic);
        program.run(&root.required_text("parameters")?)?;
        let r = program.integer(&order)?;
        if !r.to_biguint().is_some_and(|r| is_prime(&r)) || !cyclotomic.is_multiple_of(&r) {
            return Err(order.place.error("the order must be a prime that divides that of the cyclotomic subgroup"));
        }

        let (multiple, result) = (hard.required_text("multiple")?, hard.required_text("result")?);
        let mut hard_part = program.clone();
        hard_part.run(&hard.required_text("steps")?)?;
        let (factor, step) = (hard_part.integer(&multiple)?, hard_part.element(&result)?);
        if factor.is_multiple_of(&r) {
            return Err(multiple.place.error("a multiple of r would send every pairing to 1; choose another"));
        }
        if hard_part.exponents[step] != (factor * &cyclotomic / &r).mod_floor(&cyclotomic) {
            let (multiple, name) = (&multiple.value, document.name());
            let cause =
                format!("for {name} this is not the power by ({multiple})·Φ(p)/r; check the steps and parameters");
            return Err(result.place.error(cause));
        }

        let coefficients = [("c", "c0 c1 c2 c3 c4 c5")];
        let cyclotomic_square = routine(&formulas, "cyclotomic_square", &twist, ("xi", &xi), &coefficients)?;
        let miller = root.table("miller", &["b", "loop"])?;
        let miller = miller.map(|table| Miller::new(&table, &formulas, &mut program, &target, &twist, &xi, [&p, &r]));
        let (miller, multiple, place) = (miller.transpose()?, multiple.value, field_name.place);
        Ok(Self { files, place, names, target, twist, hard_part, result: step, multiple, cyclotomic_square, miller })
    }

    /// Runs every program against `num-bigint`, and reports the operation counts.
    pub fn check(&self, trials: usize) -> Result<String, Error> {
        let mut lines = vec![self.target.check(trials).map_err(|cause| self.fault(cause))?];
        let mut routines = vec![("cyclotomic square", &self.twist, &self.cyclotomic_square)];
        if let Some(Miller { steps, double, add, times_line }) = &self.miller {
            let doublings = steps.iter().filter(|&&step| step == miller::Step::Double).count();
            lines.push(format!("Miller loop: {doublings} doublings, {} additions.", steps.len() - doublings - 1));
            routines.extend([("double", &self.twist, double), ("add", &self.twist, add)]);
            routines.push(("times line", &self.target, times_line));
        }
        for (name, field, Routine { formula, operands }) in routines {
            let summary =
                field.check_on(formula, operands, trials).map_err(|cause| self.fault(format!("{name}: {cause}")))?;
            lines.push(format!("{name:19}{summary}"));
        }
        let (mut squarings, mut products) = (0, 0);
        for step in &self.hard_part.steps {
            match *step {
                Step::Mul(..) => products += 1,
                Step::Power(_, index) => {
                    squarings += self.hard_part.chains[index].squarings();
                    products += self.hard_part.chains[index].multiplications();
                }
                Step::Input | Step::Invert(_) | Step::Frobenius(_) => {}
            }
        }
        lines.push(format!(
            "Proved: the hard part, in {squarings}S + {products}M, is the power by ({})·Φ(p)/r.",
            self.multiple
        ));
        Ok(lines.join("\n"))
    }

    fn fault(&self, cause: String) -> Error {
        self.place.error(format!("the generator made faulty code for this pairing; please report that {cause}"))
    }
}

impl Miller {
    fn new(
        table: &Table,
        formulas: &Table,
        program: &mut Program,
        target: &Tower,
        twist: &Tower,
        xi: &Element,
        [p, r]: [&BigInt; 2],
    ) -> Result<Self, Error> {
        let [c0, c1] = &table.texts("loop")?[..] else { return Err(table.place.error("`loop` lists two integers")) };
        let steps = miller::steps(&[program.integer(c0)?, program.integer(c1)?], p, r, target.degree() as u32);
        let steps = steps.map_err(|cause| c0.place.error(cause))?;
        let b = twist.ring.scale(xi, &program.integer(&table.required_text("b")?)?);
        let double = routine(formulas, "double", twist, ("b", &b), &[("t", "X Y Z"), ("p", "xP yP")])?;
        let add = routine(formulas, "add", twist, ("b", &b), &[("t", "X Y Z"), ("q", "x y"), ("p", "xP yP")])?;

        let line = [0, 2, 3].into_iter().flat_map(|exponent| positions(twist, exponent)).collect();
        let mut nodes = Vec::from_iter((0..2).map(|index| Node::Input { argument: 0, index }));
        nodes.push(Node::Mul(0, 1));
        let arguments = vec![argument("x", "f line")];
        let formula = Formula { arguments, nodes, names: vec![None; 3], outputs: vec![2] };
        Ok(Self {
            steps,
            double,
            add,
            times_line: Routine { formula, operands: vec![target.any(), Operand::Support(line)] },
        })
    }
}

const SHAPE: &str = "a pairing's field is built by w^2 - v over v^3 - xi, where xi lies in a prime field or its quadratic \
    extension, and p is 1 modulo 6; choose such a tower";

/// The characteristic, the target field, the field of the twist, and ξ.
fn sextic(field: &Field) -> Option<(BigInt, Tower, Tower, Element)> {
    let Kind::Odd(odd) = &field.kind else { return None };
    let target = Tower::new(odd);
    let twist = target.base()?.base()?;
    let [.., cubic, quadratic] = &target.ring.rules[..] else { return None };
    let (xi, rest) = cubic.split_at(twist.degree());
    let is_sextic = [cubic.len(), quadratic.len()] == [3 * xi.len(), 6 * xi.len()];
    let is_sextic =
        is_sextic && &odd.p % 6u8 == 1u8.into() && is_zero(rest) && *quadratic == target.ring.basis(xi.len());
    is_sextic.then(|| (odd.p.clone().into(), target.clone(), twist, xi.to_vec()))
}

/// Where the coefficient of a power of w lies among those over the prime field.
fn positions(twist: &Tower, exponent: usize) -> std::ops::Range<usize> {
    let start = (exponent % 2 * 3 + exponent / 2) * twist.degree();
    start..start + twist.degree()
}

fn argument(name: &str, elements: &str) -> Argument {
    Argument { name: name.into(), elements: elements.split(' ').map(Into::into).collect() }
}

/// Compiles a description over the field of the twist, with one constant. The argument `p` lies in the prime field.
fn routine(
    formulas: &Table,
    key: &str,
    twist: &Tower,
    (name, value): (&str, &Element),
    arguments: &[(&str, &str)],
) -> Result<Routine, Error> {
    let table = formulas.table(key, &["steps", "result"])?.ok_or_else(|| formulas.missing(key))?;
    let arguments = Vec::from_iter(arguments.iter().map(|(name, elements)| argument(name, elements)));
    let mut compiler = Compiler::new(Domain::Odd, &[name]);
    let (mut scope, result) = (compiler.scope(&arguments), table.required_text("result")?);
    compiler.steps(&mut scope, &table.required_text("steps")?)?;
    let outputs = compiler.list(&scope, &result)?;
    if outputs.len() != 6 {
        return Err(result.place.error("the result lists six values"));
    }
    let mut formula = compiler.formula(&scope, &outputs);
    let constants = twist.evaluate(&compiler.constants(), std::slice::from_ref(value));
    formula.arguments[0].elements = vec![String::new(); constants.len()];
    let mut operands = Vec::from_iter(constants.into_iter().map(Operand::Constant));
    for Argument { name, elements } in arguments {
        operands.extend(vec![if name == "p" { Operand::Support(vec![0]) } else { twist.any() }; elements.len()]);
    }
    Ok(Routine { formula, operands })
}
