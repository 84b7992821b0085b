//! The card that a visitor takes home, and its form for a contact. Its address is the only key to it.

use anyhow::{Context, Result};
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Form, Router};
use hohohunt_event::brand::{Brand, Text};
use hohohunt_event::pictures::{self, CARD_PIXELS, CardWords};
use hohohunt_event::score::{Score, now};
use maud::{Markup, html};
use serde::Deserialize;

use super::store::{Card, Contact, StoredRound, local_time};
use super::web::{Answer, Board, Shared, page};
use super::{names, qr};

const MAX_FIELD_LETTERS: usize = 120;
const MIN_PHONE_DIGITS: usize = 6;

#[derive(Default, Deserialize)]
#[serde(default)]
struct ContactFields {
    name: String,
    address: String,
    /// The consent text that the page showed, if its box was ticked.
    consent: String,
}

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/card/{secret}", get(show).post(leave_contact))
        .route("/card/{secret}/card.png", get(picture))
        .route("/card/{secret}/code.svg", get(code))
        .route("/card/{secret}/erase", post(erase_contact))
}

/// Returns the address of a card's page, without the board's.
pub fn path(card: &Card) -> String {
    format!("/card/{}", card.secret)
}

async fn show(State(board): State<Shared>, Path(secret): Path<String>) -> Answer<Response> {
    let board = &mut *board.lock();
    let Some((entry, card)) = board.store.find_card(&secret)? else { return Ok(gone(&board.brand)) };
    if !card.is_opened {
        board.store.note_opened(&entry.score.id)?;
    }
    Ok(card_page(board, &entry, &card, None)?)
}

async fn picture(State(board): State<Shared>, Path(secret): Path<String>) -> Answer<Response> {
    let (brand, words, yard) = {
        let board = &mut *board.lock();
        let Some((entry, card)) = board.store.find_card(&secret)? else { return Ok(gone(&board.brand)) };
        (board.brand.clone(), words(board, &entry, &card)?, board.store.yard_of(&entry.score.id)?)
    };
    let words = CardWords { name: names::for_headset(&words.name), ..words };
    // The headsets and the TV must not wait while it is painted.
    let painting = tokio::task::spawn_blocking(move || pictures::card(&brand, &words, yard.as_ref()).to_png());
    let png = painting.await.context("painting a card")?.context("encoding a card")?;
    Ok(([(header::CONTENT_TYPE, "image/png")], png).into_response())
}

async fn code(State(board): State<Shared>, Path(secret): Path<String>) -> Answer<Response> {
    let board = board.lock();
    let Some((_, card)) = board.store.find_card(&secret)? else { return Ok(gone(&board.brand)) };
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], qr::svg(&(board.guest_url() + &path(&card)))?).into_response())
}

async fn leave_contact(
    State(board): State<Shared>,
    Path(secret): Path<String>,
    Form(fields): Form<ContactFields>,
) -> Answer<Response> {
    let board = &mut *board.lock();
    let Some((entry, card)) = board.store.find_card(&secret)? else { return Ok(gone(&board.brand)) };
    let Some(contact) = board.brand.consent.as_deref().and_then(|consent| fields.accept(consent)) else {
        return Ok((StatusCode::UNPROCESSABLE_ENTITY, card_page(board, &entry, &card, Some(&fields))?).into_response());
    };
    board.store.add_contact(&entry.score.id, &contact)?;
    Ok(Redirect::to(&format!("{}#contact", path(&card))).into_response())
}

async fn erase_contact(State(board): State<Shared>, Path(secret): Path<String>) -> Answer<Response> {
    let board = &mut *board.lock();
    let Some((entry, card)) = board.store.find_card(&secret)? else { return Ok(gone(&board.brand)) };
    if card.has_contact {
        board.store.erase_contacts(Some(&entry.score.id))?;
    }
    Ok(Redirect::to(&format!("{}#contact", path(&card))).into_response())
}

impl ContactFields {
    /// Returns the contact, if it is whole and its visitor agreed to these very words.
    fn accept(&self, consent: &str) -> Option<Contact> {
        let [name, address] = [self.name.trim(), self.address.trim()];
        let is_line =
            |text: &str| (1..=MAX_FIELD_LETTERS).contains(&text.chars().count()) && !text.contains(char::is_control);
        let is_email = address.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'));
        let is_phone = address.matches(|letter: char| letter.is_ascii_digit()).count() >= MIN_PHONE_DIGITS;
        // A browser sends each line break as CR LF.
        let has_agreed = self.consent.split_whitespace().eq(consent.split_whitespace());
        (is_line(name) && is_line(address) && (is_email || is_phone) && has_agreed).then(|| Contact {
            time: now(),
            name: name.into(),
            address: address.into(),
            consent: consent.into(),
        })
    }
}

fn words(board: &mut Board, entry: &StoredRound, card: &Card) -> Result<CardWords> {
    let Score { ticket, name, gifts, seconds, effort, .. } = &entry.score;
    let texts = &board.brand.texts;
    let seconds = texts.numbers.write(*seconds, 1);
    let result = match board.store.rank_of(entry)? {
        Some((rank, players)) => {
            texts.say(Text::Result, &[("found", gifts), ("seconds", &seconds), ("rank", &rank), ("players", &players)])
        }
        None => texts.say(Text::CardFigures, &[("found", gifts), ("seconds", &seconds)]),
    };
    let mut details = texts.say(
        Text::Effort,
        &[("litres", &effort.litres.round()), ("kilograms", &effort.kilograms.round()), ("strokes", &effort.strokes)],
    );
    if entry.day.is_some() {
        details += &local_time(entry.time, " · %Y-%m-%d");
    }
    Ok(CardWords { name: name.clone(), result, details, ticket: ticket.clone(), proof: card.proof.clone() })
}

/// `refused` is what the visitor typed, if that would not do.
fn card_page(board: &mut Board, entry: &StoredRound, card: &Card, refused: Option<&ContactFields>) -> Result<Response> {
    let CardWords { name, result, details, ticket, proof } = words(board, entry, card)?;
    let brand = &board.brand;
    let say = |text| brand.texts.say(text, &[]);
    let picture = format!("{}/card.png", path(card));
    let alt =
        format!("{name}. {result}. {details}. {} {ticket}. {} {proof}", say(Text::CardTicket), say(Text::CardProof));
    let body = html! {
        main {
            img #card src=(picture) alt=(alt) width=(CARD_PIXELS.x) height=(CARD_PIXELS.y);
            div {
                a #save .button href=(picture) download={ (ticket) ".png" } { (say(Text::CardSave)) }
                p { (say(Text::CardKeep)) }
                (contact_form(brand, card, refused))
            }
        }
    };
    Ok(page(&brand.title, brand.texts.language, "guest", body).into_response())
}

/// A stored contact is never shown, since a card's address may be passed on.
fn contact_form(brand: &Brand, card: &Card, refused: Option<&ContactFields>) -> Markup {
    let say = |text| brand.texts.say(text, &[]);
    html! {
        @if card.has_contact {
            form #contact method="post" action={ (path(card)) "/erase" } {
                p #message role="status" { (say(Text::ContactKept)) }
                button .quiet { (say(Text::ContactErase)) }
            }
        } @else if let Some(consent) = &brand.consent {
            form #contact method="post" action={ (path(card)) "#contact" } {
                h2 { (say(Text::ContactHeading)) }
                @if refused.is_some() { p #message .refused role="alert" { (say(Text::ContactRefused)) } }
                label {
                    (say(Text::ContactName))
                    input name="name" value=[refused.map(|typed| &typed.name)] maxlength=(MAX_FIELD_LETTERS) autocomplete="name" required;
                }
                label {
                    (say(Text::ContactAddress))
                    input name="address" value=[refused.map(|typed| &typed.address)] maxlength=(MAX_FIELD_LETTERS)
                        autocomplete="email" inputmode="email" autocapitalize="off" required;
                }
                label .consent { input name="consent" type="checkbox" value=(consent) required; span { (consent) } }
                button { (say(Text::ContactSend)) }
            }
        }
    }
}

fn gone(brand: &Brand) -> Response {
    let body = html! { main { div { h1 { (brand.title) } p #message role="alert" { (brand.texts.say(Text::CardGone, &[])) } } } };
    (StatusCode::NOT_FOUND, page(&brand.title, brand.texts.language, "guest", body)).into_response()
}
