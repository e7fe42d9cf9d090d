//! Looking, aiming, flinching and pushing, judged by the bones and the skin as they are drawn.

mod aiming;
mod bones;
mod flinching;
mod looking;
mod pushing;

use crate::lab::*;
use HumanoidBone::*;

/// A direction that is fixed to a bone.
#[derive(Clone, Copy)]
struct Pointer {
    bone: Handle<Node>,
    local: Vec3,
}

impl Pointer {
    /// The direction that is +Z in the bind pose. Call before the model is animated.
    fn ahead(lab: &mut Lab, role: HumanoidBone) -> Self {
        let bone = bone(lab, role);
        lab.graph().update_hierarchical_data();
        let to_bone = lab.node(bone).global_transform().try_inverse().unwrap();
        let local = to_bone.transform_vector(&(lab.setting.turn * Vec3::z()));
        // The file's own pose may be a little off that, but tells which axis of the skin is the front.
        let from_skin = lab.node(bone).inv_bind_pose_transform();
        let rough = from_skin.try_inverse().unwrap().transform_vector(&local);
        let axis = Vec3::ith(rough.iamax(), rough[rough.iamax()].signum());
        let local = from_skin.transform_vector(&axis);
        Self { bone, local }
    }

    fn way(&self, lab: &Lab) -> Vec3 {
        let matrix = lab.node(self.bone).global_transform();
        (lab.setting.turn.inverse() * matrix.transform_vector(&self.local)).normalize()
    }

    /// Degrees by which it misses a point.
    fn miss(&self, lab: &Lab, point: Vec3) -> f32 {
        degrees(self.way(lab), point - lab.shown_at(self.bone))
    }

    /// Degrees from +Z towards +X.
    fn yaw(&self, lab: &Lab) -> f32 {
        let way = self.way(lab);
        way.x.atan2(way.z).to_degrees()
    }

    /// The most degrees per second that it turns at in that many `seconds`.
    fn top_speed(&self, lab: &mut Lab, seconds: f32) -> f32 {
        let mut last = self.way(lab);
        worst(lab, seconds, |lab| {
            let way = self.way(lab);
            degrees(std::mem::replace(&mut last, way), way) * lab.setting.hertz
        })
    }
}

/// A character, with the fronts of its head and chest as they are at rest.
struct Person {
    lab: Lab,
    head: Pointer,
    chest: Pointer,
}

impl Person {
    fn of(mut lab: Lab) -> Self {
        let [head, chest] = [Head, Chest].map(|role| Pointer::ahead(&mut lab, role));
        lab.run(0.5);
        Self { lab, head, chest }
    }

    /// The shipped player, with all its scripts.
    fn player() -> Self {
        let mut lab = Lab::default();
        lab.floor();
        lab.add_player(Vec3::zeros());
        Self::of(lab)
    }

    fn playing(actor: &Actor, clip: &str, setting: Setting) -> Self {
        Self::of(animated(actor, clip, setting))
    }

    fn idle(actor: &Actor) -> Self {
        Self::playing(actor, actor.standing[0], Setting::default())
    }
}

/// A character on a floor, with a state machine that only ever plays one clip.
fn animated(actor: &Actor, clip: &str, setting: Setting) -> Lab {
    println!("{} plays {clip}", actor.file);
    let mut lab = Lab::new(setting);
    lab.floor();
    let body = actor.enter(&mut lab, Vec3::zeros(), clip);
    lab.graph()[body].add_script(CharacterAnimator::default());
    let mut names = lab.clips().into_iter().map(|(name, _)| name);
    let name = names.find(|name| name.rsplit('|').next() == Some(clip));
    let model = *lab.node(body).children().last().unwrap();
    add_machine(&mut lab, model, &name.unwrap());
    lab
}

fn bone(lab: &mut Lab, role: HumanoidBone) -> Handle<Node> {
    let body = lab.body;
    find_bone(lab.graph(), body, role).unwrap()
}

/// The direction this many degrees from +Z towards +X, and upwards.
fn way(yaw: f32, pitch: f32) -> Vec3 {
    let (sin, cos) = pitch.to_radians().sin_cos();
    heading(yaw) * cos + Vec3::y() * sin
}

fn look_at(lab: &mut Lab, point: Vec3) {
    let point = lab.setting.to_world(point);
    lab.animator().look_at(Some(point));
}

fn aim_at(lab: &mut Lab, point: Vec3) {
    let point = lab.setting.to_world(point);
    lab.animator().aim_at(Some(point));
}

/// The most that `measure` gives after any tick in that many `seconds`.
fn worst(lab: &mut Lab, seconds: f32, mut measure: impl FnMut(&mut Lab) -> f32) -> f32 {
    let ticks = (seconds * lab.setting.hertz).round() as usize;
    let values = (0..ticks).map(|_| {
        lab.tick();
        measure(lab)
    });
    values.max_by(f32::total_cmp).unwrap()
}

/// The furthest that any joint is from its twin's in that many `seconds`.
fn gap_to_twin(lab: &mut Lab, twin: &mut Lab, seconds: f32) -> f32 {
    worst(lab, seconds, |lab| {
        twin.tick();
        furthest(&lab.joints(), &twin.joints())
    })
}

/// Does the same to a character and to its twin.
fn both(lab: &mut Lab, twin: &mut Lab, act: impl Fn(&mut Lab)) {
    act(lab);
    act(twin);
}
