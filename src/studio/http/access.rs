//! Only the page that was opened by the printed address may ask anything.
//!
//! The token keeps out other users and other sites. `Host` keeps out a site that has pointed its own
//! name at this computer, and `Origin` one that has somehow learnt the token.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const POLICY: &str = "default-src 'self'; img-src 'self' data:; base-uri 'self'; \
                      form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Access {
    pub token: String,
    pub port: u16,
}

impl Access {
    pub fn new(port: u16) -> Result<Self, getrandom::Error> {
        let token = format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?);
        Ok(Self { token, port })
    }

    fn check(&self, request: &Request) -> Result<(), &'static str> {
        let values = |name| request.headers().get_all(name).into_iter();
        let is_own = |value: &HeaderValue, scheme: &str| {
            let host = value
                .to_str()
                .ok()
                .and_then(|text| text.strip_prefix(scheme));
            host.is_some_and(|host| self.is_own_host(host))
        };
        if values(header::HOST).count() != 1 || !values(header::HOST).all(|host| is_own(host, "")) {
            return Err("This host is not the studio's.");
        }
        if !values(header::ORIGIN).all(|origin| is_own(origin, "http://")) {
            return Err("Another site may not use the studio.");
        }
        if !is_same_secret(given_token(request), &self.token) {
            return Err("Open the whole address that `beans studio` printed, with its token.");
        }
        Ok(())
    }

    fn is_own_host(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(self.port)
    }
}

/// The page's address has it as a query, and all that the page asks for as its first folder.
fn given_token(request: &Request) -> &str {
    let uri = request.uri();
    let token = match uri.path() {
        "/" => {
            let mut pairs = uri.query().unwrap_or("").split('&');
            pairs.find_map(|pair| pair.strip_prefix("token="))
        }
        path => path.split('/').nth(1),
    };
    token.unwrap_or("")
}

/// Takes as long wherever they differ.
fn is_same_secret(given: &str, secret: &str) -> bool {
    let differences = given.bytes().zip(secret.bytes()).map(|(a, b)| a ^ b);
    given.len() == secret.len() && differences.fold(0, |all, one| all | one) == 0
}

pub async fn guard(State(access): State<Arc<Access>>, request: Request, next: Next) -> Response {
    let mut response = match access.check(&request) {
        Ok(()) => next.run(request).await,
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    };
    for (name, value) in HEADERS {
        let value = HeaderValue::from_static(value);
        response.headers_mut().insert(name, value);
    }
    response
}
