//! The routes, and what every request and page has in common.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use game_hohohunt::brand::{Brand, Colours};
use maud::{DOCTYPE, Markup, html};
use tokio::net::TcpListener;

use super::gate::Gate;
use super::headsets::Headsets;
use super::store::Store;
use super::{headsets, operator, tv};

const MOST_BODY_BYTES: usize = 256 << 10;
const PATIENCE: Duration = Duration::from_secs(5);
/// Were a name ever to get through as markup, it could still run nothing.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; form-action 'self'";

pub struct Board {
    pub store: Store,
    pub brand: Brand,
    pub gate: Gate,
    pub headsets: Headsets,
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

pub async fn serve(listener: TcpListener, store: Store, brand: Brand) -> anyhow::Result<()> {
    let Colours { background, frame, accent, text, .. } = brand.colours;
    let colours =
        format!(":root {{ --background: {background}; --frame: {frame}; --accent: {accent}; --text: {text}; }}\n");
    let file = |kind: &'static str, bytes: Vec<u8>| get(async move || ([(header::CONTENT_TYPE, kind)], bytes));
    let mut files = Router::new()
        .route("/board.css", file("text/css", (colours + include_str!("../../web/board.css")).into()))
        .route("/tv.js", file("text/javascript", include_str!("../../web/tv.js").into()));
    if let Some(logo) = &brand.logo {
        files = files.route("/logo.png", file("image/png", logo.to_png()?));
    }
    let board =
        Shared(Arc::new(Mutex::new(Board { store, brand, gate: Gate::default(), headsets: Headsets::default() })));
    let routes = files.merge(tv::routes()).merge(headsets::routes(&board)).merge(operator::routes(&board));
    let routes = routes.layer(DefaultBodyLimit::max(MOST_BODY_BYTES)).layer(middleware::from_fn(guard));
    Ok(axum::serve(listener, routes.with_state(board).into_make_service_with_connect_info::<SocketAddr>()).await?)
}

async fn guard(request: Request, next: Next) -> Response {
    let announced = request.headers().get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    if announced > Some(MOST_BODY_BYTES) {
        return (StatusCode::PAYLOAD_TOO_LARGE, format!("a request holds at most {MOST_BODY_BYTES} bytes"))
            .into_response();
    }
    let answer = tokio::time::timeout(PATIENCE, next.run(request)).await;
    let mut answer = answer.unwrap_or_else(|_| StatusCode::REQUEST_TIMEOUT.into_response());
    let rules = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    answer.headers_mut().extend(rules.map(|(name, value)| (name, HeaderValue::from_static(value))));
    answer
}

/// maud escapes all that is put into a page.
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
