//! Both ends of a session, over bytes that may be cut anywhere.

use std::mem;

use ecmh::{
    ErrorKind, Limits,
    session::{self, Framing, Offer, Step, WAIT},
};
use wasm_bindgen::prelude::*;

use crate::{
    live::LiveSet,
    namespace::{Namespace, adopt},
    options::Options,
    values::{self, Failure, Items, Result, array, arrays},
};

/// The start of the peer's next message. There is none after a failure.
struct Inbox {
    framing: Framing,
    start: Option<Vec<u8>>,
}

impl Inbox {
    fn new(framing: Framing) -> Self {
        Self { framing, start: Some(Vec::new()) }
    }

    /// The answers to all the messages that these bytes complete.
    fn feed(&mut self, mut bytes: &[u8], answer: &mut dyn FnMut(&[u8]) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let mut message = self.start.take().ok_or_else(|| Failure::invalid("the session has failed; start another"))?;
        let mut answers = Vec::new();
        loop {
            match self.framing.missing(&message)? {
                0 => answers.append(&mut answer(&mem::take(&mut message))?),
                _ if bytes.is_empty() => break,
                missing => message.extend(bytes.split_off(..missing.min(bytes.len())).unwrap_or_default()),
            }
        }
        self.start = Some(message);
        Ok(answers)
    }
}

#[wasm_bindgen]
pub struct Server {
    inbox: Inbox,
    offer: Vec<u8>,
    session: session::Server,
    is_done: bool,
}

#[wasm_bindgen]
impl Server {
    pub fn start(set: &LiveSet, options: &Options) -> Result<Self> {
        let (mut offer, limits) = (Offer::of(&set.0)?, options.limits());
        let (mut session, mut framing) = (session::Server::new(&set.0, &limits), Framing::server(&limits));
        offer.set_hint(&options.hint().unwrap_or_default())?;
        if let Some(most) = options.accept_bytes().filter(|&most| most > 0.0) {
            offer.set_accepts_items(true);
            session.accept_items(most as u64);
            framing = framing.accepting_items();
        }
        Ok(Self { inbox: Inbox::new(framing), offer: offer.to_message(), session, is_done: false })
    }

    pub fn offer(&self) -> Vec<u8> {
        self.offer.clone()
    }

    pub fn receive(&mut self, bytes: &[u8]) -> Result<Vec<u8>> {
        self.inbox.feed(bytes, &mut |message| {
            let answer = self.session.receive(message)?;
            self.is_done = answer.is_none();
            Ok(answer.unwrap_or_default())
        })
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub fn take_items(&mut self) -> Vec<JsValue> {
        arrays(self.session.take_items())
    }
}

#[wasm_bindgen]
pub struct Client {
    inbox: Inbox,
    state: State,
    hint: Option<Vec<u8>>,
    difference: JsValue,
}

enum State {
    Waiting(Plan),
    Running(Box<session::Client>),
}

/// What a client starts with when the offer comes.
struct Plan {
    set: Set,
    secret: [u8; 32],
    limits: Limits,
    options: Options,
}

enum Set {
    Live(ecmh::LiveSet),
    /// To be hashed in the server's namespace.
    Plain(Items),
}

impl Plan {
    fn start(&self, offer: &Offer) -> Result<(session::Client, Vec<u8>)> {
        let set = match &self.set {
            Set::Live(set) => set.clone(),
            Set::Plain(items) => {
                let offered = offer.descriptors();
                let usable = offered.iter().find(|offered| offered.family().parse().is_ok_and(is_strong));
                let descriptor = usable.unwrap_or(&offered[0]);
                let settings = self.options.settings_like(descriptor)?;
                let mut set = ecmh::LiveSet::with_settings(&adopt(descriptor)?, &settings)?;
                set.insert_all(items.iter());
                set
            }
        };
        Ok(session::Client::start_with(&set, offer, self.secret, &self.limits, &self.options.of_client())?)
    }
}

fn is_strong(family: ecmh::Family) -> bool {
    !family.is_weak()
}

#[wasm_bindgen]
impl Client {
    pub fn of_set(secret: &[u8], options: Options, set: &LiveSet) -> Result<Self> {
        Self::new(secret, options, Set::Live(set.0.clone()))
    }

    pub fn of_items(secret: &[u8], options: Options, items: Items) -> Result<Self> {
        Self::new(secret, options, Set::Plain(items))
    }

    pub fn receive(&mut self, bytes: &[u8]) -> Result<Vec<u8>> {
        self.inbox.feed(bytes, &mut |message| match &mut self.state {
            State::Waiting(_) if message == WAIT => Ok(Vec::new()),
            State::Waiting(plan) => {
                let offer = Offer::from_message(message)?;
                self.hint = Some(offer.hint().into());
                let (session, request) = plan.start(&offer)?;
                self.state = State::Running(Box::new(session));
                Ok(request)
            }
            State::Running(session) => match session.receive(message)? {
                Step::Send(request) => Ok(request),
                Step::Finish(farewell, difference) => {
                    self.difference = values::difference(&difference);
                    Ok(farewell)
                }
            },
        })
    }

    pub fn difference(&self) -> JsValue {
        self.difference.clone()
    }

    pub fn hint(&self) -> Option<Vec<u8>> {
        self.hint.clone()
    }

    pub fn namespace(&self) -> Option<Namespace> {
        let State::Running(session) = &self.state else { return None };
        Some(Namespace(session.namespace().clone()))
    }
}

impl Client {
    fn new(secret: &[u8], options: Options, set: Set) -> Result<Self> {
        let plan = Plan { set, secret: array(secret, "a secret")?, limits: options.limits(), options };
        let inbox = Inbox::new(Framing::client(&plan.limits));
        Ok(Self { inbox, state: State::Waiting(plan), hint: None, difference: JsValue::UNDEFINED })
    }
}

#[wasm_bindgen]
pub fn abort(kind: &str, reason: &str) -> Vec<u8> {
    let told = [ErrorKind::Mismatch, ErrorKind::Unsupported, ErrorKind::Corrupt];
    session::abort(told.into_iter().find(|told| format!("{told:?}") == kind).unwrap_or(ErrorKind::Limit), reason)
}
