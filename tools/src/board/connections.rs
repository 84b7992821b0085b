//! HTTP and HTTPS on one port, so that a firewall needs only the one opened.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

/// A connection that asks for nothing for this long is closed.
const MAX_IDLE: Duration = Duration::from_secs(5);
/// After this long a connection takes no more requests, and has as long again to read its last answer.
const MAX_AGE: Duration = Duration::from_secs(60);
/// Every TLS connection starts with this byte, and no HTTP request does.
const TLS_HANDSHAKE: u8 = 0x16;

/// Who is asking. Every request has one among its extensions.
#[derive(Clone, Copy)]
pub struct RemotePeer {
    /// It is this computer, so nothing crosses a network.
    pub is_local: bool,
    pub is_encrypted: bool,
    /// The address of this computer that it connected to.
    pub reached_at: SocketAddr,
}

pub async fn serve(mut listener: TcpListener, tls: TlsAcceptor, routes: Router) -> ! {
    loop {
        let (stream, from) = Listener::accept(&mut listener).await;
        tokio::spawn(greet(stream, from, tls.clone(), routes.clone()));
    }
}

/// Returns the addresses at which other devices can reach a board that listens on `listening`.
pub fn network_addresses(listening: SocketAddr) -> Vec<SocketAddr> {
    let addresses = if_addrs::get_if_addrs().unwrap_or_default().into_iter().map(|interface| interface.ip());
    addresses
        .filter(|address| !address.is_loopback())
        .filter(|&address| address == listening.ip() || (listening.ip().is_unspecified() && address.is_ipv4()))
        .map(|address| SocketAddr::new(address, listening.port()))
        .collect()
}

async fn greet(stream: TcpStream, from: SocketAddr, tls: TlsAcceptor, routes: Router) -> io::Result<()> {
    let mut first = [0];
    timeout(MAX_IDLE, stream.peek(&mut first)).await??;
    stream.set_nodelay(true)?;
    let reached_at = stream.local_addr()?;
    let is_local = from.ip().to_canonical().is_loopback() || from.ip() == reached_at.ip();
    let reached_at = SocketAddr::new(reached_at.ip().to_canonical(), reached_at.port());
    let peer = RemotePeer { is_local, is_encrypted: first == [TLS_HANDSHAKE], reached_at };
    if peer.is_encrypted {
        answer(timeout(MAX_IDLE, tls.accept(stream)).await??, peer, routes).await;
    } else {
        answer(stream, peer, routes).await;
    }
    Ok(())
}

async fn answer(stream: impl AsyncRead + AsyncWrite + Unpin, peer: RemotePeer, routes: Router) {
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request| {
        request.extensions_mut().insert(peer);
        routes.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(MAX_IDLE);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
    if timeout(MAX_AGE, &mut connection).await.is_err() {
        connection.as_mut().graceful_shutdown();
        timeout(MAX_AGE, connection).await.ok();
    }
}
