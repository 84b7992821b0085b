//! One round on the operator's page, with all that can be done to it.

use hohohunt_event::score::Score;
use maud::{Markup, html};

use super::card;
use super::operator_page::{day_menu, describe};
use super::store::{Card, StoredRound, Today, local_time};

pub fn round_row(entry: &StoredRound, card: Option<&Card>, today: &Today) -> Markup {
    let Score { id, ticket, name, gifts, seconds, rules, .. } = &entry.score;
    html! {
        li {
            p {
                b .ticket { (ticket) } " " (gifts) "★ in " (format!("{seconds:.1}\u{a0}s"))
                @if let Some((place, _)) = today.find(id) { ", rank " (place + 1) }
                small {
                    @if let Some(day) = entry.day { "Day " (day) } @else { "No day" }
                    " · " (local_time(entry.time, "%a %H:%M")) " · " (describe(*rules))
                    @if let Some(card) = card { " · proof " b .proof { (card.proof) } }
                }
            }
            form .rename method="post" action="/operator/rename" {
                input type="hidden" name="id" value=(id);
                input name="name" value=(name) required autocomplete="off" aria-label="Name";
                button { "Rename" }
            }
            .actions {
                @if let Some(card) = card { (card_controls(id, card)) }
                @if today.day.number > 1 || entry.day.is_none() {
                    details .move {
                        summary .button { "Move" }
                        form method="post" action="/operator/move" {
                            (day_menu(today.day.number, entry.day.unwrap_or(today.day.number)))
                            button .primary name="id" value=(id) { "Move" }
                        }
                    }
                }
                details .delete {
                    summary .button { "Delete" }
                    form method="post" action="/operator/delete" { button .danger name="id" value=(id) { "Delete for good" } }
                }
            }
        }
    }
}

fn card_controls(id: &str, card: &Card) -> Markup {
    html! {
        details .own-card {
            summary .button { "Card" }
            img .qr src={ (card::path(card)) "/code.svg" } alt="The card's code" loading="lazy";
            small {
                @if card.has_contact { "A contact was left." } @else if card.is_opened { "It has been opened." } @else { "Nobody has opened it." }
            }
            form method="post" action="/operator/renew-card" {
                button name="id" value=(id) data-confirm="The old card, its code and its contact will be void." { "Replace the card" }
            }
            @if card.has_contact {
                form method="post" action="/operator/erase-contact" { button .danger name="id" value=(id) { "Erase the contact" } }
            }
        }
    }
}
