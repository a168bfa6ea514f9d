//! Quadratic extensions too wide for a lane, such as GF(2^254): pairs of base elements, multiplied by formulas.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Binary, Plan, print_formula};
use crate::{
    Error, Place, Target,
    formula::{Argument, Compiler, Domain, Formula, Node},
    spec::Text,
    tokens::{doc, hex, number},
};

/// The operations on x₀ + x₁u and y₀ + y₁u, where u² = u + c.
const FORMULAS: [(&str, &str); 3] = [
    ("mul", "x0*y0 + x1*(c*y1), (x0 + x1)*(y0 + y1) + x0*y0"),
    ("square", "x0^2 + c*x1^2, x1^2"),
    ("norm", "x0*(x0 + x1) + c*x1^2"),
];

/// The plan of the base, and the formulas over it.
pub(crate) struct Pair {
    field: Binary,
    c: u128,
    pub base: Plan,
    formulas: Vec<Formula>,
}

impl Pair {
    /// The pair that a field is, unless it fits a lane.
    pub fn new(field: &Binary, place: &Place) -> Result<Option<Self>, Error> {
        let Some(c) = field.extension.filter(|_| field.width() == 128) else { return Ok(None) };
        let argument =
            |name: &str| Argument { name: name.into(), elements: vec![format!("{name}0"), format!("{name}1")] };
        let mut compiler = Compiler::new(Domain::Binary { a_is_one: false }, &["c"]);
        let scope = compiler.scope(&[argument("x"), argument("y")]);
        let mut formulas = Vec::new();
        for (_, text) in FORMULAS {
            let value = if c == 1 { text.replace('c', "1") } else { text.into() };
            let outputs = compiler.list(&scope, &Text { value, place: place.clone() })?;
            formulas.push(compiler.formula(&scope, &outputs));
        }
        Ok(Some(Self { field: field.clone(), c, base: Plan::new(&field.base()), formulas }))
    }

    pub fn print(&self, spec_name: &str, target: &Target) -> TokenStream {
        let Target { krate, visibility, name } = target;
        let base_name = format_ident!("{name}Base");
        let base =
            self.base.print(spec_name, &Target { visibility: quote!(pub), name: base_name.clone(), ..target.clone() });
        let (c, lanes) = (hex(self.c), quote!(#krate::binary::Lanes<Self::Base, V>));
        let functions = FORMULAS.iter().zip(&self.formulas).map(|((function, _), formula)| {
            let (docs, body) = (doc(&formula.cost().to_string()), print_formula(formula, krate));
            let y = (*function == "mul").then(|| quote!(y: [#lanes; 2]));
            let (function, length) = (format_ident!("{function}"), number(formula.outputs.len()));
            quote! {
                #docs
                #[inline(always)]
                fn #function<V: #krate::backend::Vector>(k: [#lanes; 1], x: [#lanes; 2], #y) -> [#lanes; #length] {
                    #body
                }
            }
        });
        let items = quote! {
            const ZERO: Self = Self([0, 0]);
            const ONE: Self = Self([1, 0]);
            type Packed<V: #krate::backend::Vector> = #krate::binary::pair::Pairs<Self, V>;
        };
        let interface = self.field.print_interface(spec_name, target, quote!(#krate::binary::pair), items);
        quote! {
            #[derive(Clone, Copy)]
            #visibility struct #name([u128; 2]);

            #[allow(unused_imports, unused_variables, missing_docs)]
            const _: () = {
                #base

                impl #krate::binary::pair::Formulas for #name {
                    type Base = #base_name;
                    const C_BITS: u128 = #c;

                    #[inline(always)]
                    fn from_lanes(lanes: [u128; 2]) -> Self { Self(lanes) }
                    #[inline(always)]
                    fn lanes(self) -> [u128; 2] { self.0 }

                    #(#functions)*
                }
            };

            #interface
        }
    }

    /// Proves the base, and then the formulas. These are polynomials of degree at most 2 in each coefficient, so
    /// three values of each determine them.
    pub fn check(&self) -> Result<String, String> {
        self.base.prove()?;
        let base = &self.base.field;
        let product = |x: [u128; 2], y: [u128; 2]| {
            let top = base.mul(x[1], y[1]);
            vec![base.mul(x[0], y[0]) ^ base.mul(self.c, top), base.mul(x[0], y[1]) ^ base.mul(x[1], y[0]) ^ top]
        };
        for point in 0..81u128 {
            let [x, y] = [[1, 3], [9, 27]].map(|places| places.map(|place| point / place % 3));
            let expected = [product(x, y), product(x, x), product(x, [x[0] ^ x[1], x[1]])[..1].to_vec()];
            for ((formula, expected), (name, _)) in self.formulas.iter().zip(expected).zip(FORMULAS) {
                if self.evaluate(formula, [[self.c; 2], x, y]) != Some(expected) {
                    return Err(format!("the extension's {name} is wrong at {x:?}, {y:?}"));
                }
            }
        }
        let costs =
            FORMULAS.iter().zip(&self.formulas).map(|((name, _), formula)| format!("{name} {}", formula.cost()));
        Ok(format!(
            "{}\nProved over its base: {}.\nThe base is {}",
            self.field,
            Vec::from_iter(costs).join(", "),
            self.base.report()
        ))
    }

    /// The outputs, unless a degree in the variables passes 2.
    fn evaluate(&self, formula: &Formula, arguments: [[u128; 2]; 3]) -> Option<Vec<u128>> {
        let mut values: Vec<(u128, u32)> = Vec::new();
        for &node in &formula.nodes {
            let product =
                |x: usize, y: usize| (self.base.field.mul(values[x].0, values[y].0), values[x].1 + values[y].1);
            let value = match node {
                Node::Input { argument, index } => (arguments[argument][index], u32::from(argument > 0)),
                Node::Add(x, y) => (values[x].0 ^ values[y].0, values[x].1.max(values[y].1)),
                Node::Mul(x, y) => product(x, y),
                Node::Square(x) => product(x, x),
                _ => return None,
            };
            values.push(Some(value).filter(|value| value.1 <= 2)?);
        }
        Some(formula.outputs.iter().map(|&output| values[output].0).collect())
    }
}
