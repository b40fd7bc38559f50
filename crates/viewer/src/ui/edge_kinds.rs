//! The choice of a board's edges, each with a diagram.

use egui::{Color32, DragValue, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2};
use teralife_core::{Edges, Side, Topology};

use super::{Scene, widgets::hint};
use crate::editor::Command;

/// Sides of one colour are joined so that their arrows agree.
const PAIR_COLOURS: [Color32; 2] = [Color32::from_rgb(0x4d, 0xa3, 0xff), Color32::from_rgb(0xf0, 0x9a, 0x36)];

fn kinds() -> [(&'static str, Topology); 8] {
    [
        ("Endless: it grows as needed", Edges::Grow.into()),
        ("Dead: nothing lives outside", Edges::Dead.into()),
        ("Wrapped: a torus", Edges::Wrap.into()),
        ("Tube, endless across", Topology::TORUS.growing([true, false])),
        ("Strip, endless across", Topology::PLANE.growing([true, false])),
        ("Klein bottle", Edges::Klein.into()),
        ("Cross-surface", Edges::Cross.into()),
        ("Sphere: makes it square", Edges::Sphere.into()),
    ]
}

/// Gives the two ends of a side, the top or left end first.
fn ends(rect: Rect, side: Side) -> [Pos2; 2] {
    match side {
        Side::Top => [rect.left_top(), rect.right_top()],
        Side::Bottom => [rect.left_bottom(), rect.right_bottom()],
        Side::Left => [rect.left_top(), rect.left_bottom()],
        Side::Right => [rect.right_top(), rect.right_bottom()],
    }
}

fn diagram(ui: &mut Ui, topology: Topology) {
    let rect = ui.allocate_exact_size(Vec2::splat(34.0), Sense::empty()).0.shrink(5.0);
    let plain = ui.visuals().text_color();
    for side in Side::ALL {
        let [start, end] = ends(rect, side);
        let grows = topology.grows[side.axis()];
        let Some(join) = topology.beyond(side) else {
            let (width, gap) = if grows { (1.0, 3.0) } else { (2.0, 0.0) };
            ui.painter().extend(Shape::dashed_line(&[start, end], Stroke::new(width, plain), 2.0, gap));
            continue;
        };
        let colour = PAIR_COLOURS[usize::from(side != Side::Top && join.side != Side::Top)];
        let is_second = side as usize > join.side as usize;
        let along = (end - start).normalized() * if is_second && join.reversed { -4.5 } else { 4.5 };
        let middle = start.lerp(end, if is_second && join.shift != 0 { 0.75 } else { 0.5 });
        let arrow = vec![middle + along, middle - along + along.rot90(), middle - along - along.rot90()];
        ui.painter().line_segment([start, end], Stroke::new(1.5, colour));
        ui.painter().add(Shape::convex_polygon(arrow, colour, Stroke::NONE));
    }
}

/// Shows a control for the shift of a torus or of a Klein bottle's twisted sides. Gives the topology if it is changed.
fn shifted(ui: &mut Ui, topology: Topology) -> Option<Topology> {
    let mut joins = [Side::Top, Side::Left].into_iter().filter_map(|side| Some((side, topology.beyond(side)?)));
    let first = joins.clone().next()?;
    let (side, join) = joins.find(|(_, join)| join.reversed || join.shift != 0).unwrap_or(first);
    if join.reversed {
        let mut is_shifted = join.shift != 0;
        let response = ui.checkbox(&mut is_shifted, "Shifted by one cell, if the twisted side is even");
        return response.changed().then(|| topology.twisted(side, -i32::from(is_shifted)));
    }
    let mut shift = -join.shift;
    let value = DragValue::new(&mut shift).range(-1_000_000..=1_000_000).update_while_editing(false);
    ui.add(value.prefix("Shifted by ").suffix(" cells")).changed().then(|| topology.shifted(side, -shift))
}

pub fn show(ui: &mut Ui, scene: &mut Scene) {
    let present = scene.status.board.spec.topology;
    let growing_axes = |topology: Topology| topology.grows.iter().filter(|&&grows| grows).count();
    for (label, kind) in kinds() {
        let is_chosen = kind.fixed().edges() == present.fixed().edges() && growing_axes(kind) == growing_axes(present);
        ui.horizontal(|ui| {
            diagram(ui, if is_chosen { present } else { kind });
            if ui.radio(is_chosen, label).clicked() && !is_chosen {
                scene.ask(Command::SetEdges(kind));
            }
        });
        let can_shift = matches!(kind.fixed().edges(), Edges::Wrap | Edges::Klein) && growing_axes(kind) == 0;
        if is_chosen
            && can_shift
            && let Some(topology) = ui.indent(label, |ui| shifted(ui, present)).inner
        {
            scene.ask(Command::SetEdges(topology));
        }
    }
    hint(ui, "Sides of one colour are joined, arrow to arrow. The rule box takes any of Golly's suffixes.");
}
