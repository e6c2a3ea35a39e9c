//! The protocol's messages: requests, their replies, and events.

use std::fmt::Display;
use std::io;
use std::time::SystemTime;

use caroni_runtime::Throw;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub(crate) type Json = serde_json::Value;
pub(crate) type Outcome<T = Reply> = Result<T, Failure>;

// The error codes of JSON-RPC.
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMETERS: i32 = -32602;
const SERVER_ERROR: i32 = -32000;

#[derive(Deserialize)]
pub(crate) struct Request {
    pub(crate) id: i64,
    pub(crate) method: String,
    #[serde(default)]
    params: Option<Json>,
}

pub(crate) enum Reply {
    /// The result, as JSON.
    Now(String),
    /// The method will answer by itself.
    Later,
}

pub(crate) enum Failure {
    Refused(Refusal),
    Thrown(Throw),
}

#[derive(Serialize)]
pub(crate) struct Refusal {
    code: i32,
    message: String,
}

impl Request {
    /// The error is the reply to a message that is no request.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let message: Json = serde_json::from_str(text)
            .map_err(|error| Refusal::new(PARSE_ERROR, error).reply_to(None))?;
        let id = message["id"].as_i64();
        serde_json::from_value(message)
            .map_err(|error| Refusal::new(INVALID_REQUEST, error).reply_to(id))
    }

    pub(crate) fn parameters<T: DeserializeOwned>(&self) -> Outcome<T> {
        T::deserialize(self.params.as_ref().unwrap_or(&json!({}))).map_err(|error| {
            Refusal::new(INVALID_PARAMETERS, format_args!("Invalid parameters: {error}")).into()
        })
    }

    /// `remark` completes the message.
    pub(crate) fn not_found(&self, remark: &str) -> Failure {
        let message = format_args!("'{}' wasn't found{remark}", self.method);
        Refusal::new(METHOD_NOT_FOUND, message).into()
    }
}

impl Reply {
    pub(crate) fn empty() -> Outcome {
        Ok(Self::Now("{}".into()))
    }

    pub(crate) fn of(result: Json) -> Outcome {
        Ok(Self::Now(result.to_string()))
    }

    /// A result with one field, which may be too large for a tree of [`Json`].
    pub(crate) fn field(name: &'static str, value: impl Serialize) -> Outcome {
        let result = std::collections::BTreeMap::from([(name, value)]);
        serde_json::to_string(&result).map(Self::Now).map_err(Failure::new)
    }
}

impl Refusal {
    fn new(code: i32, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    pub(crate) fn of(message: impl Display) -> Self {
        Self::new(SERVER_ERROR, message)
    }

    pub(crate) fn reply_to(self, id: Option<i64>) -> String {
        match id {
            Some(id) => json!({ "id": id, "error": self }).to_string(),
            None => json!({ "error": self }).to_string(),
        }
    }
}

impl Failure {
    pub(crate) fn new(message: impl Display) -> Self {
        Refusal::of(message).into()
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Throw> for Failure {
    fn from(throw: Throw) -> Self {
        Self::Thrown(throw)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}

pub(crate) fn result(id: i64, result: &str) -> String {
    format!(r#"{{"id":{id},"result":{result}}}"#)
}

pub(crate) fn event(method: &str, parameters: Json) -> String {
    format!(r#"{{"method":"{method}","params":{parameters}}}"#)
}

/// Milliseconds since 1970.
pub(crate) fn timestamp() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1e3
}
