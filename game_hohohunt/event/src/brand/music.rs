//! A brand's music, decoded.

use std::io::{Cursor, ErrorKind};
use std::ops::RangeInclusive;
use std::path::Path;

use firn_engine::feedback::Track;
use firn_engine::files;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

const MAX_MEGABYTES: u64 = 64;
/// While it plays, this much at the highest rate takes about 100 MB.
const MAX_SECONDS: usize = 180;
const RATES: RangeInclusive<u32> = 8_000..=48_000;

pub fn read(path: &Path) -> Result<Track, String> {
    let bytes = files::read(path, MAX_MEGABYTES).map_err(|cause| cause.to_string())?;
    let unreadable = |cause: Error| format!("it cannot be read as MP3 or WAV: {cause}");
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let format =
        symphonia::default::get_probe().probe(&Default::default(), stream, Default::default(), Default::default());
    let mut format = format.map_err(unreadable)?;
    let codec = format.default_track(TrackType::Audio).and_then(|track| track.codec_params.as_ref()?.audio());
    let codec = codec.ok_or("it holds no sound")?;
    let rate = codec.sample_rate.unwrap_or(0);
    if !RATES.contains(&rate) {
        return Err(format!("its sample rate is {rate} Hz, but must be {} to {}", RATES.start(), RATES.end()));
    }
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()).map_err(unreadable)?;

    let mut frames = Vec::new();
    let mut samples: Vec<i16> = Vec::new();
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            Err(Error::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => {
                return Err("it is cut short".into());
            }
            Err(cause) => return Err(unreadable(cause)),
        };
        let decoded = match decoder.decode(&packet) {
            Ok(decoded) => decoded,
            // An MP3 that was cut from a longer one starts with frames that lean on what is gone.
            Err(Error::DecodeError(_)) if frames.is_empty() => continue,
            Err(cause) => return Err(unreadable(cause)),
        };
        let channels = decoded.spec().channels().count();
        if !(1..=2).contains(&channels) {
            return Err(format!("it has {channels} channels, but must be mono or stereo"));
        }
        samples.resize(decoded.samples_interleaved(), 0);
        decoded.copy_to_slice_interleaved(&mut samples);
        frames.extend(samples.chunks_exact(channels).map(|frame| [frame[0], frame[channels - 1]]));
        if frames.len() > MAX_SECONDS * rate as usize {
            return Err(format!("it is longer than the limit of {MAX_SECONDS} s. Cut it shorter, since it loops"));
        }
    }
    if frames.iter().all(|&frame| frame == [0; 2]) {
        return Err("it is silent".into());
    }
    Ok(Track { rate, frames: frames.into() })
}
