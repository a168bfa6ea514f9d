//! Formulas: straight-line programs over an unnamed field.
//!
//! A description's expressions are evaluated into a graph in which equal subexpressions are one node. Whatever
//! depends on the curve's constants alone is hoisted out, to be computed once for each curve.

mod compile;
mod cost;
mod graph;

pub(crate) use compile::{Compiler, Scope};
pub(crate) use cost::Cost;
pub(crate) use graph::Domain;

use proc_macro2::Ident;
use quote::format_ident;

/// The index of a node in its [`Formula`].
pub type Id = usize;

/// One field operation. Operands come before their users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// Element `index` of the formula's argument number `argument`.
    Input {
        /// Which argument.
        argument: usize,
        /// Which of its elements.
        index: usize,
    },
    /// A small integer.
    Integer(i64),
    /// A sum.
    Add(Id, Id),
    /// A difference.
    Sub(Id, Id),
    /// A negation.
    Neg(Id),
    /// A product of two different nodes.
    Mul(Id, Id),
    /// A square.
    Square(Id),
    /// A product by a small integer, at least 2.
    Scale(Id, u64),
    /// A product by the binary field's element `a` of trace one.
    TimesA(Id),
}

impl Node {
    /// The nodes that this one reads.
    pub fn operands(self) -> impl Iterator<Item = Id> {
        let operands = match self {
            Self::Input { .. } | Self::Integer(_) => [None, None],
            Self::Neg(x) | Self::Square(x) | Self::Scale(x, _) | Self::TimesA(x) => [Some(x), None],
            Self::Add(x, y) | Self::Sub(x, y) | Self::Mul(x, y) => [Some(x), Some(y)],
        };
        operands.into_iter().flatten()
    }

    /// The same operation on other nodes.
    fn renumbered(self, new: impl Fn(Id) -> Id) -> Self {
        match self {
            Self::Input { .. } | Self::Integer(_) => self,
            Self::Add(x, y) => Self::Add(new(x), new(y)),
            Self::Sub(x, y) => Self::Sub(new(x), new(y)),
            Self::Mul(x, y) => Self::Mul(new(x), new(y)),
            Self::Neg(x) => Self::Neg(new(x)),
            Self::Square(x) => Self::Square(new(x)),
            Self::Scale(x, n) => Self::Scale(new(x), n),
            Self::TimesA(x) => Self::TimesA(new(x)),
        }
    }
}

/// An array of field elements that a formula takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// The array's name in emitted code.
    pub name: String,
    /// The names of its elements.
    pub elements: Vec<String>,
}

/// A function from arrays of field elements to an array of field elements, with no subexpression repeated or unused.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Formula {
    /// What it takes.
    pub arguments: Vec<Argument>,
    /// What it computes, in order.
    pub nodes: Vec<Node>,
    /// The name that the description gave each node, if any.
    pub names: Vec<Option<String>>,
    /// What it returns.
    pub outputs: Vec<Id>,
}

impl Formula {
    /// What emitted code calls a node.
    pub(crate) fn variable(&self, id: Id) -> Ident {
        self.names[id].as_ref().map_or(format_ident!("t{id}"), |name| format_ident!("{name}_"))
    }
}
