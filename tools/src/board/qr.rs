//! QR codes, as pictures for a page.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use qrcode::render::svg;
use qrcode::{EcLevel, QrCode};

/// A screen is not scratched, so the code has the least redundancy, and so the largest squares.
pub fn svg(text: &str) -> Result<String> {
    Ok(QrCode::with_error_correction_level(text, EcLevel::L)?.render::<svg::Color>().build())
}

pub fn data_url(text: &str) -> Result<String> {
    Ok(format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg(text)?)))
}
