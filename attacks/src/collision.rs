//! Two sets with one digest, or with one sketch, from discrete logarithms.
//!
//! Items come in couples, of which each set gets one. A couple adds ±(P − Q) to the difference of the sums, and the
//! sign is the attacker's to choose. With the logarithms of those points, that is a problem about integers modulo r.
//!
//! A sketch also sums counts, labels and bytes. So its items are all as long, and are all in the same early cells, and
//! the last couple is chosen to make the bytes of them all cancel.

use ecmh::{
    Layout,
    lab::{
        Generator,
        group::{Group, Pair, Representation},
    },
};

use crate::{
    public::{CELLS, Salted, Schedule},
    rho::Rho,
    toys::Toy,
    victims::Peers,
    wagner,
};

/// What is to collide. The two hash their items under different tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// `ecmh::Digest`.
    Digest,
    /// The first [`CELLS`] cells of `ecmh::Sketch`, in a layout.
    Sketch(Layout),
}

/// Forges in a namespace whose group has prime order, with a solver for its curve. It takes one logarithm a couple.
pub fn forge<R: Representation>(toy: &Toy<R>, rho: &mut Rho<R>, goal: Goal) -> Peers {
    let salted = Salted::new(if goal == Goal::Digest { "digest" } else { "item" }, toy.namespace.beacon());
    let couples = match goal {
        Goal::Digest => {
            let couple = |i| ["b", "c"].map(|side| format!("{i:09}{side}").into_bytes());
            Vec::from_iter((0..wagner::terms(toy.r)).map(couple))
        }
        Goal::Sketch(layout) => {
            let schedule = Schedule::new(layout, Generator::Xoroshiro128, toy.namespace.beacon());
            cancelling(wagner::terms(toy.r), &salted, &schedule)
        }
    };

    let logs = Vec::from_iter(couples.iter().map(|couple| {
        let mut points = toy.map(&couple.each_ref().map(|item| salted.hash(item)));
        let (p, q) = points.split_at_mut(1);
        toy.curve.negate(q);
        toy.curve.combine(p, q, &[Pair::default()]);
        rho.log(&toy.curve.normalise(p)[0])
    }));
    let signs = wagner::cancel(&logs, toy.r).expect("tens of solutions are expected");
    let deal = |side: usize| {
        couples.iter().enumerate().map(move |(i, couple)| couple[(signs >> i & 1) as usize ^ side].clone())
    };
    Peers([0, 1].map(|side| deal(side).collect()))
}

/// This many couples of distinct four-byte items that share their first [`CELLS`] cells, and whose XOR is zero.
pub fn cancelling(couples: usize, salted: &Salted, schedule: &Schedule) -> Vec<[Vec<u8>; 2]> {
    // On the walk an item can be in the first cell alone. On the trees it has at least three paths.
    let wanted: &[usize] = if schedule.layout == Layout::Walk { &[0] } else { &[0, 2, 3] };
    let fits = |item: u32| schedule.cells(&salted.hash(&item.to_le_bytes()), CELLS) == wanted;
    let mut fitting = (0..).filter(|&item| fits(item));
    let mut items = Vec::from_iter(fitting.by_ref().take(2 * couples - 2));
    let sum = items.iter().fold(0, |sum, item| sum ^ item);
    assert_ne!(sum, 0, "the last two items must differ");
    let last = fitting.find(|&item| item ^ sum > item && fits(item ^ sum)).expect("one in some hundreds fits");
    items.extend([last, last ^ sum]);
    items.as_chunks().0.iter().map(|couple| couple.map(|item| item.to_le_bytes().to_vec())).collect()
}
