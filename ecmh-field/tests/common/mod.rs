//! The laws of a field, and what they are judged by. The tests of `ecmh` hold its own fields to them too.

#![allow(dead_code)]

pub mod laws;
pub mod odd_laws;
pub mod reference;
pub mod subject;
pub mod value;
