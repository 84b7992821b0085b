//! The page for the TV: today's top ten, and every running round.

use axum::Router;
use axum::extract::State;
use axum::response::Html;
use axum::routing::get;
use game_hohohunt::brand::Text;
use game_hohohunt::clock;
use game_hohohunt::score::Score;
use maud::{Markup, html};

use super::web::{Answer, Board, Shared, page};

const LEADERS: usize = 10;
const LATEST: usize = 3;

pub fn routes() -> Router<Shared> {
    Router::new().route("/", get(whole)).route("/now", get(changing))
}

async fn whole(State(board): State<Shared>) -> Answer<Html<String>> {
    let board = board.lock();
    let body = html! {
        header {
            h1 { (board.brand.title) }
            @if board.brand.logo.is_some() { img #logo src="/logo.png" alt=""; }
        }
        main { (now(&board)?) }
        script type="module" src="/tv.js" {}
    };
    Ok(page(&board.brand.title, board.brand.texts.language, "tv", body))
}

async fn changing(State(board): State<Shared>) -> Answer<Html<String>> {
    Ok(Html(now(&board.lock())?.into_string()))
}

fn now(Board { store, brand, headsets, .. }: &Board) -> anyhow::Result<Markup> {
    let (ranking, today, say) = (store.ranking()?, store.today()?, |text| brand.texts.say(text, &[]));
    let running: Vec<_> = headsets.awake().filter_map(|(_, round)| round).collect();
    Ok(html! {
        section #leaders {
            h2 { (say(Text::Leaders)) }
            @if ranking.is_empty() { p .hint { (say(Text::Nobody)) } }
            table {
                @for (place, score) in (1..).zip(ranking.iter().take(LEADERS)) {
                    (row(place, score, today[0].id == score.id))
                }
            }
        }
        section #running {
            @if running.is_empty() { p .hint { (say(Text::TvWaiting)) } }
            @for (round, yard) in running {
                figure {
                    figcaption { bdi { (round.name) } b .clock { (clock(round.seconds_left)) } }
                    img src=(yard) alt="" decoding="sync";
                    p { (brand.texts.say(Text::Progress, &[("found", &round.found), ("total", &round.total)])) }
                }
            }
        }
        section #latest {
            @if !today.is_empty() { h2 { (say(Text::TvLatest)) } }
            table {
                @for score in today.iter().take(LATEST) {
                    (row(ranking.iter().take_while(|other| other.id != score.id).count() + 1, score, false))
                }
            }
        }
    })
}

fn row(place: usize, score: &Score, is_newest: bool) -> Markup {
    html! {
        tr .newest[is_newest] {
            td .place { (place) }
            td .name { bdi { (score.name) } }
            td .ticket { (score.ticket) }
            td .gifts { (score.gifts) "★" }
            td .time { (format!("{:.1} s", score.seconds)) }
        }
    }
}
