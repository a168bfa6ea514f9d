//! Two sets are reconciled by one message.

use ecmh::{Beacon, Entry, Layout, Limits, Namespace, Settings, Sketch};

fn main() -> Result<(), ecmh::Error> {
    // Both sides take the epoch's beacon value: the latest block hash, say, and never a constant as here.
    let beacon: Beacon = "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f".parse()?;
    let namespace = Namespace::new(beacon)?;

    let mut theirs = Sketch::for_differences(&namespace, 2)?;
    theirs.insert_all(["ash", "elm", "oak"]);
    let message = theirs.to_bytes()?;

    let received = Sketch::from_bytes_in(&namespace, &Settings::new(Layout::Trees), &message, &Limits::default())?;
    let difference = received.diff_items(["ash", "fir", "oak"])?;
    assert_eq!(difference.left(), [Entry::Item(b"elm".to_vec())]);
    assert_eq!(difference.right(), [Entry::Item(b"fir".to_vec())]);
    println!("{} bytes showed {} differences", message.len(), difference.len());
    Ok(())
}
