//! From the text of a description to formulas.

use std::collections::HashMap;

use super::{
    Argument, Formula, Id, Node,
    graph::{Domain, Graph},
};
use crate::{
    Error,
    spec::{Expression, Text},
};

/// Argument 0 of every formula is the array of hoisted constants.
const CONSTANTS: usize = 0;
const SYNTAX: &str = "an expression has names, small integers, parentheses, +, -, * and ^2";

/// Compiles the formulas of one description, which share their hoisted constants.
pub(crate) struct Compiler {
    graph: Graph,
    parameters: Argument,
    /// The nodes that formulas read from their argument `k`.
    hoisted: Vec<Id>,
}

/// The arguments of one formula, and the names that its steps have defined so far.
#[derive(Clone)]
pub(crate) struct Scope {
    arguments: Vec<Argument>,
    names: HashMap<String, Id>,
}

impl Compiler {
    /// A compiler for curves that have these parameters.
    pub fn new(domain: Domain, parameters: &[&str]) -> Self {
        let parameters = Argument { name: "k".into(), elements: parameters.iter().map(|&name| name.into()).collect() };
        Self { graph: Graph::new(domain), parameters, hoisted: vec![] }
    }

    /// The names that a formula with these arguments starts from.
    pub fn scope(&mut self, arguments: &[Argument]) -> Scope {
        let arguments = [std::slice::from_ref(&self.parameters), arguments].concat();
        let mut names = HashMap::new();
        for (argument, Argument { elements, .. }) in arguments.iter().enumerate() {
            for (index, name) in elements.iter().enumerate() {
                names.insert(name.clone(), self.graph.push(Node::Input { argument, index }));
            }
        }
        if self.graph.domain != Domain::Odd {
            let one = self.graph.push(Node::Integer(1));
            names.insert("a".into(), self.graph.push(Node::TimesA(one)));
        }
        Scope { arguments, names }
    }

    /// Runs lines of the form `NAME = EXPRESSION`.
    pub fn steps(&mut self, scope: &mut Scope, steps: &Text) -> Result<(), Error> {
        for line in steps.lines() {
            let (name, expression) = line.step()?;
            let value = self.read(scope, expression);
            if scope.names.insert(name.clone(), value.map_err(|cause| line.place.error(cause))?).is_some() {
                return Err(line.place.error(format!("`{name}` already has a value; choose another name")));
            }
        }
        Ok(())
    }

    /// The values of a comma-separated list of expressions.
    pub fn list(&mut self, scope: &Scope, text: &Text) -> Result<Vec<Id>, Error> {
        let evaluate = |expression| self.read(scope, expression);
        text.value.split(',').map(evaluate).collect::<Result<_, _>>().map_err(|cause| text.place.error(cause))
    }

    /// The formula that returns these values.
    pub fn formula(&mut self, scope: &Scope, outputs: &[Id]) -> Formula {
        self.graph.names.fill(None);
        let mut names = Vec::from_iter(&scope.names);
        names.sort();
        names.into_iter().for_each(|(name, &id)| self.graph.names[id] = Some(name.clone()));

        let mut is_constant = Vec::new();
        for &node in &self.graph.nodes {
            is_constant.push(match node {
                Node::Input { argument, .. } => argument == CONSTANTS,
                _ => node.operands().all(|operand| is_constant[operand]),
            });
        }
        self.graph.extract(&scope.arguments, outputs, |id| {
            (is_constant[id] && !matches!(self.graph.nodes[id], Node::Integer(_))).then(|| {
                let index = self.hoisted.iter().position(|&known| known == id).unwrap_or_else(|| {
                    self.hoisted.push(id);
                    self.hoisted.len() - 1
                });
                Node::Input { argument: CONSTANTS, index }
            })
        })
    }

    /// The formula from the curve's parameters to the constants that the other formulas read.
    pub fn constants(mut self) -> Formula {
        self.graph.names.fill(None);
        self.graph.extract(&[self.parameters], &self.hoisted, |_| None)
    }

    fn read(&mut self, scope: &Scope, text: &str) -> Result<Id, String> {
        self.evaluate(scope, &Expression::parse(text).map_err(|cause| format!("{cause}; {SYNTAX}"))?)
    }

    fn evaluate(&mut self, scope: &Scope, expression: &Expression) -> Result<Id, String> {
        match expression {
            Expression::Number(n) => {
                let n = u16::try_from(n).map_err(|_| "an integer in a formula is at most 65535")?;
                Ok(self.graph.push(Node::Integer(n.into())))
            }
            Expression::Name(name) => scope.names.get(name).copied().ok_or_else(|| {
                let mut known = Vec::from_iter(scope.names.keys().map(String::as_str));
                known.sort();
                format!("`{name}` has no value here; the names are {}", known.join(", "))
            }),
            Expression::Negation(x) => self.evaluate(scope, x).map(|x| self.graph.push(Node::Neg(x))),
            Expression::Power(x, exponent) if **exponent == Expression::Number(2.into()) => {
                self.evaluate(scope, x).map(|x| self.multiply(x, x))
            }
            Expression::Power(..) => Err(SYNTAX.into()),
            Expression::Series(first, rest) => {
                let mut x = self.evaluate(scope, first)?;
                for (operator, operand) in rest {
                    let y = self.evaluate(scope, operand)?;
                    x = match operator {
                        '+' => self.graph.push(Node::Add(x, y)),
                        '-' => self.graph.push(Node::Sub(x, y)),
                        '*' => self.multiply(x, y),
                        _ => return Err(SYNTAX.into()),
                    };
                }
                Ok(x)
            }
        }
    }

    /// A product, in which a power of a becomes that many of the cheap products by a.
    fn multiply(&mut self, x: Id, y: Id) -> Id {
        for (factor, other) in [(x, y), (y, x)] {
            if let Some(power) = self.power_of_a(factor) {
                return (0..power).fold(other, |product, _| self.graph.push(Node::TimesA(product)));
            }
        }
        self.graph.push(Node::Mul(x, y))
    }

    fn power_of_a(&self, id: Id) -> Option<u32> {
        match self.graph.nodes[id] {
            Node::Integer(1) => Some(0),
            Node::TimesA(x) => self.power_of_a(x).map(|power| power + 1).filter(|&power| power <= 4),
            _ => None,
        }
    }
}
