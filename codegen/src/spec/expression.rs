//! The one syntax of moduli, formulas and the steps of a pairing. Each gives it a meaning, and refuses the rest.
//!
//! ```text
//! sum     = ["-"] product {("+" | "-") product}
//! product = power {("*" | "/") power}
//! power   = atom ["^" atom]
//! atom    = number | name | "(" sum ")"
//! ```

use num_bigint::BigInt;

use super::Text;
use crate::Error;

const MAX_DEPTH: usize = 16;
const MAX_DIGITS: usize = 2048;

/// A parsed expression. It is only as deep as its parentheses, however long it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expression {
    Number(BigInt),
    Name(String),
    /// A leading minus sign, which belongs to the first factor after it.
    Negation(Box<Self>),
    /// A base and its exponent.
    Power(Box<Self>, Box<Self>),
    /// An operand, and the operators among `+ - * /` that are applied to it in turn, each with its right operand.
    Series(Box<Self>, Vec<(char, Self)>),
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text.trim(), depth: 0 };
        let expression = parser.sum()?;
        if parser.rest.is_empty() { Ok(expression) } else { Err(parser.expected("`+`, `-`, `*` or `^`")) }
    }

    fn series(first: Self, rest: Vec<(char, Self)>) -> Self {
        if rest.is_empty() { first } else { Self::Series(first.into(), rest) }
    }
}

/// Whether this is one name, which a variable in emitted code can have too.
pub(crate) fn is_name(text: &str) -> bool {
    text.is_ascii() && Expression::parse(text) == Ok(Expression::Name(text.into()))
}

impl Text {
    /// The two sides of a line `NAME = EXPRESSION`.
    pub fn step(&self) -> Result<(String, &str), Error> {
        match self.value.split_once('=') {
            Some((name, expression)) if is_name(name.trim()) => Ok((name.trim().into(), expression)),
            _ => Err(self.place.error("a step reads NAME = EXPRESSION, one to a line, with a name in ASCII")),
        }
    }
}

struct Parser<'a> {
    /// What is left to read, with no leading space.
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<Expression, String> {
        let is_negative = self.symbol("-").is_some();
        let (first, mut terms) = (self.product(is_negative)?, Vec::new());
        while let Some(operator) = self.symbol("+-") {
            terms.push((operator, self.product(false)?));
        }
        Ok(Expression::series(first, terms))
    }

    fn product(&mut self, is_negative: bool) -> Result<Expression, String> {
        let (first, mut factors) = (self.power()?, Vec::new());
        while let Some(operator) = self.symbol("*/") {
            factors.push((operator, self.power()?));
        }
        Ok(Expression::series(if is_negative { Expression::Negation(first.into()) } else { first }, factors))
    }

    fn power(&mut self) -> Result<Expression, String> {
        let base = self.atom()?;
        Ok(if self.symbol("^").is_some() { Expression::Power(base.into(), self.atom()?.into()) } else { base })
    }

    fn atom(&mut self) -> Result<Expression, String> {
        if self.symbol("(").is_some() {
            self.depth += 1;
            if self.depth > MAX_DEPTH {
                return Err(format!("parentheses nest at most {MAX_DEPTH} deep"));
            }
            let sum = self.sum()?;
            self.depth -= 1;
            return self.symbol(")").map(|_| sum).ok_or_else(|| self.expected("`)`"));
        }
        if self.rest.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return Ok(Expression::Name(self.word(&char::is_alphanumeric).into()));
        }
        let missing = self.expected("a number or a name");
        let hex = self.rest.strip_prefix("0x").or_else(|| self.rest.strip_prefix("0X"));
        let radix;
        (radix, self.rest) = hex.map_or((10, self.rest), |digits| (16, digits));
        let digits = self.word(&|c| c.is_digit(radix));
        if digits.len() > MAX_DIGITS {
            return Err(format!("a number is too large: it has more than {MAX_DIGITS} digits"));
        }
        BigInt::parse_bytes(digits.as_bytes(), radix).map(Expression::Number).ok_or(missing)
    }

    /// Takes all the characters of a kind that come next, and underscores among them.
    fn word(&mut self, is_part: &dyn Fn(char) -> bool) -> &'a str {
        let (word, rest) = self.rest.split_at(self.rest.find(|c| !is_part(c) && c != '_').unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        word
    }

    /// Takes the next character, if it is one of these.
    fn symbol(&mut self, symbols: &str) -> Option<char> {
        let symbol = self.rest.chars().next().filter(|&c| symbols.contains(c))?;
        self.rest = self.rest[1..].trim_start();
        Some(symbol)
    }

    fn expected(&self, what: &str) -> String {
        match self.rest {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} at {:?}", String::from_iter(rest.chars().take(12))),
        }
    }
}
