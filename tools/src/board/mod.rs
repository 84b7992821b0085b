//! `firn board`: one leaderboard for an event's headsets, with a page for the TV and one for the operator.

mod card;
mod certificate;
mod connections;
mod export;
mod gate;
mod headsets;
mod names;
mod operator;
mod operator_page;
mod qr;
mod report;
mod round_row;
mod search;
mod stations;
mod store;
mod tv;
mod web;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use hohohunt_event::WaitingYards;
use hohohunt_event::brand::Brand;
use hohohunt_event::records::{self, Records};
use store::Store;
use tokio::net::TcpListener;
use web::Board;

const PORT: u16 = 8024;

#[derive(clap::Args)]
pub struct BoardArguments {
    /// The folder for the board's database [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Where to listen. Headsets need this computer's address on their network, or 0.0.0.0
    #[arg(long, value_name = "ADDRESS[:PORT]", default_value = "127.0.0.1:8024", value_parser = parse_address)]
    listen: SocketAddr,
    /// A sponsor's folder, with its brand.toml
    #[arg(long, value_name = "DIR")]
    brand: Option<PathBuf>,
    /// Where guests' phones reach the board, for the cards' QR codes [default: where the headsets reach it]
    #[arg(long, value_name = "URL", value_parser = parse_guest_url)]
    guest_url: Option<String>,
    /// Add the rounds in these headsets' records.jsonl files, and exit. The board may be running
    #[arg(long, value_name = "FILE", num_args = 1..)]
    merge: Vec<PathBuf>,
    /// Replace the operator's PIN, print it, and exit. The board may be running
    #[arg(long)]
    new_pin: bool,
    /// Replace the headsets' token, print it, and exit. The board may be running
    #[arg(long)]
    new_token: bool,
}

pub fn run(arguments: BoardArguments) -> Result<()> {
    let brand = arguments.brand.as_deref().map(Brand::read).transpose()?.unwrap_or_default();
    let path = arguments.data.map_or_else(|| crate::data_folder("board"), Ok)?.join("board.sqlite");
    let open = || Store::open(&path).with_context(|| path.display().to_string());
    if arguments.merge.is_empty() && !arguments.new_pin && !arguments.new_token {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        return runtime.block_on(async {
            // A new PIN is printed only once, so none is made until the board is sure to start.
            let listener = TcpListener::bind(arguments.listen).await;
            let listener = listener.with_context(|| format!("listening on {}", arguments.listen))?;
            serve(listener, open()?, brand, arguments.guest_url).await
        });
    }

    ensure!(path.is_file(), "{}: there is no board here. Give the --data that the board runs with", path.display());
    let mut store = open()?;
    merge(&mut store, arguments.merge)?;
    if arguments.new_pin {
        println!("PIN:       {}", store.renew_pin()?);
    }
    if arguments.new_token {
        println!("Token:     {}", store.renew_token()?);
        tracing::info!("each headset keeps its rounds until it has been given this token");
    }
    Ok(())
}

async fn serve(listener: TcpListener, store: Store, brand: Brand, guest_url: Option<String>) -> Result<()> {
    let certificate = store.certificate()?;
    store.stop_waiting_for_other_programs()?;
    let board = Board {
        store,
        brand: Arc::new(brand),
        given_guest_url: guest_url,
        reached_at: None,
        gate: gate::Gate::default(),
        headsets: headsets::Headsets::default(),
        listening: listener.local_addr()?,
        fingerprint: certificate.fingerprint(),
    };
    announce(&board)?;
    connections::serve(listener, certificate.into_acceptor()?, web::routes(board)?).await
}

fn merge(store: &mut Store, paths: Vec<PathBuf>) -> Result<()> {
    let read = |path: PathBuf| {
        let path = if path.is_dir() { path.join(records::FILE) } else { path };
        let records = Records::read(&path)?;
        ensure!(
            records.damaged_lines == 0 || !records.rounds.is_empty(),
            "{}: it holds no round of Ho-Ho Hunt",
            path.display()
        );
        let yards = WaitingYards::beside(&path.with_file_name(""));
        let rounds: Vec<_> = records.for_board().into_iter().map(|played| yards.attach(played)).collect();
        Ok((path, rounds))
    };
    for (path, rounds) in paths.into_iter().map(read).collect::<Result<Vec<_>>>()? {
        let added = store.add(&rounds, None)?;
        println!("{}: {} rounds, {} of them new", path.display(), rounds.len(), added.new);
        if added.without_day > 0 {
            println!("{} of those have no day yet. Give them one on the operator page", added.without_day);
        }
    }
    Ok(())
}

fn announce(Board { store, listening, fingerprint, .. }: &Board) -> Result<()> {
    let mut address = *listening;
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let token = store.token()?;
    let pin = store.new_pin.as_deref().unwrap_or("as before. `firn board --new-pin` makes another");
    let mut lines = format!("TV:        http://{address}/\nOperator:  http://{address}/operator\n");
    lines += &format!("PIN:       {pin}\nToken:     {token}\nSHA-256:   {fingerprint}\n");
    for address in connections::network_addresses(*listening) {
        lines +=
            &format!("Phone:     https://{address}/operator\nHeadsets:  --board http://{address} --token {token}\n");
    }
    print!("{lines}");
    if store.new_pin.is_some() {
        tracing::info!("note the PIN: it is not shown again");
    }
    if listening.ip().is_loopback() {
        tracing::info!("only this computer can reach the board. For headsets, add --listen 0.0.0.0");
    }
    Ok(())
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.replace("localhost", "127.0.0.1");
    let address = text.parse().or_else(|_| text.parse::<IpAddr>().map(|address| SocketAddr::new(address, PORT)));
    address.map_err(|_| format!("write it as 0.0.0.0, or as 192.168.1.20:{PORT}"))
}

fn parse_guest_url(text: &str) -> Result<String, String> {
    let text = text.trim().trim_end_matches('/');
    let url = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
    let is_site = url.parse::<axum::http::Uri>().is_ok_and(|uri| {
        matches!(uri.scheme_str(), Some("http" | "https")) && uri.path() == "/" && !url.contains(['?', '#'])
    });
    if is_site { Ok(url) } else { Err(format!("write it as http://192.168.1.20:{PORT}")) }
}
