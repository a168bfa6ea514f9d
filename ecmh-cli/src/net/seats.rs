//! Who is served when there are more clients than seats.
//!
//! Holding a connection costs its owner nothing, so a seat is never kept by idling. While a newcomer waits, a client
//! that is silent loses its seat after a second. One that says it is busy, or drags its messages out, may be an honest
//! one that is loading a large set. It is dropped only after five seconds, only while such clients hold over half the
//! seats, and only from the host that holds the most.

use std::{
    collections::{BTreeMap, HashMap},
    net::IpAddr,
    num::NonZeroUsize,
    sync::{Arc, Condvar, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use super::link::{Activity, Watch};
use crate::failure::{Result, Status};

/// An honest client speaks four times a second, even while it is busy.
const SILENT: Duration = Duration::from_secs(1);
const SLOW: Duration = Duration::from_secs(5);
/// After this, every client is one that the server itself keeps waiting.
const LONGEST_WAIT: Duration = Duration::from_secs(7);

pub struct Seats {
    most: usize,
    room: Arc<Room>,
    admitted: u64,
    /// Whether the last newcomer waited in vain. The next ones are then refused at once.
    is_jammed: bool,
}

#[derive(Default)]
struct Room {
    clients: Mutex<BTreeMap<u64, Client>>,
    freed: Condvar,
}

struct Client {
    host: Option<IpAddr>,
    watch: Watch,
}

/// A seat, until it is dropped.
pub struct Seat(Arc<Room>, u64);

impl Seats {
    pub fn new(most: NonZeroUsize) -> Self {
        Self { most: most.get(), room: Arc::default(), admitted: 0, is_jammed: false }
    }

    /// Waits until a seat is free, or an idle client can be dropped.
    pub fn admit(&mut self, host: Option<IpAddr>, watch: Watch) -> Result<Seat> {
        let (start, mut clients) = (Instant::now(), self.room.clients());
        while clients.len() >= self.most && !drop_idlest(&mut clients) {
            if self.is_jammed || start.elapsed() > LONGEST_WAIT {
                self.is_jammed = true;
                let cause = format!("the server is at its limit of {} clients (--max-clients)", self.most);
                return Err(Status::Io.because(format!("{cause}; try again later")));
            }
            clients = self.room.freed.wait_timeout(clients, SILENT / 20).expect("no thread panics").0;
        }
        (self.is_jammed, self.admitted) = (false, self.admitted + 1);
        clients.insert(self.admitted, Client { host, watch });
        Ok(Seat(self.room.clone(), self.admitted))
    }

    /// Drops an idle client, if there is one, as descriptors or threads have run out before the seats.
    pub fn make_room(&self) -> bool {
        drop_idlest(&mut self.room.clients())
    }
}

impl Room {
    fn clients(&self) -> MutexGuard<'_, BTreeMap<u64, Client>> {
        self.clients.lock().expect("no thread panics")
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.0.clients().remove(&self.1);
        self.0.freed.notify_one();
    }
}

fn drop_idlest(clients: &mut BTreeMap<u64, Client>) -> bool {
    let seen: Vec<_> = clients.values().map(|client| (client.host, *client.watch.activity())).collect();
    let Some(&idlest) = idlest(&seen, Instant::now()).and_then(|index| clients.keys().nth(index)) else { return false };
    let message = "dropped for a new client, as this one was idle and the server is full (--max-clients); try again";
    clients.remove(&idlest).expect("it is seated").watch.interrupt(Status::Io.because(message));
    true
}

/// Which client to drop, if any.
fn idlest(clients: &[(Option<IpAddr>, Activity)], now: Instant) -> Option<usize> {
    let mut hosts = HashMap::<_, usize>::new();
    clients
        .iter()
        .filter(|(_, activity)| activity.has_heard)
        .for_each(|(host, _)| *hosts.entry(host).or_default() += 1);
    let is_crowded = 2 * hosts.values().sum::<usize>() > clients.len();
    let most = hosts.values().max();

    let idleness = |(host, activity): &(_, Activity)| {
        let silence = now.saturating_duration_since(activity.waiting_since?);
        let (is_silent, total) = (silence >= SILENT, activity.waited + silence);
        (is_silent || total >= SLOW && is_crowded && hosts.get(host) == most).then_some((is_silent, total))
    };
    let candidates = clients.iter().enumerate().filter_map(|(index, client)| Some((idleness(client)?, index)));
    candidates.max().map(|(_, index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_that_is_loading_outlasts_idle_ones() {
        let now = Instant::now() + Duration::from_secs(100);
        let client = |host: u8, has_heard, waited: f64, silence: Option<f64>| {
            let waiting_since = silence.map(|silence| now - Duration::from_secs_f64(silence));
            let activity = Activity { bytes: 0, has_heard, waiting_since, waited: Duration::from_secs_f64(waited) };
            (Some(IpAddr::from([127, 0, 0, host])), activity)
        };
        let (loading, served) = (client(1, true, 60.0, Some(0.1)), client(1, true, 60.0, None));
        let (new, silent) = (client(2, false, 0.0, Some(0.5)), client(2, false, 0.0, Some(1.5)));
        let (stalling, starting) = (client(2, true, 6.0, Some(0.1)), client(2, true, 1.0, Some(0.1)));
        assert_eq!(idlest(&[loading, new, silent], now), Some(2));
        assert_eq!(idlest(&[loading, new, new], now), None);
        assert_eq!(idlest(&[loading, stalling, starting], now), Some(1));
        assert_eq!(idlest(&[loading, starting, starting], now), None);
        assert_eq!(idlest(&[loading], now), Some(0));
        assert_eq!(idlest(&[served], now), None);
    }
}
