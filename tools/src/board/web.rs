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
use hohohunt_event::brand::{Brand, Colour, Colours};
use maud::{DOCTYPE, Markup, html};

use super::connections::network_addresses;
use super::gate::Gate;
use super::headsets::Headsets;
use super::store::Store;
use super::{card, headsets, operator, tv};

const MAX_BODY_BYTES: usize = 256 << 10;
const PATIENCE: Duration = Duration::from_secs(5);
/// A card is painted when it is asked for, which takes a while on a busy laptop.
const PATIENCE_FOR_CARD: Duration = Duration::from_secs(30);
const STYLES: [&str; 3] =
    [include_str!("../../web/board.css"), include_str!("../../web/guest.css"), include_str!("../../web/report.css")];
/// Were a name ever to get through as markup, it could still run nothing.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; form-action 'self'";

pub struct Board {
    pub store: Store,
    pub brand: Arc<Brand>,
    pub gate: Gate,
    pub headsets: Headsets,
    pub listening: SocketAddr,
    /// The fingerprint of the board's certificate.
    pub fingerprint: String,
    pub given_guest_url: Option<String>,
    /// Where a game on another device last reached the board.
    pub reached_at: Option<SocketAddr>,
}

#[derive(Clone)]
pub struct Shared(Arc<Mutex<Board>>);

pub struct Refusal(pub StatusCode, pub String);

pub type Answer<T> = Result<T, Refusal>;

impl Board {
    /// Returns where a guest's phone is sent. Of a laptop's networks, the headsets' is the event's.
    pub fn guest_url(&self) -> String {
        self.given_guest_url.clone().unwrap_or_else(|| {
            let address = self.reached_at.or_else(|| network_addresses(self.listening).first().copied());
            format!("http://{}", address.unwrap_or(self.listening))
        })
    }
}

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
    let brand = &board.brand;
    let file = |kind: &'static str, bytes: Vec<u8>| get(async move || ([(header::CONTENT_TYPE, kind)], bytes));
    let mut files = Router::new()
        .route("/board.css", file("text/css", (brand_style(brand) + &STYLES.concat()).into()))
        .route("/tv.js", file("text/javascript", include_str!("../../web/tv.js").into()))
        .route("/report.js", file("text/javascript", include_str!("../../web/report.js").into()))
        .route("/operator.js", file("text/javascript", include_str!("../../web/operator.js").into()));
    for (route, logo) in [("/logo.png", &brand.logo), ("/second-logo.png", &brand.second_logo)] {
        if let Some(logo) = logo {
            files = files.route(route, file("image/png", logo.to_png()?));
        }
    }
    if let Some((_, bytes)) = &brand.font {
        files = files.route("/font", file("font/sfnt", bytes.clone()));
    }
    let board = Shared(Arc::new(Mutex::new(board)));
    let routes =
        files.merge(tv::routes()).merge(card::routes()).merge(headsets::routes(&board)).merge(operator::routes(&board));
    let routes = routes.layer(DefaultBodyLimit::max(MAX_BODY_BYTES)).layer(middleware::from_fn(limit));
    Ok(routes.layer(middleware::from_fn(explain)).layer(middleware::map_response(protect)).with_state(board))
}

fn brand_style(brand: &Brand) -> String {
    let Colours { background, frame, accent, text, .. } = brand.colours;
    let bar = Colour::LIGHT.readable_ink(&[frame, accent, background]);
    let mut style = format!(
        ":root {{ --background: {background}; --frame: {frame}; --accent: {accent}; --text: {text}; --bar: {bar}; }}\n"
    );
    if brand.font.is_some() {
        // The one face serves every weight, so that a browser does not smear it into a bold.
        style += "@font-face { font-family: Brand; src: url(/font); font-weight: 1 1000; }\n";
        style += ".tv, .guest, .report { font-family: Brand, system-ui, sans-serif; }\n";
    }
    style
}

pub fn logos(brand: &Brand) -> Markup {
    html! {
        @if brand.logo.is_some() { img #logo src="/logo.png" alt=""; }
        @if brand.second_logo.is_some() { img #second-logo src="/second-logo.png" alt=""; }
    }
}

async fn limit(request: Request, next: Next) -> Response {
    let announced = request.headers().get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    if announced > Some(MAX_BODY_BYTES) {
        return (StatusCode::PAYLOAD_TOO_LARGE, format!("a request holds at most {MAX_BODY_BYTES} bytes"))
            .into_response();
    }
    let patience = if request.uri().path().ends_with("/card.png") { PATIENCE_FOR_CARD } else { PATIENCE };
    let answer = tokio::time::timeout(patience, next.run(request)).await;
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
