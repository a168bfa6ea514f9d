//! Where a server listens: a TCP port, or a Unix socket.

use std::{
    fmt, io,
    net::{TcpListener, TcpStream, ToSocketAddrs},
    path::PathBuf,
    time::Duration,
};

use socket2::{Domain, SockAddr, Socket, Type};

use crate::{
    failure::{Failure, Result, Status},
    os,
};

#[derive(Clone)]
pub enum Address {
    Tcp(String),
    Unix(PathBuf),
}

impl From<String> for Address {
    fn from(text: String) -> Self {
        match text.strip_prefix("unix:") {
            Some(path) => Self::Unix(path.into()),
            None if text.contains('/') && !text.contains("://") => Self::Unix(text.into()),
            None => Self::Tcp(text),
        }
    }
}

impl Address {
    /// A listening socket, and its address with the port filled in.
    pub fn listen(&self) -> Result<(Socket, Self)> {
        let listen = || match self {
            Self::Tcp(address) => {
                let listener = TcpListener::bind(address)?;
                let address = Self::Tcp(listener.local_addr()?.to_string());
                Ok((listener.into(), address))
            }
            Self::Unix(path) => Ok((os::listen_at(path)?, self.clone())),
        };
        listen().map_err(|error| self.failure("listen on", &error, "choose another with --listen"))
    }

    pub fn connect(&self, timeout: Duration) -> Result<Socket> {
        let connect = || match self {
            Self::Tcp(address) => {
                let mut last = Err(io::Error::other("the name has no address"));
                for address in address.to_socket_addrs()? {
                    last = last.or_else(|_| TcpStream::connect_timeout(&address, timeout));
                }
                last.map(Socket::from)
            }
            Self::Unix(path) => {
                let socket = Socket::new(Domain::UNIX, Type::STREAM, None)?;
                // This bounds the wait for a place in the server's queue.
                socket.set_write_timeout(Some(timeout))?;
                socket.connect(&SockAddr::unix(path)?).map(|()| socket)
            }
        };
        connect().map_err(|error| self.failure("connect to", &error, "is `ecmh serve` listening there?"))
    }

    fn failure(&self, verb: &str, error: &io::Error, step: &str) -> Failure {
        match error.kind() {
            io::ErrorKind::InvalidInput => {
                Status::Usage.because(format!("\"{self}\" is no address ({error}); write HOST:PORT, or unix:PATH"))
            }
            _ => Status::Io.because(format!("cannot {verb} {self}: {error}; {step}")),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tcp(address) => f.write_str(address),
            Self::Unix(path) => write!(f, "unix:{}", path.display()),
        }
    }
}
