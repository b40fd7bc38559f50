//! What the renderer makes of a board.

use image::RgbaImage;
use teralife_core::{EngineKind, SLICE, Soup};
use teralife_gpu::render::{Camera, Colouring, Downsampler, LOOKS_TO_SETTLE, Pixel, Point, Style, Theme};
use teralife_sim::{DEFAULT_BUDGET, ImageRenderer};
use teralife_testing::{factory, gpu};
use teralife_viewer::editor::Command::*;

use crate::user::{User, rule};

fn image_renderer(side: u32) -> ImageRenderer {
    ImageRenderer::new(&gpu(), side.to_string().parse().unwrap()).unwrap()
}

fn picture(user: &mut User, side: u32, scale: f64, style: &Style) -> RgbaImage {
    let camera = Camera { scale, ..Camera::new(1.0, 1.0) };
    image_renderer(side).take(&mut user.0.simulation, user.0.document.revision, &camera, style).unwrap()
}

fn by_density() -> Style {
    Style { colouring: Colouring::Density, ..Style::default() }
}

fn colour(image: &RgbaImage, x: u32, y: u32) -> [u8; 3] {
    image[(x, y)].0[..3].try_into().unwrap()
}

#[test]
fn one_glider_is_visible_in_a_512_pixel_picture_of_a_32768_board() {
    for kind in [EngineKind::Gpu, EngineKind::Cpu] {
        let mut user = User::with(factory(kind), "32768", DEFAULT_BUDGET);
        let image = picture(user.pastes("bo$2bo$3o!", 6432, -3168), 512, 1.0 / 64.0, &by_density());
        let bright: Vec<_> =
            image.enumerate_pixels().filter(|(.., pixel)| pixel[1] > 80).map(|(x, y, _)| (x, y)).collect();
        assert_eq!(bright, [(356, 206)], "{kind}");
        let metered = picture(&mut user, 512, 1.0 / 64.0, &Style::default());
        assert_eq!(colour(&metered, 356, 206), Style::default().palette.alive, "{kind}");
    }
}

#[test]
fn both_engines_give_the_same_picture_at_every_zoom() {
    let mut users = [EngineKind::Gpu, EngineKind::Cpu].map(|kind| {
        let mut user = User::with(factory(kind), "3001x2500", DEFAULT_BUDGET);
        user.does([
            rule("345/2/5"),
            Randomise(Soup::new(0.2, 1), Some("2900x1000".parse().unwrap())),
            SetStep(9),
            Step,
        ]);
        user
    });
    for scale in [20.0, 1.0, 0.5, 0.3, 0.11, 0.06, 0.03, 0.011, 0.004] {
        let [on_gpu, on_cpu] = users.each_mut().map(|user| picture(user, 100, scale, &Style::default()));
        assert!(on_gpu == on_cpu, "at {scale}");
        assert_ne!(colour(&on_gpu, 50, 50), Style::default().palette.outside);
    }
}

#[test]
fn far_out_a_fine_stripe_is_an_even_shade_with_no_moire() {
    let mut user = User::new("1024");
    user.pastes(&format!("{}!", "1024o2$".repeat(512)), 0, 0);
    for scale in [0.13, 0.21, 0.37] {
        let image = picture(&mut user, 64, scale, &by_density());
        assert!(image.pixels().all(|pixel| pixel == &image[(0, 0)]), "at {scale}");
        assert!((100..180).contains(&image[(0, 0)][1]));
    }
}

#[test]
fn each_pixel_shows_the_state_of_the_cell_that_a_click_there_would_hit() {
    let mut user = User::new("40");
    let style = Style { grid_lines: false, ..Style::default() };
    user.does([rule("34/2/6H"), Randomise(Soup::new(0.4, 1), None), SetStep(5), Step]);
    let states = teralife_testing::cells_on(user.0.simulation.cells());
    for hexagonal in [false, true] {
        let camera = Camera {
            scale: 13.3,
            hexagonal,
            centre: Point::default().plus([1.37, -2.21]),
            ..Camera::new(128.0, 128.0)
        };
        let image = image_renderer(128).take(&mut user.0.simulation, 1, &camera, &style).unwrap();
        let wrong = image.enumerate_pixels().filter(|&(x, y, _)| {
            let cell = camera.cell(Pixel { x: f64::from(x) + 0.5, y: f64::from(y) + 0.5 });
            let state = states.iter().find(|live| (live.0, live.1) == (cell.x, cell.y)).map_or(0, |live| live.2);
            colour(&image, x, y)
                .iter()
                .zip(style.palette.of_state(state, &user.0.spec().rule))
                .any(|(a, b)| a.abs_diff(b) > 1)
        });
        assert!(wrong.count() < 8, "hexagonal: {hexagonal}");
    }
}

#[test]
fn trails_mark_births_and_deaths() {
    let mut user = User::new("9");
    let style = Style { trails: true, ..Style::default() };
    let mut image_renderer = image_renderer(80);
    let camera = Camera { scale: 10.0, ..Camera::new(1.0, 1.0) };
    user.pastes("3o!", 0, 0);
    image_renderer.take(&mut user.0.simulation, 1, &camera, &style).unwrap();
    let image = image_renderer.take(&mut user.does([StepOne]).0.simulation, 2, &camera, &style).unwrap();
    let found = [(45, 45), (45, 35), (35, 45), (35, 35)].map(|(x, y)| colour(&image, x, y));
    assert_eq!(found, [style.palette.alive, style.palette.born, style.palette.faded, style.palette.dead]);
}

#[test]
fn from_afar_ash_is_dim_oscillators_are_brighter_and_fire_is_hot_in_every_theme() {
    let blocks = format!("{0}${0}7$", "2o6b".repeat(32)).repeat(32) + "!";
    let blinkers = format!("{}8$", "3o5b".repeat(32)).repeat(32) + "!";
    for kind in [EngineKind::Cpu, EngineKind::Gpu] {
        let mut user = User::with(factory(kind), "1024", DEFAULT_BUDGET);
        user.does([Randomise(Soup::new(0.4, 1), Some("200".parse().unwrap()))]);
        user.pastes(&blocks, -300, 0).pastes(&blinkers, 300, 0);
        let mut renderer = image_renderer(64);
        for _ in 0..LOOKS_TO_SETTLE {
            let revision = user.does([StepOne]).0.document.revision;
            renderer.observe(&mut user.0.simulation, revision).unwrap();
        }
        for theme in Theme::ALL {
            let style = Style { palette: theme.palette(), ..Style::default() };
            let camera = Camera { scale: 1.0 / 16.0, ..Camera::new(1.0, 1.0) };
            let image = renderer.take(&mut user.0.simulation, user.0.document.revision, &camera, &style).unwrap();
            let contrast = |x| {
                colour(&image, x, 32).iter().zip(style.palette.dead).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>()
            };
            let [blocks, fire, blinkers] = [13, 32, 50].map(contrast);
            assert!(0 < blocks && blocks < blinkers && blinkers < fire, "{kind} {theme:?}: {blocks} {blinkers} {fire}");
        }
    }
}

#[test]
fn every_tenth_grid_line_is_bolder() {
    let image = picture(&mut User::new("64"), 440, 20.0, &Style::default());
    let line = |column: u32| colour(&image, 220 + 20 * column, 230)[1];
    let lines: Vec<_> = (0..=10).map(line).collect();
    let brightest_between = lines[1..10].iter().max().unwrap();
    assert!(lines[0].min(lines[10]) > brightest_between + 10, "{lines:?}");
}

#[test]
fn where_the_overview_stands_in_for_history_cells_it_has_their_colour() {
    let mut user = User::new("2048");
    user.does([rule("LifeHistory"), Randomise(Soup::new(0.5, 1), None), SetStep(200), Step]);
    let mut downsampler = Downsampler::new(&gpu());
    let simulation = &user.0.simulation;
    while downsampler.overview.refresh(simulation.cells(), 1, simulation.generation(), SLICE).unwrap().is_none() {}
    let [red, green, blue] = downsampler.shades().mean_colour(&Style::default().palette).unwrap();
    assert!(red < 20 && green < 60 && blue > 100, "most cells are the blue of the trail: {red} {green} {blue}");
}

#[test]
fn the_plane_looks_the_same_far_from_its_cells_as_near_them() {
    let mut user = User::new("9");
    user.does([OpenBuiltIn("glider")]);
    let style = Style { grid_lines: true, ..Style::default() };
    let [near, far] = [1000, 1_000_000_000_000_000_000].map(|at| {
        let camera = Camera { scale: 16.0, centre: teralife_core::Coord::new(at, -at).into(), ..Camera::new(1.0, 1.0) };
        image_renderer(200).take(&mut user.0.simulation, user.0.document.revision, &camera, &style).unwrap()
    });
    assert!(near == far && colour(&near, 12, 12) == style.palette.dead);
}
