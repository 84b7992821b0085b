//! The self-signed certificate that keeps the operator's PIN off the venue's network.

use std::sync::Arc;

use anyhow::Result;
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair};
use ring::digest::{SHA256, digest};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;
use tokio_rustls::rustls::{ServerConfig, crypto};

pub struct Certificate {
    pub der: Vec<u8>,
    /// The key, in PKCS #8.
    pub private_key: Vec<u8>,
}

impl Certificate {
    /// It is valid from 1975 to 4096, so a wrong clock cannot spoil it.
    pub fn generate() -> Result<Self> {
        let key = KeyPair::generate()?;
        let mut parameters = CertificateParams::new(["localhost".to_owned()])?;
        parameters.distinguished_name.push(DnType::CommonName, "Firn board");
        parameters.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
        Ok(Self { der: parameters.self_signed(&key)?.der().to_vec(), private_key: key.serialize_der() })
    }

    /// Returns its SHA-256, as a browser shows it.
    pub fn fingerprint(&self) -> String {
        let bytes: Vec<_> = digest(&SHA256, &self.der).as_ref().iter().map(|byte| format!("{byte:02X}")).collect();
        bytes.join(" ")
    }

    pub fn into_acceptor(self) -> Result<TlsAcceptor> {
        let key = PrivatePkcs8KeyDer::from(self.private_key).into();
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is far quicker to build than aws-lc")]
        let provider = Arc::new(crypto::ring::default_provider());
        let config = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let config = config.with_no_client_auth().with_single_cert(vec![self.der.into()], key)?;
        Ok(Arc::new(config).into())
    }
}
