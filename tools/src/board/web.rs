//! The routes, and what every request and page has in common.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::body::to_bytes;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use hohohunt_event::brand::{Brand, Colours};
use maud::{DOCTYPE, Markup, html};

use super::gate::Gate;
use super::headsets::Headsets;
use super::store::Store;
use super::{headsets, operator, tv};

const MAX_BODY_BYTES: usize = 256 << 10;
const PATIENCE: Duration = Duration::from_secs(5);
/// Were a name ever to get through as markup, it could still run nothing.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; form-action 'self'";

pub struct Board {
    pub store: Store,
    pub brand: Brand,
    pub gate: Gate,
    pub headsets: Headsets,
    pub listening: SocketAddr,
    /// The fingerprint of the board's certificate.
    pub fingerprint: String,
}

#[derive(Clone)]
pub struct Shared(Arc<Mutex<Board>>);

pub struct Refusal(pub StatusCode, pub String);

pub type Answer<T> = Result<T, Refusal>;

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, Board> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(cause: anyhow::Error) -> Self {
        tracing::error!("the board could not answer: {cause:#}");
        Self(StatusCode::INTERNAL_SERVER_ERROR, format!("{cause:#}"))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

pub fn routes(board: Board) -> anyhow::Result<Router> {
    let Colours { background, frame, accent, text, .. } = board.brand.colours;
    let colours =
        format!(":root {{ --background: {background}; --frame: {frame}; --accent: {accent}; --text: {text}; }}\n");
    let file = |kind: &'static str, bytes: Vec<u8>| get(async move || ([(header::CONTENT_TYPE, kind)], bytes));
    let mut files = Router::new()
        .route("/board.css", file("text/css", (colours + include_str!("../../web/board.css")).into()))
        .route("/tv.js", file("text/javascript", include_str!("../../web/tv.js").into()))
        .route("/operator.js", file("text/javascript", include_str!("../../web/operator.js").into()));
    if let Some(logo) = &board.brand.logo {
        files = files.route("/logo.png", file("image/png", logo.to_png()?));
    }
    let board = Shared(Arc::new(Mutex::new(board)));
    let routes = files.merge(tv::routes()).merge(headsets::routes(&board)).merge(operator::routes(&board));
    let routes = routes.layer(DefaultBodyLimit::max(MAX_BODY_BYTES)).layer(middleware::from_fn(limit));
    Ok(routes.layer(middleware::from_fn(explain)).layer(middleware::map_response(protect)).with_state(board))
}

async fn limit(request: Request, next: Next) -> Response {
    let announced = request.headers().get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    if announced > Some(MAX_BODY_BYTES) {
        return (StatusCode::PAYLOAD_TOO_LARGE, format!("a request holds at most {MAX_BODY_BYTES} bytes"))
            .into_response();
    }
    let answer = tokio::time::timeout(PATIENCE, next.run(request)).await;
    answer.unwrap_or_else(|_| (StatusCode::REQUEST_TIMEOUT, "the request took too long").into_response())
}

/// Turns a bare error into a page that leads somewhere, unless it is for a headset.
async fn explain(request: Request, next: Next) -> Response {
    let is_for_headset = request.uri().path().starts_with("/v1/");
    let answer = next.run(request).await;
    let status = answer.status();
    let is_page =
        answer.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    if is_for_headset || is_page || status.as_u16() < 400 {
        return answer;
    }
    let cause = to_bytes(answer.into_body(), MAX_BODY_BYTES).await.unwrap_or_default();
    let body = html! {
        main .card {
            h1 { (status.canonical_reason().unwrap_or("Error")) }
            p #message .refused role="alert" {
                @if cause.is_empty() { "The board has no such page." }
                @else { "That did not work: " (String::from_utf8_lossy(&cause)) "." }
            }
            nav { a .button href="/" { "The leaderboard" } a .button href="/operator" { "The operator page" } }
        }
    };
    (status, page("Firn board", "en", "operator", body)).into_response()
}

async fn protect(mut answer: Response) -> Response {
    let rules = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    answer.headers_mut().extend(rules.map(|(name, value)| (name, HeaderValue::from_static(value))));
    answer
}

/// Lays out a page. maud escapes all that is put into a page.
pub fn page(title: &str, language: &str, class: &str, body: Markup) -> Html<String> {
    let page = html! {
        (DOCTYPE)
        html lang=(language) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="/board.css";
            }
            body class=(class) { (body) }
        }
    };
    Html(page.into_string())
}
