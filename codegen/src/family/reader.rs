//! From the tables of a description to the formulas of its operations.

use super::{Body, Exception, Model, Shape};
use crate::{
    Error,
    formula::{Argument, Compiler, Cost, Domain, Scope},
    spec::{Table, Text, is_name},
};

/// The names in a list of coordinates. None may hide another name that a formula can read.
pub fn coordinates(Text { value, place }: &Text, model: &Model, domain: Domain) -> Result<Vec<String>, Error> {
    let mut taken = [model.parameters, &["inverse"]].concat();
    taken.extend((domain != Domain::Odd).then_some("a"));
    let start = taken.len();
    for name in value.split(',').map(str::trim) {
        if !is_name(name) {
            return Err(place.error(format!("{name:?} is not a name in ASCII; coordinates read like \"X, Y, Z\"")));
        }
        if taken.contains(&name) {
            return Err(place.error(format!("`{name}` already has a value; choose another name")));
        }
        taken.push(name);
    }
    Ok(taken[start..].iter().map(|&name| name.to_owned()).collect())
}

pub struct Reader {
    pub compiler: Compiler,
    /// The coordinates of each shape but `Zeros`.
    pub coordinates: [Vec<String>; 4],
}

impl Reader {
    pub fn body(&mut self, table: &Table, name: &str, operands: &[Shape], shape: Shape) -> Result<Body, Error> {
        // As in the Explicit-Formulas Database, the coordinates of two operands are numbered.
        let argument = |(i, &shape): (usize, &Shape)| {
            let suffix = if operands.len() == 2 { ["1", "2"][i] } else { "" };
            let elements = self.coordinates[shape as usize].iter().map(|name| format!("{name}{suffix}")).collect();
            Argument { name: ["p", "q"][i].into(), elements }
        };
        let mut arguments: Vec<_> = operands.iter().enumerate().map(argument).collect();

        let mut denominator = None;
        if let Some(text) = table.text("invert")? {
            let scope = self.compiler.scope(&arguments);
            let value = self.list(&scope, &text, Some(1))?;
            denominator = Some(Box::new(self.compiler.formula(&scope, &value)));
            arguments.push(Argument { name: "inverse".into(), elements: vec!["inverse".into()] });
        }

        let mut scope = self.compiler.scope(&arguments);
        let mut outputs = self.result(table, &mut scope, shape)?;
        let cost = self.compiler.formula(&scope, &outputs).cost();
        let declared =
            if ["add", "sum"].contains(&name) { Some(table.required_text("cost")?) } else { table.text("cost")? };
        if let Some(Text { value, place }) = declared
            && value.parse::<Cost>().map_err(|cause| place.error(cause))? != cost
        {
            return Err(place.error(format!("[{name}] is declared to cost {value}, but costs {cost}")));
        }

        let mut exceptions = Vec::new();
        for exception in table.tables("exceptions", &["zero", "steps", "result"])? {
            let tests = self.list(&scope, &exception.required_text("zero")?, None)?;
            let result = if ["add", "sum"].contains(&name) && exception.required_text("result")?.value == "double" {
                None
            } else {
                let mut scope = scope.clone();
                let outputs = self.result(&exception, &mut scope, shape)?;
                Some(self.compiler.formula(&scope, &outputs))
            };
            exceptions.push(Exception { tests: tests.len(), result });
            outputs.extend(tests);
        }
        Ok(Body::Formulas { denominator, general: self.compiler.formula(&scope, &outputs), cost, exceptions })
    }

    fn result(&mut self, table: &Table, scope: &mut Scope, shape: Shape) -> Result<Vec<usize>, Error> {
        if let Some(steps) = table.text("steps")? {
            self.compiler.steps(scope, &steps)?;
        }
        self.list(scope, &table.required_text("result")?, self.coordinates.get(shape as usize).map(Vec::len))
    }

    fn list(&mut self, scope: &Scope, text: &Text, length: Option<usize>) -> Result<Vec<usize>, Error> {
        let values = self.compiler.list(scope, text)?;
        match length.filter(|&length| length != values.len()) {
            Some(length) => Err(text.place.error(format!("{length} values are needed here, not {}", values.len()))),
            None => Ok(values),
        }
    }
}
