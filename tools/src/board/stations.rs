//! The operator's control of the headsets and desktops: their states, their rounds and their rules.

use anyhow::Result;
use hohohunt_event::brand::{Difficulty, Round};
use hohohunt_event::messages::{Allowed, Command, EventSettings, Stage};
use hohohunt_event::score::clock;
use maud::{Markup, html};

use super::headsets::HeadsetStatus;
use super::names;
use super::operator::Fields;
use super::operator_page::{Message, describe_round};
use super::web::Board;

const LOW_BATTERY_PERCENT: u8 = 20;
const COMMANDS: [(Command, &str); 3] = [(Command::Start, "Start"), (Command::End, "End"), (Command::Reset, "Reset")];

/// Lists the stations. `operator.js` fetches it again every second.
pub fn list(board: &Board) -> Markup {
    let mut headsets: Vec<_> = board.headsets.all().collect();
    headsets.sort_by_key(|(_, headset)| (headset.label.len(), &headset.label));
    html! { ul #stations { @for (letters, headset) in headsets { (row(letters, headset)) } } }
}

fn row(letters: &str, headset: &HeadsetStatus) -> Markup {
    let battery = headset.station.as_ref().and_then(|station| station.battery);
    html! {
        li data-letters=(letters) {
            .facts {
                b .label { (headset.label) }
                @if let Some(percent) = battery {
                    span .battery .low[percent <= LOW_BATTERY_PERCENT] title="Battery" { meter max="100" low="21" optimum="100" value=(percent) {} " " (percent) "%" }
                }
                span .state .silent[!headset.is_awake()] { (state(headset)) }
            }
            @if headset.station.is_some() {
                form .orders method="post" action="/operator/order" {
                    input type="hidden" name="id" value=(letters);
                    @for (command, name) in COMMANDS {
                        @let drops_round = command == Command::Reset && headset.can_obey(Command::End);
                        button name="command" value=(name.to_lowercase()) disabled[!headset.can_obey(command)]
                            data-confirm=[drops_round.then_some("Drop this round, with no score?")] { (name) }
                    }
                }
                details .relabel {
                    summary .button { "Label" }
                    form method="post" action="/operator/label" {
                        input type="hidden" name="id" value=(letters);
                        input name="name" value=(headset.label) required autocomplete="off" aria-label="Label";
                        button .primary { "Save" }
                    }
                }
            }
        }
    }
}

fn state(headset: &HeadsetStatus) -> String {
    if !headset.is_awake() {
        return match headset.heard_at.elapsed().as_secs() / 60 {
            0 => "Asleep or out of reach".into(),
            minutes => format!("Asleep or out of reach for {minutes} min"),
        };
    }
    let Some(station) = &headset.station else {
        return "It takes no orders: it is an older game, or is recording".into();
    };
    let stage = match (station.stage, &headset.round) {
        (Stage::Vacant, _) => return "Waiting for a visitor".into(),
        (Stage::Ready, _) => "Ready to dig".into(),
        (Stage::Playing, Some((round, _))) => {
            format!("{} left, {} of {} gifts", clock(round.seconds_left), round.found, round.total)
        }
        (Stage::Playing, None) => "Playing".into(),
        (Stage::Finished, _) => "Finished".into(),
        (Stage::FreePlay, _) => "Free play".into(),
    };
    if station.is_paused { format!("Paused. {stage}") } else { stage }
}

pub fn rules_panel(board: &Board) -> Result<Markup> {
    let EventSettings { round, allowed } = board.store.settings()?;
    let round = round.unwrap_or(board.brand.round);
    Ok(html! {
        details #rules .panel .stays-open {
            summary { "Rules: " (describe_round(round)) }
            form .line method="post" action="/operator/rules" {
                span { "They hold for every headset from its next round. Rounds under other rules are ranked apart." }
                label {
                    "Seconds "
                    input name="seconds" type="number" step="any" min=(Round::SECONDS.start()) max=(Round::SECONDS.end()) value=(round.seconds) required;
                }
                select name="difficulty" aria-label="Difficulty" {
                    @for difficulty in [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard] {
                        option selected[difficulty == round.difficulty] { (format!("{difficulty:?}")) }
                    }
                }
                button .primary { "Change" }
            }
        }
        details #allowed .panel .stays-open {
            summary { "Visitors get " (describe_allowed(allowed)) }
            form .line method="post" action="/operator/allow" {
                label .tick { input type="checkbox" name="again" value="true" checked[allowed.again]; "Play again" }
                label .tick { input type="checkbox" name="free_play" value="true" checked[allowed.free_play]; "Free play" }
                label .tick { input type="checkbox" name="quit" value="true" checked[allowed.quit]; "Quit" }
                button .primary { "Allow" }
            }
        }
    })
}

fn describe_allowed(Allowed { again, free_play, quit }: Allowed) -> String {
    let rounds = if again { "any number of rounds" } else { "one round" };
    format!("{rounds}{}{}", if free_play { ", and free play" } else { "" }, if quit { ", and may quit" } else { "" })
}

pub fn order(board: &mut Board, fields: &Fields) -> Result<Message> {
    let Some((headset, command)) = board.headsets.find(&fields.id).zip(fields.command) else {
        return Ok(Message::Refused("That game is no longer running.".into()));
    };
    let verb = format!("{command:?}").to_lowercase();
    if !headset.can_obey(command) {
        return Ok(Message::Refused(format!("{} cannot {verb} now. {}.", headset.label, state(headset))));
    }
    headset.give(command);
    Ok(Message::Done(format!("Told {} to {verb}.", headset.label)))
}

pub fn relabel(board: &mut Board, fields: &Fields) -> Result<Message> {
    let Some(HeadsetStatus { station: Some(station), label, .. }) = board.headsets.find(&fields.id) else {
        return Ok(Message::Refused("That game is no longer running.".into()));
    };
    let name = match names::accept(&fields.name) {
        Ok(name) => name,
        Err(cause) => return Ok(Message::Refused(cause)),
    };
    board.store.set_label(&station.id, &name)?;
    let message = format!("{label} is now “{name}”.");
    *label = name;
    Ok(Message::Done(message))
}

pub fn change_rules(board: &mut Board, fields: &Fields) -> Result<Message> {
    let seconds = fields.seconds.trim().parse().ok().filter(|seconds| Round::SECONDS.contains(seconds));
    let Some((seconds, difficulty)) = seconds.zip(fields.difficulty) else {
        let (min, max) = Round::SECONDS.into_inner();
        return Ok(Message::Refused(format!("A round lasts {min} to {max} s, and is easy, normal or hard.")));
    };
    let round = Round { seconds, difficulty };
    board.store.set_settings(EventSettings { round: Some(round), ..board.store.settings()? })?;
    Ok(Message::Done(format!("From each headset's next round, the rules are {}.", describe_round(round))))
}

pub fn allow(board: &mut Board, &Fields { again, free_play, quit, .. }: &Fields) -> Result<Message> {
    let allowed = Allowed { again, free_play, quit };
    board.store.set_settings(EventSettings { allowed, ..board.store.settings()? })?;
    Ok(Message::Done(format!("Visitors now get {}.", describe_allowed(allowed))))
}
