//! What descriptions and families may name of the curve models in `ecmh::group`.

/// A curve model, as its Rust type presents itself to formulas.
#[derive(Debug, PartialEq, Eq)]
pub struct Model {
    /// Its name in specs. Its Rust type has the same, capitalised.
    pub name: &'static str,
    /// The elements of `Model::parameters`, in order.
    pub parameters: &'static [&'static str],
    /// The coordinates of `Model::Affine`, in order.
    pub affine: &'static [&'static str],
    /// Its maps, as variants of `Map`.
    pub maps: &'static [&'static str],
    /// Its encodings, as variants of `Codec`, the default first.
    pub codecs: &'static [&'static str],
}

const EDWARDS: Model = Model {
    name: "edwards",
    parameters: &["d"],
    affine: &["x", "y"],
    maps: &["elligator2", "try-and-increment"],
    codecs: &["x"],
};

pub(super) const MODELS: &[Model] = &[
    Model {
        name: "binary",
        parameters: &["B", "b", "beta", "b_inverse"],
        affine: &["xbar", "x", "ww"],
        maps: &["pornin", "pornin-sum", "try-and-increment"],
        codecs: &["x", "w"],
    },
    EDWARDS,
    Model { name: "twisted", ..EDWARDS },
    Model {
        name: "weierstrass",
        parameters: &["b"],
        affine: &["x", "y"],
        maps: &["swu", "try-and-increment"],
        codecs: &["x"],
    },
];
