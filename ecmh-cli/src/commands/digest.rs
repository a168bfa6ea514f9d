//! `digest`: the hash of a multiset, plus or less those of others.

use ecmh::{Digest, Namespace};

use crate::{
    args,
    choice::Choice,
    failure::{About, Result, Status},
    output::print,
    report,
    source::require_one_stdin,
};

pub fn digest(flags: &args::Digest) -> Result<()> {
    let source = flags.operand.given();
    if source.is_none() && flags.add.is_empty() {
        return Err(Status::Usage.because("there is nothing to hash; give FILE, --from COMMAND or --add DIGEST"));
    }
    require_one_stdin(flags.namespace.files().chain(source.as_ref().and_then(|source| source.path())))?;
    let choice = Choice::new(&flags.namespace, Some(&flags.items))?;
    let namespace = if choice.has_beacon() {
        choice.namespace()?
    } else if choice.family()?.is_fixed() {
        Namespace::fixed(choice.family()?, &choice.domain())?
    } else {
        return Err(Status::Usage.because(
            "digests can be compared only within one namespace; give --beacon, --drand or --namespace, or a fixed \
             family: --family ristretto255 or secp256k1",
        ));
    };
    let mut digest = Digest::new(&namespace);
    for text in &flags.add {
        digest.merge(&parse_digest(text, &namespace).about("--add")?)?;
    }
    for text in &flags.subtract {
        digest.subtract(&parse_digest(text, &namespace).about("--subtract")?)?;
    }
    let mut count = 0;
    if let Some(source) = &source {
        // A digest records nothing of how its file was read, so the file's name must not change that.
        let directory = Vec::from_iter(Some(source).filter(|source| source.path().is_some_and(|path| path.is_dir())));
        let reading = flags.items.reading(choice.hint(), &directory)?;
        let own;
        (own, count) = source.items(flags.items.decompress(), &reading)?.digest(&namespace)?;
        digest.merge(&own)?;
    }
    print(|out| writeln!(out, "{digest}"))?;
    if flags.items.stats {
        report::figures(&[("items", &count)]);
    }
    Ok(())
}

fn parse_digest(text: &str, namespace: &Namespace) -> Result<Digest> {
    let digest = const_hex::decode(text.trim()).ok().and_then(|bytes| Digest::from_bytes(namespace, &bytes).ok());
    digest.ok_or_else(|| {
        Status::Usage.because(format!("{text:?} is no digest of {namespace}; give what `ecmh digest` printed for it"))
    })
}
