//! Feet on bars with gaps between them.

use crate::lab::*;
use fyrox::core::algebra::Point3;

/// Metres from the grating's middle to each of its sides.
const HALF_SIDE: f32 = 2.0;
/// Metres by which a sole's height may differ from what it is on a solid floor.
const ON_THE_BARS: f32 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pattern {
    /// One slab, to compare with.
    Solid,
    Bars,
    /// Bars in both directions.
    Grid,
    /// Round bars: capsules, or prisms of 12 sides in a mesh.
    Rods,
}

/// The tops of its bars are in a plane through the origin.
#[derive(Clone, Copy, Debug)]
struct Grating {
    pattern: Pattern,
    bar: f32,
    gap: f32,
    /// Degrees by which the bars are turned from lying along X, and by which the plane rises along Z.
    turn: f32,
    slope: f32,
    /// Metres down to the floor under the bars.
    depth: f32,
    made: Made,
}

const NARROW: Grating = Grating {
    pattern: Pattern::Bars,
    bar: 0.03,
    gap: 0.04,
    turn: 0.0,
    slope: 0.0,
    depth: 0.25,
    made: Made::Boxes,
};

impl Grating {
    /// Each size of bar and gap in each direction, taking turns at the depths and the colliders.
    fn all() -> impl Iterator<Item = Self> {
        let sizes = [
            (0.03, 0.04),
            (0.005, 0.03),
            (0.02, 0.1),
            (0.12, 0.02),
            (0.08, 0.16),
        ];
        let shapes = sizes
            .into_iter()
            .flat_map(|size| [0.0, 35.0, 90.0].map(|turn| (size, turn)));
        let plain = shapes.enumerate().map(|(index, ((bar, gap), turn))| Self {
            bar,
            gap,
            turn,
            depth: [0.25, 3.0, 0.06, 0.25, 3.0][index % 5],
            made: Made::SOLID[index % 2],
            ..NARROW
        });
        let others = [
            (Pattern::Grid, 20.0, 0.0),
            (Pattern::Bars, 0.0, 20.0),
            (Pattern::Bars, 90.0, -20.0),
        ];
        plain.chain(others.map(|(pattern, turn, slope)| Self {
            pattern,
            turn,
            slope,
            ..NARROW
        }))
    }

    fn solid(self) -> Self {
        Self {
            pattern: Pattern::Solid,
            ..self
        }
    }

    fn build(self, setting: Setting) -> Lab {
        let mut lab = Lab::new(Setting {
            made: self.made,
            ..setting
        });
        let pitch = self.bar + self.gap;
        let bars = |turn: f32| {
            (0..(2.0 * HALF_SIDE / pitch) as usize).map(move |index| {
                let z = index as f32 * pitch - HALF_SIDE;
                Block::between(v(-HALF_SIDE, -0.03, z), v(HALF_SIDE, 0.0, z + self.bar))
                    .turned(Vec3::y() * turn, Vec3::zeros())
            })
        };
        let slab = |top: f32| Block::between(v(-9.0, top - 0.5, -9.0), v(9.0, top, 9.0));
        let mut blocks = vec![slab(-self.depth)];
        match self.pattern {
            Pattern::Solid => blocks.push(slab(0.0)),
            Pattern::Bars => blocks.extend(bars(self.turn)),
            Pattern::Grid => blocks.extend(bars(self.turn).chain(bars(self.turn + 90.0))),
            Pattern::Rods => self.add_rods(&mut lab, bars(self.turn)),
        }
        for block in &mut blocks {
            *block = block.turned(-Vec3::x() * self.slope, Vec3::zeros());
        }
        lab.blocks(&blocks);
        lab
    }

    /// Puts a rod in the place of each bar, with its top at the bar's.
    fn add_rods(self, lab: &mut Lab, bars: impl Iterator<Item = Block>) {
        let radius = self.bar / 2.0;
        let axes = bars.map(|bar| {
            [-HALF_SIDE, HALF_SIDE]
                .map(|x| (bar.pose * Point3::new(x, bar.half.y - radius, 0.0)).coords)
        });
        if self.made == Made::Mesh {
            lab.mesh(axes.flat_map(|[a, b]| {
                let across = (b - a).normalize().cross(&Vec3::y());
                let spoke = move |side: usize| {
                    let (sin, cos) = (side as f32 * 30.0).to_radians().sin_cos();
                    (Vec3::y() * cos + across * sin) * radius
                };
                (0..12).map(move |side| {
                    let (from, to) = (spoke(side), spoke(side + 1));
                    [a + from, a + to, b + to, b + from]
                })
            }));
            return;
        }
        for [a, b] in axes {
            let shape = ColliderShape::capsule(a, b, radius);
            lab.add_body(RigidBodyType::Static, shape, Vec3::zeros(), 1.0);
        }
    }

    /// A place just over the bars.
    fn over(self, x: f32, z: f32) -> Vec3 {
        v(x, z * tan(self.slope) + 0.04, z)
    }

    /// How far the lowest skin of each foot is over the bars.
    fn clearances(self, lab: &Lab) -> Vec<f32> {
        let normal = v(0.0, 1.0, -tan(self.slope)).normalize();
        let soles = OWN.soles(lab);
        soles.iter().map(|sole| extent(sole, normal).0).collect()
    }

    /// The clearances in each of several stances.
    fn stand_on(self, setting: Setting, stances: usize) -> Vec<f32> {
        let mut lab = self.build(setting);
        let body = OWN.enter(&mut lab, self.over(0.0, 0.0), "idle");
        lab.place_feet();
        let stances = (0..stances).flat_map(|stance| {
            let place = self.over(0.013 * stance as f32, 0.011 * stance as f32);
            lab.pose(body, setting.to_world(place));
            lab.run_unchecked(45);
            self.clearances(&lab)
        });
        stances.collect()
    }

    /// The clearances in each tick of a walk along Z through the origin.
    fn walk_over(self, (clip, speed): (&str, f32)) -> Vec<f32> {
        let mut lab = self.build(Setting::default());
        OWN.enter(&mut lab, self.over(0.0, -1.4), clip);
        lab.place_feet();
        lab.run_unchecked(30);
        *lab.movement().move_speed = speed;
        lab.steer(Vec3::z());
        let ticks = (0..(2.8 / speed * 60.0) as usize).flat_map(|_| {
            lab.run_unchecked(1);
            self.clearances(&lab)
        });
        ticks.collect()
    }

    /// The most that the clearances from `measure` differ from those on a solid floor.
    fn miss(self, measure: impl Fn(Self) -> Vec<f32>) -> f32 {
        let pairs = measure(self).into_iter().zip(measure(self.solid()));
        pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
    }
}

#[test]
fn standing_soles_are_on_the_bars() {
    let mut failures = Vec::new();
    let cases = Grating::all().map(|grating| (grating, 4));
    for (grating, stances) in [(NARROW, 30)].into_iter().chain(cases) {
        let miss = grating.miss(|grating| grating.stand_on(Setting::default(), stances));
        println!("{grating:?}: {miss:.3} m");
        failures.extend((miss > ON_THE_BARS).then_some(grating));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn so_they_are_under_any_gravity_and_at_any_size() {
    let thin = Grating {
        bar: 0.005,
        ..NARROW
    };
    sweep_worlds(&[Made::Boxes], |setting| {
        let miss = thin.miss(|grating| grating.stand_on(setting, 3));
        expect("the miss", miss, ..ON_THE_BARS);
    });
}

#[test]
fn a_walk_over_bars_is_as_on_a_floor() {
    let mut failures = Vec::new();
    for gait in OWN.gaits {
        for grating in Grating::all() {
            let miss = grating.miss(|grating| grating.walk_over(*gait));
            println!("{gait:?} on {grating:?}: {miss:.3} m");
            failures.extend((miss > ON_THE_BARS).then_some((gait, grating)));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn round_bars_are_stood_and_walked_on_as_flat_ones_are() {
    let mut failures = Vec::new();
    for (bar, gap) in [(0.03, 0.04), (0.012, 0.05), (0.06, 0.06)] {
        for (turn, made) in [
            (0.0, Made::Boxes),
            (35.0, Made::Mesh),
            (90.0, Made::Boxes),
            (0.0, Made::Mesh),
        ] {
            let rods = Grating {
                pattern: Pattern::Rods,
                bar,
                gap,
                turn,
                made,
                ..NARROW
            };
            let standing = rods.miss(|grating| grating.stand_on(Setting::default(), 6));
            let moving = OWN
                .gaits
                .iter()
                .map(|gait| rods.miss(|grating| grating.walk_over(*gait)));
            let misses: Vec<_> = moving.chain([standing]).collect();
            println!("{rods:?}: {misses:.3?} m");
            failures.extend(
                misses
                    .iter()
                    .any(|miss| *miss > ON_THE_BARS)
                    .then_some(rods),
            );
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// Stairs like `Course::Stairs` with no risers, whose treads are bars along X or along Z.
fn open_stairs(lab: &mut Lab, is_across: bool) {
    lab.floor();
    let mut bars = Vec::new();
    for step in 0..14 {
        let (top, front) = (RISE * (step + 1) as f32, 2.0 + RUN * step as f32);
        if is_across {
            let starts = (0..5).map(|bar| front + 0.0725 * bar as f32);
            bars.extend(
                starts.map(|z| Block::between(v(-0.5, top - 0.03, z), v(0.5, top, z + 0.03))),
            );
        } else {
            let starts = (-7..7).map(|bar| 0.07 * bar as f32);
            bars.extend(
                starts.map(|x| {
                    Block::between(v(x, top - 0.03, front), v(x + 0.03, top, front + RUN))
                }),
            );
        }
    }
    lab.blocks(&bars);
}

#[test]
fn feet_stay_out_of_stairs_whose_treads_are_gratings() {
    let mut failures = Vec::new();
    for (is_across, made) in [(true, Made::Boxes), (false, Made::Mesh)] {
        for (way, z) in [(0.0, 1.0), (180.0, 6.0)] {
            let mut lab = Lab::default();
            lab.setting.made = made;
            open_stairs(&mut lab, is_across);
            OWN.enter(&mut lab, v(0.0, Course::Stairs.height(z + 0.3), z), "walk");
            lab.place_feet();
            lab.movement().set_facing_direction(Some(heading(way)));
            lab.run_unchecked(30);
            *lab.movement().move_speed = 1.5;
            lab.steer(heading(way));
            let mut depths = Vec::new();
            for _ in 0..180 {
                lab.run_unchecked(1);
                let soles = OWN.soles(&lab);
                depths.extend(soles.iter().map(|sole| -Course::Stairs.clearance(sole)));
            }
            expect("the way gone", (lab.position().z - z).abs(), 3.5..);
            let depth = percentile_95(depths);
            println!("across: {is_across}, at {way}°: {depth:.3} m deep");
            failures.extend((depth > 0.02).then_some((is_across, way, depth)));
        }
    }
    assert!(failures.is_empty(), "{failures:?}");
}
