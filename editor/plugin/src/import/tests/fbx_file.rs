//! Writes small ASCII FBX files: a column of three bones, in centimetres, that a take bends.

use std::fmt::{Display, Write};

/// FBX's ticks in a second.
const SECOND: f64 = 46_186_158_000.0;
/// The ids of the bones, from the bottom up.
pub const BONES: [u32; 3] = [1, 2, 3];
const BONE_LENGTH: f64 = 50.0;
// The flags of a key.
pub const LINEAR: u32 = 0x4;
pub const CUBIC: u32 = 0x408;

pub struct FbxFile {
    pub settings: String,
    objects: String,
    connections: String,
    last_id: u32,
}

fn array<T: Display>(name: &str, items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    format!("{name}: *{} {{\na: {}\n}}\n", items.len(), items.join(","))
}

pub fn vector(name: &str, [x, y, z]: [f64; 3]) -> String {
    format!("P: \"{name}\", \"Vector3D\", \"Vector\", \"A\",{x},{y},{z}\n")
}

pub fn integer(name: &str, value: i64) -> String {
    format!("P: \"{name}\", \"int\", \"Integer\", \"\",{value}\n")
}

fn properties(properties: &str) -> String {
    format!("Properties70:  {{\n{properties}}}\n")
}

fn translation([x, y, z]: [f64; 3]) -> [f64; 16] {
    [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, y, z, 1.]
}

impl FbxFile {
    /// `extra` holds more properties for each bone.
    pub fn skeleton(names: [&str; 3], extra: [&str; 3]) -> Self {
        let mut file = Self {
            settings: String::new(),
            objects: String::new(),
            connections: String::new(),
            last_id: 0,
        };
        for (name, extra) in names.into_iter().zip(extra) {
            let place = vector("Lcl Translation", [0.0, BONE_LENGTH, 0.0]);
            let usual = integer("RotationActive", 1) + &place;
            let inherits = if extra.contains("InheritType") {
                String::new()
            } else {
                integer("InheritType", 1)
            };
            let bone = file.add(
                "Model",
                name,
                "LimbNode",
                &properties(&(usual + &inherits + extra)),
            );
            file.connect(bone, bone - 1, None);
        }
        file
    }

    pub fn plain_skeleton() -> Self {
        Self::skeleton(["Hips", "Spine", "Head"], [""; 3])
    }

    pub fn add(&mut self, kind: &str, name: &str, class: &str, body: &str) -> u32 {
        self.last_id += 1;
        let prefix = kind.replace("Animation", "Anim");
        let id = self.last_id;
        write!(
            self.objects,
            "{kind}: {id}, \"{prefix}::{name}\", \"{class}\" {{\n{body}}}\n"
        )
        .unwrap();
        id
    }

    pub fn connect(&mut self, child: u32, parent: u32, property: Option<&str>) {
        match property {
            Some(property) => writeln!(
                self.connections,
                "C: \"OP\",{child},{parent}, \"{property}\""
            ),
            None => writeln!(self.connections, "C: \"OO\",{child},{parent}"),
        }
        .unwrap();
    }

    /// A strip of two quads beside the bones, with two vertices at each. Returns its node and geometry.
    /// Its vertices are stored `shift` along X from where they show.
    pub fn strip(&mut self, name: &str, shift: f64) -> (u32, u32) {
        let rows = (1..=3).map(|row| f64::from(row) * BONE_LENGTH + 20.0);
        let vertices = rows.flat_map(|y| [shift - 15.0, y, 10.0, shift + 15.0, y, 10.0]);
        let layer = |name: &str, mapping: &str, data: String| {
            format!(
                "LayerElement{name}: 0 {{\nMappingInformationType: \"{mapping}\"\n\
                 ReferenceInformationType: \"Direct\"\n{data}}}\n"
            )
        };
        let body = array("Vertices", vertices)
            + &array("PolygonVertexIndex", [0, 1, 3, !2, 2, 3, 5, !4])
            + &layer("Normal", "ByVertice", array("Normals", [0, 0, 1].repeat(6)))
            + &layer(
                "UV",
                "ByVertice",
                array("UV", [0, 0, 1, 0, 0, 1, 1, 1, 0, 2, 1, 2]),
            );
        let geometry = self.add("Geometry", name, "Mesh", &body);
        let place = vector("Lcl Translation", [-shift, 0.0, 0.0]);
        let node = self.add("Model", name, "Mesh", &properties(&place));
        self.connect(node, 0, None);
        self.connect(geometry, node, None);
        (node, geometry)
    }

    /// Each cluster is a bone, its vertices and their one weight.
    pub fn skin(&mut self, geometry: u32, shift: f64, clusters: &[(u32, &[u32], f64)]) {
        let skin = self.add("Deformer", "", "Skin", "Version: 101\n");
        self.connect(skin, geometry, None);
        for (bone, vertices, weight) in clusters {
            // Further bones lie at the origin.
            let height = if BONES.contains(bone) {
                f64::from(*bone) * BONE_LENGTH
            } else {
                0.0
            };
            let body = array("Indexes", *vertices)
                + &array("Weights", vertices.iter().map(|_| weight))
                + &array("Transform", translation([-shift, -height, 0.0]))
                + &array("TransformLink", translation([0.0, height, 0.0]));
            let cluster = self.add("Deformer", "", "Cluster", &body);
            self.connect(cluster, skin, None);
            self.connect(*bone, cluster, None);
        }
    }

    /// A strip whose rows each follow a bone. Returns its node and geometry.
    pub fn skinned_strip(&mut self, name: &str, shift: f64) -> (u32, u32) {
        let (node, geometry) = self.strip(name, shift);
        self.skin(
            geometry,
            shift,
            &[(1, &[0, 1], 1.0), (2, &[2, 3], 1.0), (3, &[4, 5], 1.0)],
        );
        (node, geometry)
    }

    pub fn spare_bone(&mut self, name: &str) -> u32 {
        let bone = self.add("Model", name, "LimbNode", &properties(""));
        self.connect(bone, 0, None);
        bone
    }

    /// `content` is base64, or empty for a separate file.
    pub fn paint(&mut self, node: u32, file: &str, content: &str) {
        let material = self.add(
            "Material",
            "Cloth",
            "",
            &properties(&vector("DiffuseColor", [0.5; 3])),
        );
        let name = format!("RelativeFilename: \"{file}\"\n");
        let texture = self.add("Texture", "Cloth", "", &name);
        self.connect(material, node, None);
        self.connect(texture, material, Some("DiffuseColor"));
        if !content.is_empty() {
            let video = self.add(
                "Video",
                "Cloth",
                "Clip",
                &format!("{name}Content: ,\n\"{content}\"\n"),
            );
            self.connect(video, texture, None);
        }
    }

    pub fn blend_shape(&mut self, geometry: u32, name: &str) {
        let deformer = self.add("Deformer", "", "BlendShape", "Version: 100\n");
        let channel = self.add("Deformer", name, "BlendShapeChannel", "DeformPercent: 0\n");
        let body = array("Indexes", [4]) + &array("Vertices", [0, 0, 9]);
        let shape = self.add("Geometry", name, "Shape", &body);
        for (child, parent) in [(deformer, geometry), (channel, deformer), (shape, channel)] {
            self.connect(child, parent, None);
        }
    }

    /// The bones, each `height` above the last.
    pub fn bind_pose(&mut self, height: f64) {
        let poses = BONES.map(|bone| {
            let matrix = array("Matrix", translation([0.0, f64::from(bone) * height, 0.0]));
            format!("PoseNode:  {{\nNode: {bone}\n{matrix}}}\n")
        });
        self.add(
            "Pose",
            "",
            "BindPose",
            &format!("Type: \"BindPose\"\n{}", poses.concat()),
        );
    }

    /// Returns the take and its first layer.
    pub fn take(&mut self, name: &str, start: f64, end: f64) -> (u32, u32) {
        let time = |name: &str, time: f64| {
            format!(
                "P: \"{name}\", \"KTime\", \"Time\", \"\",{}\n",
                (time * SECOND) as i64
            )
        };
        let span = time("LocalStart", start) + &time("LocalStop", end);
        let take = self.add("AnimationStack", name, "", &properties(&span));
        (take, self.layer(take))
    }

    /// Layers are added to one another.
    pub fn layer(&mut self, take: u32) -> u32 {
        let layer = self.add("AnimationLayer", "Layer", "", "");
        self.connect(layer, take, None);
        layer
    }

    /// `property` is "Lcl Rotation" or the like. Each key is seconds and a value.
    pub fn keys(
        &mut self,
        layer: u32,
        bone: u32,
        property: &str,
        flags: u32,
        keys: &[(f64, [f64; 3])],
    ) {
        let node = self.add("AnimationCurveNode", &property[4..5], "", &properties(""));
        self.connect(node, layer, None);
        self.connect(node, bone, Some(property));
        for (axis, name) in ["d|X", "d|Y", "d|Z"].into_iter().enumerate() {
            let body = array(
                "KeyTime",
                keys.iter().map(|(time, _)| (time * SECOND) as i64),
            ) + &array("KeyValueFloat", keys.iter().map(|(_, value)| value[axis]))
                + &array("KeyAttrFlags", [flags])
                + &array("KeyAttrDataFloat", [0, 0, 218_434_821, 0])
                + &array("KeyAttrRefCount", [keys.len()]);
            let curve = self.add("AnimationCurve", "", "", &body);
            self.connect(curve, node, Some(name));
        }
    }

    /// Turns the two lower bones about every axis.
    pub fn bend(&mut self, layer: u32, start: f64, end: f64, degrees: f64) {
        for bone in &BONES[..2] {
            let keys = [(start, [0.0; 3]), (end, [degrees, degrees / 2.0, -degrees])];
            self.keys(layer, *bone, "Lcl Rotation", LINEAR, &keys);
        }
    }

    /// With a skin, and one take that bends it.
    pub fn finished(mut self) -> Self {
        self.skinned_strip("Body", 0.0);
        let (_, layer) = self.take("Bend", 0.0, 1.0);
        self.bend(layer, 0.0, 1.0, 60.0);
        self
    }

    pub fn text(&self) -> String {
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension:  {{\nFBXVersion: 7400\n}}\n\
             GlobalSettings:  {{\n{}}}\nObjects:  {{\n{}}}\nConnections:  {{\n{}}}\n",
            properties(&self.settings),
            self.objects,
            self.connections
        )
    }

    pub fn z_up(mut self) -> Self {
        let axes = [
            ("UpAxis", 2),
            ("UpAxisSign", 1),
            ("FrontAxis", 1),
            ("FrontAxisSign", -1),
            ("CoordAxis", 0),
            ("CoordAxisSign", 1),
        ];
        self.settings = axes.map(|(name, value)| integer(name, value)).concat();
        self
    }
}
