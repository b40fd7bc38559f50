//! Pictures and films.

use std::{fs::File, io::BufReader};

use image::{AnimationDecoder, RgbaImage, codecs::gif::GifDecoder};

use crate::place::Place;

fn frames(place: &Place, name: &str) -> Vec<image::Frame> {
    GifDecoder::new(BufReader::new(File::open(place.path(name)).unwrap()))
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap()
}

/// The middles of a 3x3 picture's cells, on the pink theme.
fn cells(image: &RgbaImage) -> String {
    (0..9).map(|cell| if image[(cell % 3 * 10 + 5, cell / 3 * 10 + 5)][0] > 200 { '*' } else { '.' }).collect()
}

#[test]
fn a_picture_shows_the_region_at_generation_n_with_no_display() {
    let place = Place::new();
    let arguments = "render --pattern glider -g 4 --region 0,0,3,3 --image-size 30x30 --theme pink -o g.png";
    place.run_with(&[("DISPLAY", ""), ("WAYLAND_DISPLAY", "")], arguments).ok();
    assert_eq!(cells(&image::open(place.path("g.png")).unwrap().into_rgba8()), ".*...****");
}

#[test]
fn a_gif_has_a_frame_for_every_step_at_the_frame_rate_and_loops_without_a_stutter() {
    let place = Place::new();
    let options = "--size 3 --image-size 30 --theme pink --generations-per-frame 3 --fps 5";
    place.run(&format!("render --pattern blinker -g 6 {options} -o b.gif")).ok();
    let frames = frames(&place, "b.gif");
    assert!(frames.iter().map(|frame| cells(frame.buffer())).eq(["...***...", ".*..*..*."]));
    assert_eq!(frames[1].delay().numer_denom_ms(), (200, 1));
}

#[test]
fn a_zoom_starts_on_a_few_cells_and_ends_on_the_whole_board() {
    let place = Place::new();
    place.run("render --pattern block --size 32 -g 8 --zoom-out --image-size 64 --theme pink -o z.gif").ok();
    let lit = |frame: &image::Frame| frame.buffer().pixels().filter(|pixel| pixel[0] > 200).count();
    let lit: Vec<_> = frames(&place, "z.gif").iter().map(lit).collect();
    assert!(lit[0] > 3500 && lit[8] == 16 && lit.is_sorted_by(|a, b| a >= b), "{lit:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn an_mp4_is_made_by_ffmpeg_or_refused_without_it() {
    let place = Place::new();
    let arguments = "render --size 50 -g 9 --image-size 51x33 --output=-http:film.mp4";
    place.run_with(&[("PATH", "/nowhere")], arguments).fails(1, "needs ffmpeg");
    assert_eq!(place.names(), [""; 0]);
    place.run(arguments).ok();
    let mut probe = place.program("ffprobe");
    probe.args("-v error -show_entries stream=width,height,nb_frames -of csv file:-http:film.mp4".split(' '));
    assert_eq!(crate::place::Ran::of(probe, "").ok().out.trim(), "stream,52,34,10");
}

#[test]
fn a_film_in_activity_colours_opens_on_fire_and_leaves_the_cells_alone() {
    let place = Place::new();
    place.run("render --size 1024 --seed 1 -g 2 --image-size 64 --colour activity -o a.gif").ok();
    let first = frames(&place, "a.gif").remove(0).into_buffer();
    assert!(first.pixels().filter(|pixel| pixel[0] / 2 > pixel[2]).count() > 2000);
    place.run("render --pattern blinker -g 1 --size 3 --image-size 30 --theme pink --colour activity -o b.gif").ok();
    assert!(frames(&place, "b.gif").iter().map(|frame| cells(frame.buffer())).eq(["...***...", ".*..*..*."]));
}

#[test]
fn a_caption_lies_under_the_board_and_changes_with_the_generation() {
    let place = Place::new();
    for (width, height) in [(200, 200), (500, 300), (800, 400), (1920, 1080)] {
        place.run(&format!("render --pattern block -g 2 --caption --image-size {width}x{height} -o c.gif")).ok();
        let frames = frames(&place, "c.gif");
        let [first, second] = [0, 1].map(|index| frames[index].buffer());
        assert_eq!(first.dimensions(), (width, height));
        let changed: Vec<_> = first.enumerate_pixels().filter(|&(x, y, pixel)| *pixel != second[(x, y)]).collect();
        assert!(!changed.is_empty() && changed.iter().all(|&(_, y, _)| y > height - 60), "{width}x{height}");
    }
    place.run("render --caption --image-size 64 -o c.png").fails(2, "at least 200x200");
}
