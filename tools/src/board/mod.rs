//! `firn board`: one leaderboard for an event's headsets, with a page for the TV and one for the operator.

mod desk;
mod export;
mod gate;
mod headsets;
mod operator;
mod store;
mod tv;
mod web;
mod yard;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use game_hohohunt::brand::Brand;
use game_hohohunt::records::{self, Records};
use store::Store;

const PORT: u16 = 8024;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the board's database [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Where to listen. Headsets need this computer's address on their network, or 0.0.0.0
    #[arg(long, value_name = "ADDRESS[:PORT]", default_value = "127.0.0.1:8024", value_parser = parse_address)]
    listen: SocketAddr,
    /// A sponsor's folder, with its brand.toml
    #[arg(long, value_name = "DIR")]
    brand: Option<PathBuf>,
    /// Add the rounds in these headsets' records.jsonl files, and exit. The board may be running
    #[arg(long, value_name = "FILE", num_args = 1..)]
    merge: Vec<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let brand = arguments.brand.as_deref().map(Brand::read).transpose()?.unwrap_or_default();
    let path = arguments.data.map_or_else(|| crate::data_folder("board"), Ok)?.join("board.sqlite");
    let mut store = Store::open(&path).with_context(|| path.display().to_string())?;
    if !arguments.merge.is_empty() {
        return merge(&mut store, arguments.merge);
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::bind(arguments.listen).await;
        let listener = listener.with_context(|| format!("listening on {}", arguments.listen))?;
        announce(listener.local_addr()?, &store);
        web::serve(listener, store, brand).await
    })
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
        Ok((path, records.rounds))
    };
    for (path, rounds) in paths.into_iter().map(read).collect::<Result<Vec<_>>>()? {
        println!("{}: {} rounds, {} of them new", path.display(), rounds.len(), store.add(&rounds, 0)?);
    }
    Ok(())
}

fn announce(mut address: SocketAddr, store: &Store) {
    let listening = address.ip();
    if listening.is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    println!(
        "TV:        http://{address}/\nOperator:  http://{address}/operator\nPIN:       {}\nToken:     {}",
        store.pin, store.token
    );
    if listening.is_loopback() {
        tracing::info!("only this computer can reach the board. For headsets, add --listen 0.0.0.0");
        return;
    }
    let own = if_addrs::get_if_addrs().unwrap_or_default().into_iter().map(|interface| interface.ip());
    for own in
        own.filter(|&own| own == listening || (listening.is_unspecified() && own.is_ipv4() && !own.is_loopback()))
    {
        println!("Headsets:  --board http://{} --token {}", SocketAddr::new(own, address.port()), store.token);
    }
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.replace("localhost", "127.0.0.1");
    let address = text.parse().or_else(|_| text.parse::<IpAddr>().map(|address| SocketAddr::new(address, PORT)));
    address.map_err(|_| format!("write it as 0.0.0.0, or as 192.168.1.20:{PORT}"))
}
