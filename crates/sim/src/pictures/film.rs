//! Streams frames into a GIF, or through ffmpeg into an MP4.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use image::RgbaImage;
use teralife_core::{Size, installing, text::printable};
use teralife_formats::{Error as FileError, safe_file::SafeFile};

use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilmKind {
    Gif,
    Mp4,
}

impl FilmKind {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gif" => Some(Self::Gif),
            "mp4" => Some(Self::Mp4),
            _ => None,
        }
    }
}

/// Players want even sides and this pixel format, and guess at the colours of a film that does not name them.
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
#[cfg(windows)]
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
/// Without this flag, a console program that is started from a window opens a console of its own.
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// A running ffmpeg, which is killed on drop, and the file that takes its error messages.
struct Ffmpeg(Child, File);

impl Ffmpeg {
    fn start(output: &Path, size: Size, frames_a_second: f64) -> io::Result<Self> {
        let mut command = Command::new("ffmpeg");
        let log = tempfile::tempfile()?;
        command.args("-v error -y -f rawvideo -pix_fmt rgba".split(' '));
        command.args(["-s", &size.to_string(), "-r", &frames_a_second.to_string(), "-i", "-"]);
        command.args(["-vf", FILTERS]);
        command.args("-c:v h264 -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv".split(' '));
        command.args(["-f", "mp4"]);
        // The prefix keeps a name from being taken for an option or an address.
        let mut name = std::ffi::OsString::from("file:");
        name.push(output);
        // Ctrl+C is for this process, which then ends the film in good order.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW,
        );
        match command.arg(name).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err(io::Error::other(format!(
                "an MP4 needs ffmpeg, which is not installed ({}); a GIF does not",
                installing::FFMPEG
            ))),
            child => Ok(Self(child?, log)),
        }
    }

    fn finish(&mut self) -> io::Result<()> {
        let status = self.0.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut complaint = String::new();
        self.1.rewind().and_then(|()| self.1.read_to_string(&mut complaint))?;
        let cause = complaint.lines().next().map_or(status.to_string(), printable);
        Err(io::Error::other(format!("ffmpeg failed: {cause}")))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

enum Encoder {
    /// The encoder, and the previous frame.
    Gif(Box<gif::Encoder<BufWriter<File>>>, RgbaImage),
    Mp4(Ffmpeg),
}

/// Turns the image into a frame that follows `last`, and stores the image in `last`.
fn gif_frame(mut image: RgbaImage, last: &mut RgbaImage) -> gif::Frame<'static> {
    // Fewer shades nearly always fit a palette exactly, and pack far smaller.
    image.iter_mut().for_each(|level| *level = level.checked_add(4).map_or(255, |level| level & !7));
    let before = std::mem::replace(last, image.clone());
    // If little has changed, the unchanged pixels are made transparent so that the previous frame shows through.
    if 5 * image.pixels().zip(before.pixels()).filter(|(new, old)| new == old).count() > image.len() {
        image.pixels_mut().zip(before.pixels()).filter(|(new, old)| new == old).for_each(|(new, _)| new.0 = [0; 4]);
    }
    gif::Frame::from_rgba_speed(image.width() as u16, image.height() as u16, &mut image, 10)
}

/// How long a GIF shows the frame of this number, from 1. Delays are hundredths of a second, so rounding is carried over.
/// Viewers slow down delays under 2.
pub(super) fn gif_delay(frame: u64, frames_a_second: f64) -> u16 {
    let [start, end] = [frame - 1, frame].map(|frames| (frames as f64 * 100.0 / frames_a_second).round());
    ((end - start) as u16).max(2)
}

/// A film that is being written. The file appears, whole, when the film is finished.
pub struct Film {
    encoder: Encoder,
    file: SafeFile,
    path: PathBuf,
    frames_a_second: f64,
    pub frames: u64,
}

impl Film {
    pub fn create(path: &Path, kind: FilmKind, size: Size, frames_a_second: f64) -> Result<Self> {
        let create = || {
            let file = SafeFile::create(path)?;
            let encoder = match kind {
                FilmKind::Mp4 => Encoder::Mp4(Ffmpeg::start(file.path(), size, frames_a_second)?),
                FilmKind::Gif => {
                    let stream = BufWriter::new(file.file().try_clone()?);
                    let width = size.width() as u16;
                    let height = size.height() as u16;
                    let mut encoder = gif::Encoder::new(stream, width, height, &[]).map_err(io::Error::other)?;
                    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
                    Encoder::Gif(Box::new(encoder), RgbaImage::default())
                }
            };
            Ok(Self { encoder, file, path: path.into(), frames_a_second, frames: 0 })
        };
        Ok(create().map_err(|cause| FileError::Io(cause).in_file("write", path))?)
    }

    pub fn add(&mut self, image: RgbaImage) -> Result<()> {
        self.frames += 1;
        let written = match &mut self.encoder {
            Encoder::Gif(encoder, last) => {
                let mut frame = gif_frame(image, last);
                frame.delay = gif_delay(self.frames, self.frames_a_second);
                encoder.write_frame(&frame).map_err(io::Error::other)
            }
            Encoder::Mp4(ffmpeg) => {
                let written = ffmpeg.0.stdin.as_mut().map_or(Ok(()), |stdin| stdin.write_all(&image));
                written.or_else(|cause| ffmpeg.finish().and(Err(cause)))
            }
        };
        Ok(written.map_err(|cause| FileError::Io(cause).in_file("write", &self.path))?)
    }

    pub fn finish(self) -> Result<()> {
        let ended = match self.encoder {
            Encoder::Gif(encoder, _) => {
                encoder.into_inner().map_err(io::Error::other).and_then(|mut stream| stream.flush())
            }
            Encoder::Mp4(mut ffmpeg) => ffmpeg.finish(),
        };
        Ok(ended.and_then(|()| self.file.commit()).map_err(|cause| FileError::Io(cause).in_file("write", self.path))?)
    }
}
