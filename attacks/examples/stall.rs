//! What it costs to stall a sketch under the public schedule, and that a stall never gives a wrong difference.
//!
//! A birthday search finds two items that share their first m cells. On the trees, for m a power of two, it is predicted to
//! take 0.347·m^1.5 hashes. The walk is dearer: for 1024 cells it takes about 110,000, where the trees take 11,000. Each
//! figure is the mean of 100 searches, with a standard error of 5 to 6%.

use ecmh::{ErrorKind, Family, Layout, Namespace, Settings, lab::Generator};
use ecmh_attacks::{
    Sample, collision,
    public::{CELLS, Salted, Schedule},
    stall,
    victims::{self, Peers, genesis},
};

fn main() {
    let namespace = victims::namespace(Family::default());
    println!("layout  cells  mean hashes  over cells^1.5");
    for layout in [Layout::Walk, Layout::Trees] {
        for cells in [64, 256, 1024] {
            measure(&namespace, layout, cells, 100);
        }
        feign_a_repeat(&namespace, layout);
    }
}

fn measure(namespace: &Namespace, layout: Layout, cells: usize, searches: u32) {
    let (salted, schedule) =
        (Salted::new("item", genesis()), Schedule::new(layout, Generator::Xoroshiro128, genesis()));
    let (mut ratios, unit) = (Sample(Vec::new()), (cells as f64).powf(1.5));
    for search in 0..searches {
        let ([first, second], tried) = stall::twins(&salted, &schedule, cells, search);
        ratios.0.push(f64::from(tried) / unit);
        // The two stall a sketch whether one peer holds both, or each holds one.
        let sides = if search % 2 == 0 { [vec![first, second], vec![]] } else { [vec![first], vec![second]] };
        judge(&Peers(sides), namespace, layout, cells);
    }
    println!("{:<6} {cells:>6} {:>12.0}  {ratios}", format!("{layout:?}"), ratios.mean() * unit);
    assert!(layout == Layout::Walk || ratios.agrees_with(stall::tries_on_trees(cells) / unit));
}

/// The sketch asks for more cells, and both more cells and a secret key give the true difference.
fn judge(peers: &Peers, namespace: &Namespace, layout: Layout, cells: usize) {
    let mut settings = Settings::new(layout);
    assert!(peers.need_more_than(namespace, &settings, cells));
    let (difference, taken) = peers.reconcile(namespace, &settings);
    assert!(peers.differ_by(&difference) && taken > cells);

    settings.schedule_key = Some([7; 32]);
    let [left, right] = peers.sketches(namespace, &settings, cells);
    assert!(peers.differ_by(&left.diff(&right).unwrap()));
}

/// Three items less a fourth leave a count of two and no bytes, if they share their cells and their bytes cancel. So
/// does one item that was inserted twice, and the decoder cannot tell which it has.
fn feign_a_repeat(namespace: &Namespace, layout: Layout) {
    let (salted, schedule) =
        (Salted::new("item", genesis()), Schedule::new(layout, Generator::Xoroshiro128, genesis()));
    let couples = collision::cancelling(2, &salted, &schedule);
    let mut items = couples.concat();
    let (fourth, settings) = (items.split_off(3), Settings::new(layout));
    let peers = Peers([items, fourth]);
    let [left, right] = peers.sketches(namespace, &settings, CELLS);
    assert_eq!(left.diff(&right).unwrap_err().kind(), ErrorKind::Corrupt);
    let (difference, taken) = peers.reconcile(namespace, &settings);
    assert!(peers.differ_by(&difference));
    println!("{layout:?}: four items make {CELLS} cells read as corrupt, and are found after {taken}.");
}

#[test]
fn a_stalled_sketch_gives_no_wrong_difference() {
    let namespace = victims::namespace(Family::default());
    for layout in [Layout::Walk, Layout::Trees] {
        measure(&namespace, layout, 64, 8);
        feign_a_repeat(&namespace, layout);
    }
}
