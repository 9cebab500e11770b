//! Guns and crossbows. They point along +X, and their grips hang from the origin.

use glam::{Quat, Vec3, vec3};

use super::gun_parts::{bipod, clutter, foregrip, iron_sights, magazine, reflex_sight, scope, trigger};
use super::upright;
use crate::base::math::Stretch;
use crate::props::shape::Kind;
use crate::props::shape::tests::Label;
use crate::props::shape::tests::workshop::Outline::{Round, Square};
use crate::props::shape::tests::workshop::{Workshop, ring};

/// A grip that hangs from the origin, on a gun that points along +X.
fn pistol_grip(shop: &mut Workshop, kind: Kind, rake: f32) -> Label {
    let depth = shop.any(0.034, 0.055);
    let down = vec3(-rake.to_radians().sin(), -rake.to_radians().cos(), 0.0) * shop.any(0.06, 0.12);
    let flare = shop.any(0.9, 1.25);
    let thickness = shop.any(0.024, 0.036);
    let outline = shop.pick(&[Round, Square]);
    shop.sweep(
        outline,
        &[ring(-0.12 * down.x, -0.12 * down.y, depth, thickness), ring(down.x, down.y, depth * flare, thickness)],
    );
    // A gun that is seen from afar is often modelled without one.
    if shop.chance(0.85) {
        trigger(shop, depth / 2.0 + 0.012, 0.0, 0.8);
    }
    Label { handle: Stretch { low: down, high: Vec3::ZERO }, ..upright(kind, 0.0, 0.0, Some(Vec3::X)) }
}

pub fn pistol(shop: &mut Workshop) -> Label {
    let style = shop.pick(&["automatic", "automatic", "revolver", "blaster", "machine"]);
    let rake = match style {
        "revolver" => shop.any(20.0, 50.0),
        "machine" => shop.any(0.0, 10.0),
        _ => shop.any(5.0, 25.0),
    };
    let label = pistol_grip(shop, Kind::Pistol, rake);
    let length = shop.any(0.13, 0.24);
    let height = if style == "blaster" { shop.any(0.05, 0.09) } else { shop.any(0.028, 0.048) };
    let rear = if style == "machine" { -shop.any(0.06, 0.11) } else { -shop.any(0.02, 0.045) };
    let front = if style == "automatic" { length } else { length * shop.any(0.4, 0.8) };
    let thickness = if style == "blaster" { 0.8 * height } else { 0.03 };
    shop.rod(Square, [rear, height / 2.0], [front, height / 2.0], height, thickness);
    shop.rod(Round, [0.0, 0.65 * height], [length + 0.005, 0.65 * height], 0.45 * height, 0.45 * height);
    shop.note_bore(length + 0.005, 0.65 * height);
    if style == "blaster" {
        clutter(shop, [rear, front], [0.0, height], thickness);
        if shop.chance(0.4) {
            // A second body under the hand, which is then in a frame.
            let heel = label.handle.low;
            let jaw = height * shop.any(0.3, 0.9);
            let [y, strut] = [heel.y - 0.45 * jaw, shop.any(0.03, 0.09)];
            shop.rod(Square, [heel.x - 0.03, y], [0.09 + strut, y], jaw, thickness);
            shop.rod(Square, [0.09 + strut / 2.0, y], [0.09 + strut / 2.0, 0.01], strut, thickness);
        }
    } else if shop.chance(0.8) {
        let top = if style == "revolver" { height.max(height / 2.0 + 0.023) } else { height };
        iron_sights(shop, [rear + 0.012, length - 0.015], 0.7 * height, top + 0.006);
    }
    if style == "machine" && shop.chance(0.6) {
        let below = label.handle.at(-0.8);
        shop.rod(Square, [label.handle.low.x, label.handle.low.y], [below.x, below.y], 0.03, 0.02);
    }
    if style == "automatic" && shop.chance(0.2) {
        shop.rod(Round, [length, 0.65 * height], [length + 0.13, 0.65 * height], 0.03, 0.03);
        shop.note_bore(length + 0.13, 0.65 * height);
    }
    if style == "revolver" {
        shop.rod(Round, [0.02, height / 2.0], [0.065, height / 2.0], 0.045, 0.045);
        shop.rod(Square, [rear, height - 0.005], [rear - 0.02, height + 0.001], 0.006, 0.006);
    }
    label
}

pub fn assault_rifle(shop: &mut Workshop) -> Label {
    let rake = shop.any(3.0, 32.0);
    let label = pistol_grip(shop, Kind::Rifle, rake);
    let height = shop.any(0.05, 0.11);
    let thickness = shop.any(0.035, 0.07);
    let body = shop.any(0.25, 0.45);
    shop.rod(Square, [-0.05, height / 2.0], [body, height / 2.0], height, thickness);
    let [barrel, bore] = [shop.any(0.04, 0.35), shop.any(0.016, 0.04)];
    shop.rod(Round, [body, 0.6 * height], [body + barrel, 0.6 * height], bore, bore);
    shop.note_bore(body + barrel, 0.6 * height);
    let stock = -shop.any(0.16, 0.32);
    let butt = shop.any(0.09, 0.15);
    let style = shop.pick(&["solid", "solid", "wire", "bullpup", "bullpup", "none", "tube", "thumbhole"]);
    let is_bullpup = style == "bullpup";
    match style {
        "none" => {}
        "tube" => {
            shop.rod(Round, [-0.04, 0.6 * height], [stock, 0.6 * height], 0.03, 0.03);
            let pad = shop.any(0.02, 0.09);
            shop.rod(Square, [stock, 0.75 * height], [stock, 0.75 * height - butt], pad, 0.035);
        }
        "thumbhole" => {
            let heel = label.handle.low;
            shop.rod(Square, [-0.04, 0.6 * height], [stock, 0.5 * height], 0.6 * height, 0.035);
            shop.rod(Square, [heel.x, heel.y], [stock, 0.6 * heel.y], 0.025, 0.03);
            shop.rod(Square, [stock, 0.8 * height], [stock, heel.y], 0.4 * -stock, 0.035);
        }
        "wire" => {
            let path =
                [[-0.04, 0.8 * height], [stock, 0.8 * height], [stock, 0.8 * height - butt], [-0.04, 0.2 * height]];
            for pair in path.windows(2) {
                shop.rod(Round, pair[0], pair[1], 0.016, 0.02);
            }
        }
        "bullpup" => {
            shop.rod(Square, [stock, 0.4 * height], [0.0, 0.4 * height], 1.2 * height, thickness);
            let [x, depth, slim] = [stock * shop.any(0.55, 0.8), shop.any(0.045, 0.07), shop.any(0.02, 0.032)];
            shop.marked("magazine", |shop| shop.rod(Square, [x, 0.0], [0.95 * x, -0.11], depth, slim));
        }
        _ => shop.sweep(
            Square,
            &[ring(-0.04, height / 2.0, 0.7 * height, 0.035), ring(stock, 0.8 * height - butt / 2.0, butt, 0.035)],
        ),
    }
    if !is_bullpup && shop.chance(0.85) {
        shop.marked("magazine", magazine);
    }
    if body > 0.3 && shop.chance(0.35) {
        foregrip(shop, body - 0.03, 0.0);
    }
    if barrel > 0.15 && shop.chance(0.35) {
        bipod(shop, body + 0.5 * barrel, 0.5 * height);
    }
    match shop.pick(&["scope", "iron", "iron", "ring", "clutter", "clutter"]) {
        "scope" => scope(shop, height),
        "iron" => {
            let line = height + shop.any(0.008, 0.04);
            iron_sights(shop, [0.0, body + barrel - 0.02], 0.6 * height, line);
        }
        "ring" => reflex_sight(shop, height),
        _ => clutter(shop, [-0.05, body], [0.0, height], thickness),
    }
    label
}

pub fn hunting_rifle(shop: &mut Workshop) -> Label {
    let chunky = shop.any(1.0, 1.5);
    let drop = shop.any(0.005, 0.07);
    let butt = shop.any(0.1, 0.14) * chunky;
    let [wrist, thickness] = [0.04 * chunky, 0.036 * chunky];
    let fore_end = shop.any(0.25, 0.55);
    let stock = [
        ring(-0.36, -drop - 0.03, butt, thickness),
        ring(-0.14, -drop, 0.6 * butt, thickness),
        ring(-0.1, -0.8 * drop, wrist, 0.9 * thickness),
        ring(-0.01, 0.0, wrist, 0.9 * thickness),
        ring(0.05, 0.008, 1.3 * wrist, thickness),
        ring(fore_end, 0.016, 0.8 * wrist, thickness),
    ];
    let outline = shop.pick(&[Round, Square]);
    shop.sweep(outline, &stock);
    let muzzle = fore_end + shop.any(0.08, 0.35);
    shop.rod(Round, [0.0, 0.03], [muzzle, 0.03], 0.022 * chunky, 0.022 * chunky);
    shop.note_bore(muzzle, 0.03);
    trigger(shop, 0.02, -0.45 * wrist, 0.85);
    match shop.pick(&["scope", "iron", "pump"]) {
        "scope" => scope(shop, 0.045),
        "iron" => iron_sights(shop, [0.12, muzzle - 0.02], 0.03, 0.042 + 0.014 * chunky),
        _ => shop.rod(Round, [0.6 * fore_end, 0.0], [fore_end + 0.05, 0.0], 0.05, 0.05),
    }
    if shop.chance(0.25) {
        let [drop, depth] = [shop.any(0.05, 0.1), shop.any(0.05, 0.08)];
        shop.rod(Square, [0.11, 0.0], [0.11, -drop], depth, 0.024);
    }
    if shop.chance(0.15) {
        bipod(shop, fore_end - 0.03, 0.0);
    }
    Label {
        handle: Stretch { low: stock[2].centre, high: stock[3].centre },
        ..upright(Kind::Rifle, 0.0, 0.0, Some(Vec3::X))
    }
}

/// A deep slab of a gun, as in science fiction. Its grip is the strut between a thumbhole and a stout guard.
pub fn slab_rifle(shop: &mut Workshop) -> Label {
    let [rake, depth, length] = [shop.any(15.0, 50.0).to_radians(), shop.any(0.035, 0.055), shop.any(0.08, 0.12)];
    let heel = vec3(-rake.sin(), -rake.cos(), 0.0) * length;
    let [height, thickness, front] = [shop.any(0.05, 0.13), shop.any(0.035, 0.06), shop.any(0.25, 0.5)];
    // A bullpup has most of its length behind the grip.
    let is_bullpup = shop.chance(0.4);
    let front = if is_bullpup { shop.any(0.11, 0.17) } else { front };
    shop.rod(Square, [-0.2 * heel.x, -0.2 * heel.y], [heel.x, heel.y], depth, 0.032);
    shop.rod(Square, [-0.03, height / 2.0], [front, height / 2.0], height, thickness);
    let [guard, stout, jaw] = [shop.any(0.03, 0.045), shop.any(0.008, 0.022), shop.any(0.075, 0.1)];
    shop.rod(Square, [0.4 * heel.x, -guard], [jaw, -guard], stout, 0.025);
    let belly = shop.any(0.03, 0.09);
    let end = jaw + shop.any(0.1, 1.0) * (front - jaw);
    shop.rod(Square, [jaw, -belly / 2.0], [end, -belly / 2.0], belly + 0.01, thickness);
    trigger(shop, depth / 2.0 + 0.015, 0.0, 0.0);
    let [rear, drop] = [heel.x - shop.any(0.07, 0.13), shop.any(-0.04, 0.03)];
    let butt = rear - if is_bullpup { shop.any(0.13, 0.24) } else { shop.any(0.04, 0.13) };
    if is_bullpup {
        shop.rod(Square, [butt, height / 2.0], [0.0, height / 2.0], height, thickness);
        // A stop for the other hand.
        let [size, drop] = [shop.any(0.03, 0.045), belly + shop.any(0.01, 0.03)];
        shop.rod(Square, [jaw + 0.015, -0.02], [jaw - 0.015, -drop], size, thickness);
    }
    shop.rod(Square, [0.0, 0.4 * height], [rear - 0.02, drop + 0.01], 0.035, 0.035);
    shop.rod(Square, [heel.x + 0.01, heel.y], [rear - 0.02, 0.8 * heel.y], 0.022, 0.03);
    let [middle, tall] = [drop.midpoint(heel.y), drop - heel.y + 0.04];
    let slant = shop.any(-0.03, 0.04);
    shop.rod(Square, [rear, middle], [butt, middle + slant], tall, 0.038);
    let [bore, barrel] = [height * shop.any(0.3, 0.7), front + shop.any(0.03, 0.2)];
    shop.rod(Round, [front, bore], [barrel, bore], 0.025, 0.025);
    if shop.chance(0.5) {
        scope(shop, height);
    }
    Label { handle: Stretch { low: heel, high: Vec3::ZERO }, ..upright(Kind::Rifle, 0.0, 0.0, Some(Vec3::X)) }
}

/// A flintlock or a sawn-off shotgun, whose grip slopes or curves down from the end of the barrel.
pub fn flintlock(shop: &mut Workshop) -> Label {
    let [depth, length] = [shop.any(0.032, 0.05), shop.any(0.1, 0.15)];
    let [first, last] = [shop.any(55.0, 85.0), shop.any(10.0, 60.0)].map(f32::to_radians);
    let mut path = vec![Vec3::X * 0.02, Vec3::ZERO];
    for step in 0..6 {
        let rake = first + (last - first) * step as f32 / 5.0;
        path.push(path[step + 1] - vec3(rake.sin(), rake.cos(), 0.0) * length / 6.0);
    }
    let [flare, thickness] = [shop.any(0.0, 0.06), depth * shop.any(0.7, 1.05)];
    let section =
        |(step, point): (usize, &Vec3)| ring(point.x, point.y, depth * (1.0 + flare * step as f32), thickness);
    let outline = shop.pick(&[Round, Round, Square]);
    shop.sweep(outline, &path.iter().enumerate().map(section).collect::<Vec<_>>());
    if shop.chance(0.6) {
        shop.ball(path[7].x, path[7].y, 1.5 * depth);
    }
    let [barrel, body, bore] = [shop.any(0.18, 0.4), shop.any(1.0, 1.8) * depth, shop.any(0.018, 0.04)];
    let fore_end = barrel * shop.any(0.4, 0.9);
    shop.sweep(outline, &[ring(0.0, 0.0, body, 1.1 * thickness), ring(fore_end, 0.005, 0.75 * body, thickness)]);
    let bell = shop.pick(&[1.0, 1.0, 1.7]) * bore;
    let height = 0.35 * body;
    let tube = [(0.01, bore), (0.85 * barrel, 0.9 * bore), (barrel, bell)];
    shop.sweep(Round, &tube.map(|(x, across)| ring(x, height, across, across)));
    shop.note_bore(barrel, height);
    if shop.chance(0.7) {
        for x in [0.0, 0.04] {
            shop.moved(
                |point| point + Vec3::Z * 0.4 * thickness,
                |shop| shop.rod(Square, [x, 0.0], [x - 0.01, height + 0.04], 0.012, 0.006),
            );
        }
    }
    if shop.chance(0.3) {
        // A tube of shells, and its pump.
        let y = height - 1.1 * bore;
        shop.rod(Round, [0.05, y], [0.92 * barrel, y], bore, bore);
        shop.rod(Square, [0.6 * barrel, y], [0.82 * barrel, y], 1.4 * bore, 1.4 * bore);
    }
    trigger(shop, 0.015, -0.45 * body, 0.8);
    Label { handle: Stretch { low: path[6], high: path[2] }, ..upright(Kind::Pistol, 0.0, 0.0, Some(Vec3::X)) }
}

/// A tube that lies on the shoulder.
pub fn launcher(shop: &mut Workshop) -> Label {
    let rake = shop.any(0.0, 20.0);
    let label = pistol_grip(shop, Kind::Rifle, rake);
    let [width, rear, front] = [shop.any(0.045, 0.15), shop.any(0.25, 0.7), shop.any(0.2, 0.5)];
    let y = 0.48 * width;
    shop.rod(Round, [-rear, y], [front, y], width, width);
    let bell = width * shop.any(1.05, 1.6);
    shop.sweep(Round, &[ring(-rear, y, bell, bell), ring(0.12 - rear, y, width, width)]);
    shop.note("shoulder", Vec3::NEG_X * 0.2);
    shop.note_bore(front, y);
    if shop.chance(0.4) {
        let warhead = [(0.0, 0.7), (0.08, 1.3), (0.25, 0.2)];
        shop.sweep(Round, &warhead.map(|(x, size)| ring(front + x, y, size * width, size * width)));
        shop.note_bore(front + 0.25, y);
    }
    if shop.chance(0.7) {
        let x = shop.any(0.13, front - 0.03);
        let roll = Quat::from_rotation_x(if shop.chance(0.3) { shop.any(-0.8, 0.8) } else { 0.0 });
        let aside = |point: Vec3| roll * (point - Vec3::Y * y) + Vec3::Y * y;
        shop.moved(aside, |shop| foregrip(shop, x, 0.0));
        shop.note("foregrip", aside(shop.place("foregrip").unwrap()));
    }
    if shop.chance(0.6) {
        clutter(shop, [-0.1, 0.2], [y, width], 0.6 * width);
    }
    if shop.chance(0.3) {
        // A pad for the shoulder.
        let [x, depth, drop] = [-shop.any(0.15, 0.24), shop.any(0.04, 0.09), shop.any(0.04, 0.11)];
        shop.rod(Square, [x, 0.01], [x, -drop], depth, 0.035);
    }
    if shop.chance(0.3) {
        // A sight in a box on its side.
        let [x, size, out] = [shop.any(0.0, 0.15), shop.any(0.06, 0.14), shop.any(0.05, 0.14)];
        let aside = |point: Vec3| vec3(point.x, y + point.z, -point.y);
        shop.moved(aside, |shop| shop.rod(Square, [x, 0.0], [x, width / 2.0 + out], size, 0.7 * size));
    }
    label
}

/// With a pistol grip, or with only a tiller and a lever under it.
pub fn crossbow(shop: &mut Workshop) -> Label {
    let [rear, front, half] = [shop.any(0.14, 0.35), shop.any(0.25, 0.5), shop.any(0.2, 0.38)];
    let [height, thickness] = [shop.any(0.035, 0.07), shop.any(0.03, 0.06)];
    let y = height / 2.0;
    let label = if shop.chance(0.45) {
        let rake = shop.any(10.0, 40.0);
        pistol_grip(shop, Kind::Rifle, rake)
    } else {
        let lever = [shop.any(-0.1, 0.02), -shop.any(0.03, 0.06)];
        let stout = shop.any(0.01, 0.024);
        shop.rod(Square, [0.02, 0.01], [0.02 + lever[0], lever[1]], stout, 0.7 * stout);
        let handle = Stretch { low: vec3(-0.1, y, 0.0), high: vec3(-0.03, y, 0.0) };
        Label { handle, ..upright(Kind::Rifle, 0.0, 0.0, Some(Vec3::X)) }
    };
    let butt = height * shop.pick(&[0.8, 1.0, 1.0, 1.4, 2.0]);
    let outline = shop.pick(&[Round, Square]);
    let [rear, belly] = if shop.chance(0.4) { [0.15, shop.any(1.0, 2.0)] } else { [rear, 1.0] };
    let stock = [
        (-rear, height - butt / 2.0, butt),
        (-0.12, y, height),
        (0.0, y, height),
        (0.1, belly * y, belly * height),
        (front, y, height),
    ];
    shop.sweep(outline, &stock.map(|(x, y, height)| ring(x, y, height, thickness)));
    if shop.chance(0.5) {
        shop.rod(Square, [0.1, height + 0.004], [front + 0.06, height + 0.004], 0.01, 0.012);
    }
    if belly > 1.0 {
        shop.ball(-rear, y, 1.3 * height);
        // The lever that spans it.
        shop.rod(Square, [0.12, y], [0.04, belly * height + 0.03], 0.02, 1.8 * thickness);
    }
    let droop = shop.any(0.0, 0.7);
    let [sweep, stout, has_string] = [shop.any(0.05, 0.17), shop.any(0.014, 0.05), shop.any(0.0, 1.0)];
    let has_stirrup = shop.chance(0.4);
    shop.moved(
        |point| vec3(point.x, 0.8 * height - point.z - droop * (point.x - front).max(0.0), point.y),
        |shop| {
            shop.curve(Square, |share| {
                let out = 2.0 * share - 1.0;
                ring(front - 0.04 - sweep * out * out, out * half, stout * (1.0 - 0.4 * out * out), 0.03)
            });
            let tips = front - 0.04 - sweep;
            if has_string < 0.75 {
                shop.rod(Square, [tips, -half], [tips, half], 0.004, 0.004);
            }
            if has_stirrup {
                let path = [[0.0, -0.02], [0.08, -0.05], [0.08, 0.05], [0.0, 0.02]];
                shop.sweep(Square, &path.map(|[x, y]| ring(front + x, y, 0.5 * stout, 0.5 * stout)));
            }
        },
    );
    label
}

/// A gun with a spare magazine and some cartridges around it, or parked far away.
pub fn with_spares(shop: &mut Workshop) -> Label {
    let label = if shop.chance(0.5) { assault_rifle(shop) } else { hunting_rifle(shop) };
    shop.marked("spares", |shop| {
        let distance = shop.pick(&[0.35, 0.45, 40.0]);
        let place = vec3(shop.any(-0.3, 0.4), -distance, shop.any(-0.2, 0.2));
        shop.moved(|point| point + place, magazine);
        for count in 0..shop.pick(&[0, 1, 4]) {
            let x = 0.03 * count as f32;
            shop.rod(Round, [x, 0.3], [x, 0.35], 0.01, 0.01);
        }
        if shop.chance(0.3) {
            shop.moved(|_| Vec3::splat(9.0), magazine);
        }
    });
    label
}
