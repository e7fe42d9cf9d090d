//! Works out where Fyrox's FBX importer would put a node, faults included.

use super::pose::{vector, Pose, Rotation, Skeleton, Vector};
use std::collections::HashMap;

/// Radians. Between two frames, a bone that is this far from halfway is seen to flick.
const FLICK: f64 = 0.35;
/// Degrees. Angles that change by less in a frame cannot take a bone that far aside.
const LEAP: f64 = 45.0;

/// A node as Fyrox reads it.
pub struct Prediction<'a> {
    node: &'a ufbx::Node,
    is_animated: bool,
    position: Option<&'a ufbx::AnimValue>,
    rotation: Option<&'a ufbx::AnimValue>,
    scale: Option<&'a ufbx::AnimValue>,
}

pub fn all<'a>(scene: &'a ufbx::Scene, skeleton: &Skeleton<'a>) -> Vec<Prediction<'a>> {
    let mut values: HashMap<u32, Vec<&ufbx::AnimValue>> = HashMap::new();
    for prop in scene.anim_layers.iter().flat_map(|layer| &layer.anim_props) {
        let of_element = values.entry(prop.element.element_id).or_default();
        of_element.push(&prop.anim_value);
    }
    let predict = |node: &&'a ufbx::Node| {
        let values = values.get(&node.element.element_id);
        // Of several takes or layers, Fyrox keeps whichever comes last in the file.
        let last = |name: &str| {
            let named = values?.iter().filter(|value| value.element.name == name);
            named.copied().max_by_key(|value| value.element.element_id)
        };
        Prediction {
            node,
            is_animated: values.is_some(),
            position: last("T"),
            rotation: last("R"),
            scale: last("S"),
        }
    };
    skeleton.nodes.iter().map(predict).collect()
}

/// Fyrox knows one order of rotation: X, Y, Z.
fn from_degrees(angles: Vector) -> Rotation {
    let angles = angles.map(f64::to_radians);
    Rotation::from_euler_angles(angles.x, angles.y, angles.z)
}

/// Fyrox joins all keys with straight lines.
fn linear(keys: &[ufbx::Keyframe], time: f64) -> Option<f64> {
    let next = keys.partition_point(|key| key.time < time);
    let (from, to) = (keys.get(next.saturating_sub(1))?, keys.get(next));
    Some(match to.filter(|to| to.time > from.time) {
        Some(to) => {
            from.value + (to.value - from.value) * (time - from.time) / (to.time - from.time)
        }
        None => from.value,
    })
}

fn sample(value: Option<&ufbx::AnimValue>, time: f64, unkeyed: Vector) -> Vector {
    Vector::from_fn(|axis, _| {
        let curve = value.and_then(|value| value.curves[axis].as_ref());
        let keyed = curve.and_then(|curve| linear(&curve.keyframes, time));
        keyed.unwrap_or(unkeyed[axis])
    })
}

impl Prediction<'_> {
    /// Fyrox reads no templates, only what the node itself says.
    fn property(&self, name: &str) -> Option<Vector> {
        let mut props = self.node.element.props.props.iter();
        let ufbx::Vec4 { x, y, z, .. } = props.find(|prop| prop.name == name)?.value_vec4;
        Some(vector(ufbx::Vec3 { x, y, z }))
    }

    /// The time of the node's last key, in seconds.
    pub fn end(&self) -> f64 {
        let values = [self.position, self.rotation, self.scale].into_iter();
        let curves = values
            .flatten()
            .flat_map(|value| value.curves.iter().flatten());
        let last_keys = curves.filter_map(|curve| curve.keyframes.last());
        last_keys.map(|key| key.time).fold(0.0, f64::max)
    }

    /// Whether the angles leap to others for a like rotation, as from 179° to -179°. Fyrox goes
    /// through all those in between.
    pub fn flicks(&self, frames: &[f64]) -> bool {
        let angles = |time| sample(self.rotation, time, Vector::zeros());
        let frames: Vec<_> = frames.iter().map(|time| angles(*time)).collect();
        let mut leaps = frames
            .windows(2)
            .filter(|ends| (ends[1] - ends[0]).amax() > LEAP);
        leaps.any(|ends| {
            let halfway = from_degrees(ends[0]).slerp(&from_degrees(ends[1]), 0.5);
            halfway.angle_to(&from_degrees((ends[0] + ends[1]) / 2.0)) > FLICK
        })
    }

    /// With no time, where the node is before any clip plays.
    pub fn pose(&self, time: Option<f64>) -> Pose {
        let property = |name| self.property(name).unwrap_or_default();
        let mut position = property("Lcl Translation");
        let mut angles = property("Lcl Rotation");
        let mut scale = self.property("Lcl Scaling").unwrap_or(Vector::repeat(1.0));
        if let Some(time) = time.filter(|_| self.is_animated) {
            position = sample(self.position, time, position);
            // Where an angle has no keys, Fyrox takes its degrees for radians.
            angles = sample(self.rotation, time, angles.map(f64::to_degrees));
            scale = sample(self.scale, time, scale);
        }
        let rotation = from_degrees(property("PreRotation"))
            * from_degrees(angles)
            * from_degrees(property("PostRotation")).inverse();
        let (turn_pivot, scale_pivot) = (property("RotationPivot"), property("ScalingPivot"));
        let scaled = property("ScalingOffset") + scale_pivot - scale.component_mul(&scale_pivot);
        position += property("RotationOffset") + turn_pivot + rotation * (scaled - turn_pivot);
        Pose {
            position,
            rotation,
            scale,
        }
    }
}
