//! Both ends of a session, with no I/O.

use ecmh::{
    ErrorKind,
    session::{self, Options, Step},
};
use pyo3::{prelude::*, pybacked::PyBackedBytes};

use crate::{
    live::LiveSet,
    namespace::{Namespace, admit},
    values::{self, CorruptError, Error, MismatchError, Object, UnsupportedError, raise},
};

/// A server's first message, read. That derives no curve.
#[pyclass(module = "ecmh.session", frozen)]
pub struct Offer(session::Offer);

#[pymethods]
impl Offer {
    #[new]
    fn new(message: PyBackedBytes) -> PyResult<Self> {
        session::Offer::from_message(&message).map(Self).map_err(raise)
    }

    /// An empty set in the server's newest namespace of `family`, or else of a family no weaker than the default. The
    /// server chose its beacon value, so this is for a client that trusts it to.
    #[pyo3(signature = (*, family = None))]
    fn new_set(&self, py: Python<'_>, family: Option<&str>) -> PyResult<LiveSet> {
        let offered = self.0.descriptors();
        let named = offered.iter().find(|named| admit(named.family(), family).is_ok()).unwrap_or(&offered[0]);
        LiveSet::empty(&Namespace::or_named(py, None, named, family)?, &values::adopted(named))
    }

    /// The application's own bytes.
    #[getter]
    fn hint(&self) -> &[u8] {
        self.0.hint()
    }

    /// Whether a client may push the items that the server lacks.
    #[getter]
    fn accepts_items(&self) -> bool {
        self.0.accepts_items()
    }
}

/// Answers one client from a snapshot of a set. With `accept_bytes`, the client may push so many bytes of items.
#[pyclass(module = "ecmh.session")]
pub struct Server {
    server: session::Server,
    /// The message to send first.
    #[pyo3(get)]
    offer: Vec<u8>,
    framing: session::Framing,
}

#[pymethods]
impl Server {
    #[new]
    #[pyo3(signature = (items, *, hint = None, accept_bytes = None, limits = None))]
    fn new(
        py: Python<'_>,
        items: &LiveSet,
        hint: Option<&[u8]>,
        accept_bytes: Option<u64>,
        limits: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let (set, limits) = (items.snapshot(), values::limits(limits)?);
        let mut offer = py.detach(|| session::Offer::of(&set)).map_err(raise)?;
        offer.set_hint(hint.unwrap_or_default()).map_err(raise)?;
        let (mut server, mut framing) = (session::Server::new(&set, &limits), session::Framing::server(&limits));
        if let Some(bytes) = accept_bytes {
            offer.set_accepts_items(true);
            server.accept_items(bytes);
            framing = framing.accepting_items();
        }
        Ok(Self { server, offer: offer.to_message(), framing })
    }

    /// Takes one whole message. Returns the answer, or `None` once the client is done. An error ends the session.
    fn receive(&mut self, py: Python<'_>, message: PyBackedBytes) -> PyResult<Option<Vec<u8>>> {
        py.detach(|| self.server.receive(&message)).map_err(raise)
    }

    /// What the client pushed, once all of it has come. A client can push anything, so validate it. If it must know that
    /// they were stored, call this after each `receive`, and store them before sending the answer.
    fn take_items(&mut self) -> Vec<Vec<u8>> {
        self.server.take_items()
    }

    /// For reading the client's messages from a stream.
    #[getter]
    fn framing(&self) -> Framing {
        Framing(self.framing)
    }
}

/// Finds how a snapshot of a set differs from a server's, in a namespace that both have open.
#[pyclass(module = "ecmh.session")]
pub struct Client {
    client: session::Client,
    /// The message to send first.
    #[pyo3(get)]
    request: Vec<u8>,
    /// `None` until the session is done. The local set's own items are on the left.
    #[pyo3(get)]
    difference: Option<Py<PyAny>>,
}

#[pymethods]
impl Client {
    #[new]
    #[pyo3(signature = (items, offer, *, differences = None, push = false, limits = None))]
    fn new(
        py: Python<'_>,
        items: &LiveSet,
        offer: &Offer,
        differences: Option<usize>,
        push: bool,
        limits: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let (secret, limits, mut options) = (values::random(py)?, values::limits(limits)?, Options::default());
        (options.expected_difference, options.push) = (differences, push);
        let started = py.detach(|| session::Client::start_with(&items.snapshot(), &offer.0, secret, &limits, &options));
        let (client, request) = started.map_err(raise)?;
        Ok(Self { client, request, difference: None })
    }

    /// Takes one whole message, and returns the next to send. That is the last if `difference` is now set. An error ends
    /// the session.
    fn receive(&mut self, py: Python<'_>, message: PyBackedBytes) -> PyResult<Vec<u8>> {
        match py.detach(|| self.client.receive(&message)).map_err(raise)? {
            Step::Send(request) => Ok(request),
            Step::Finish(farewell, difference) => {
                self.difference = Some(values::from_difference(py, &difference)?.unbind());
                Ok(farewell)
            }
        }
    }

    /// The namespace in use.
    #[getter]
    fn namespace(&self) -> Namespace {
        Namespace(self.client.namespace().clone())
    }

    /// How many cells have arrived.
    #[getter]
    fn cells(&self) -> usize {
        self.client.cells()
    }
}

/// Finds where the peer's messages end in a stream of bytes.
#[pyclass(module = "ecmh.session", frozen)]
pub struct Framing(session::Framing);

#[pymethods]
impl Framing {
    /// For a client, which reads a server's messages. A server has its own, as `Server.framing`.
    #[staticmethod]
    #[pyo3(signature = (*, limits = None))]
    fn client(limits: Option<&Object<'_>>) -> PyResult<Self> {
        Ok(Self(session::Framing::client(&values::limits(limits)?)))
    }

    /// How many more bytes to read, given the start of a message. It refuses an impossible one by its head.
    fn missing(&self, start: PyBackedBytes) -> PyResult<usize> {
        self.0.missing(&start).map_err(raise)
    }
}

/// A last message, which tells the peer why this side gives up. Only the text of an `ecmh.Error` is passed on.
#[pyfunction]
pub fn abort(error: &Object<'_>) -> PyResult<Vec<u8>> {
    if !error.is_instance_of::<Error>() {
        return Ok(session::abort(ErrorKind::Limit, "the application has stopped"));
    }
    let kind = if error.is_instance_of::<MismatchError>() || error.is_instance_of::<UnsupportedError>() {
        ErrorKind::Mismatch
    } else if error.is_instance_of::<CorruptError>() {
        ErrorKind::Corrupt
    } else {
        ErrorKind::Limit
    };
    Ok(session::abort(kind, &error.str()?.to_string_lossy()))
}
