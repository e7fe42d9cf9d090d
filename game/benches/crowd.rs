//! The time that one character adds to a tick: `cargo bench --profile dev --bench crowd`.

#[allow(
    dead_code,
    unused_imports,
    reason = "the tests use the rest of the lab"
)]
#[path = "../tests/headless/lab/mod.rs"]
mod lab;

use lab::*;
use std::time::Instant;

const CHARACTERS: usize = 50;
const TICKS: usize = 600;

/// Microseconds for each character and tick, with everyone running to and fro.
fn measure(mut lab: Lab, add: fn(&mut Lab) -> Handle<Node>) -> f64 {
    let bodies: Vec<_> = (0..CHARACTERS)
        .map(|index| {
            let body = add(&mut lab);
            lab.pose(body, v(index as f32 - 25.0, 1.0, 0.0));
            body
        })
        .collect();
    lab.run_unchecked(60);
    let start = Instant::now();
    for leg in 0..TICKS / 100 {
        for body in &bodies {
            let way = if leg % 2 == 0 { Vec3::z() } else { -Vec3::z() };
            lab.script::<SlopeMovement>(*body).set_move_direction(way);
        }
        lab.run_unchecked(100);
    }
    start.elapsed().as_secs_f64() * 1.0e6 / (CHARACTERS * TICKS) as f64
}

fn main() {
    let level = |made, build: fn(&mut Lab)| {
        let mut lab = Lab::new(Setting {
            made,
            ..Default::default()
        });
        build(&mut lab);
        lab
    };
    let bare: fn(&mut Lab) -> _ = |lab| lab.spawn(Vec3::zeros());
    let cases = [
        ("flat box", level(Made::Boxes, Lab::floor), bare),
        (
            "mesh stairs",
            level(Made::Mesh, |lab| lab.ground(&stairs(0.18, 0.28, 14))),
            bare,
        ),
        (
            "terrain",
            level(Made::Terrain, |lab| {
                lab.terrain(|x, z| 0.5 * x.sin() * (z * 0.7).sin())
            }),
            bare,
        ),
        (
            "flat box, animated mannequin",
            level(Made::Boxes, Lab::floor),
            |lab| lab.instantiate("npc.rgs"),
        ),
    ];
    for (name, lab, add) in cases {
        println!("{name}: {:.0} µs", measure(lab, add));
    }
}
