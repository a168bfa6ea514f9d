//! `namespace`, `verify` and `inspect`: the commands that describe a curve or a file.

use ecmh::Namespace;
use ecmh_items::{Content, Json};
use serde_json::{Value, json};

use crate::{
    args,
    choice::{Choice, read_certificate},
    failure::{Result, Status},
    output::{Output, is_stdout, print},
    sketch_file::SketchFile,
    source::{self, require_one_stdin},
};

type Fields = Vec<(&'static str, Value)>;

pub fn namespace(flags: &args::Namespace) -> Result<()> {
    require_one_stdin(flags.namespace.files())?;
    let takes_stdout = flags.output.as_deref().is_some_and(is_stdout);
    if takes_stdout && flags.json {
        return Err(Status::Usage.because("--json and -o - both need standard output; write the certificate to a file"));
    }
    let output = flags.output.as_deref().map(|path| Output::new(path, flags.namespace.files())).transpose()?;
    let mut choice = Choice::new(&flags.namespace, None)?;
    choice.threads = flags.threads;
    let namespace = if output.is_some() { choice.certified()? } else { choice.namespace()? };
    if let Some(output) = output {
        output.write(&namespace.certificate()?, &[])?;
    }
    if takes_stdout { Ok(()) } else { show(&[curve(&namespace), round(&choice)].concat(), flags.json) }
}

pub fn verify(flags: &args::Verify) -> Result<()> {
    require_one_stdin(flags.namespace.files().chain([&flags.file]))?;
    let mut choice = Choice::new(&flags.namespace, None)?;
    choice.take_certificate(source::open(&flags.file)?)?;
    show(&[vec![("certificate", json!("valid"))], curve(&choice.namespace()?), round(&choice)].concat(), flags.json)
}

pub fn inspect(flags: &args::Inspect) -> Result<()> {
    let mut input = source::open(&flags.file)?;
    let fields = match input.content {
        Content::Sketch => sketch(&SketchFile::read(input, None)?),
        Content::Certificate => [vec![("kind", json!("certificate"))], curve(&read_certificate(&mut input)?)].concat(),
        Content::Items => {
            let cause = format!("{input} does not start as a sketch or a certificate does");
            return Err(Status::Usage.because(format!("{cause}; give a file that -o wrote")));
        }
    };
    show(&fields, flags.json)
}

fn sketch(file: &SketchFile) -> Fields {
    let (header, descriptor) = (&file.header, file.header.descriptor());
    let mut fields = vec![
        ("kind", json!("sketch")),
        ("family", json!(descriptor.family())),
        ("beacon", json!(descriptor.beacon().to_string())),
        ("domain", json!(descriptor.domain())),
        ("inline", json!(descriptor.settings().inline)),
        ("layout", json!(descriptor.settings().layout.to_string())),
        ("hashing", json!(descriptor.settings().hashing.to_string())),
        ("schedule", json!(if descriptor.is_keyed() { "keyed" } else { "public" })),
        ("format", json!(file.hint.format.map(|format| format.to_string()))),
        ("multiset", json!(file.hint.is_multiset)),
        ("items", json!(header.items())),
        ("cells", json!(header.cells())),
        ("bytes", json!(file.len)),
    ];
    for (label, names) in file.hint.choices() {
        fields.push((label, names.into_iter().map(String::from_utf8_lossy).collect()));
    }
    fields
}

fn curve(namespace: &Namespace) -> Fields {
    let mut fields = vec![
        ("family", json!(namespace.family().name())),
        ("beacon", json!(namespace.beacon().to_string())),
        ("domain", json!(namespace.domain())),
    ];
    if let Some(curve) = namespace.curve() {
        let constant = format!("{:x}", curve.constant);
        fields.extend([
            ("index", json!(curve.index)),
            ("constant", json!(format!("{constant:0>digits$}", digits = constant.len().next_multiple_of(2)))),
            ("order", json!(curve.order())),
            ("r", json!(curve.r.to_string())),
            ("cofactor", json!(curve.cofactor)),
        ]);
    }
    let (family, tenths) = (namespace.family(), |bits: f64| json!((bits * 10.0).round() / 10.0));
    fields.extend([("rho_bits", tenths(family.rho_bits())), ("work_bits", tenths(family.work_bits()))]);
    fields
}

fn round(choice: &Choice) -> Fields {
    choice.round.iter().flat_map(|round| [("round", json!(round.number)), ("time", json!(round.time))]).collect()
}

/// A domain can be anyone's text, so no value is printed with its control codes.
fn show(fields: &[(&str, Value)], as_json: bool) -> Result<()> {
    print(|out| {
        if as_json {
            let members = fields.iter().map(|(name, value)| (name.as_bytes().into(), Json::Raw(value.to_string())));
            return writeln!(out, "{}", Json::Object(members.collect()));
        }
        fields.iter().try_for_each(|(name, value)| match value {
            Value::Null => Ok(()),
            Value::String(text) if text.is_empty() => Ok(()),
            Value::String(text) => writeln!(out, "{name}: {}", text.escape_debug()),
            value => writeln!(out, "{name}: {}", Json::Raw(value.to_string())),
        })
    })
}
