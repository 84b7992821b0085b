//! The tree of nodes: which meshes a glTF file shows, and how each is posed.

use glam::{Affine3A, Mat4, Quat, Vec3};

use super::Parsed;
use super::accessors::{AccessorUsage, Accessors, Array};
use super::schema::{Attributes, Gltf, Node, item};

const INSTANCE_ATTRIBUTES: [(&str, usize); 3] = [("SCALE", 3), ("ROTATION", 4), ("TRANSLATION", 3)];

pub struct Nodes<'a> {
    gltf: &'a Gltf,
    roots: Vec<usize>,
    /// Every node, with each parent before its children.
    top_down: Vec<usize>,
    world_from_node: Vec<Affine3A>,
}

pub struct ShownMesh<'a> {
    pub mesh: usize,
    /// `None` in a file whose meshes have no nodes.
    node: Option<&'a Node>,
    pub node_index: Option<usize>,
    placement: Affine3A,
}

/// A mesh's rest pose.
pub struct RestPose<'a> {
    /// The weight of each morph target.
    pub weights: &'a [f32],
    /// What each joint of its skin does to a vertex. A skin takes the place of `placements`.
    pub joints: Vec<Affine3A>,
    /// One for each copy.
    pub placements: Vec<Affine3A>,
}

impl<'a> Nodes<'a> {
    pub fn of(gltf: &'a Gltf) -> Parsed<Self> {
        let malformed = |index: usize| Err(format!("node {index} has two parents, or is its own ancestor"));
        let mut is_child = vec![false; gltf.nodes.len()];
        for &child in gltf.nodes.iter().flat_map(|node| &node.children) {
            item(&gltf.nodes, child, "node")?;
            if std::mem::replace(&mut is_child[child], true) {
                return malformed(child);
            }
        }
        let roots: Vec<_> = (0..gltf.nodes.len()).filter(|&index| !is_child[index]).collect();
        let mut placements = vec![None; gltf.nodes.len()];
        let mut waiting: Vec<_> = roots.iter().map(|&root| (root, Affine3A::IDENTITY)).collect();
        let mut top_down = Vec::new();
        while let Some((index, parent)) = waiting.pop() {
            top_down.push(index);
            let placement = parent * parent_from_node(&gltf.nodes[index]);
            placements[index] = Some(placement);
            waiting.extend(gltf.nodes[index].children.iter().map(|&child| (child, placement)));
        }
        match placements.iter().position(Option::is_none) {
            Some(index) => malformed(index),
            None => Ok(Self { gltf, roots, top_down, world_from_node: placements.into_iter().flatten().collect() }),
        }
    }

    /// Gives each node that has no tag the one of its nearest ancestor that has.
    pub fn hand_down<T: Copy>(&self, tags: &mut [Option<T>]) {
        for &parent in &self.top_down {
            for &child in &self.gltf.nodes[parent].children {
                tags[child] = tags[child].or(tags[parent]);
            }
        }
    }

    /// Returns the meshes of the default scene or, if that is empty, of the first that is not.
    pub fn shown_meshes(&self) -> Parsed<Vec<ShownMesh<'a>>> {
        let Gltf { scene, scenes, nodes, meshes, .. } = self.gltf;
        if scenes.is_empty() && nodes.iter().all(|node| node.mesh.is_none()) {
            let alone = |mesh| ShownMesh { mesh, node: None, node_index: None, placement: Affine3A::IDENTITY };
            return Ok((0..meshes.len()).map(alone).collect());
        }
        let default = scene.and_then(|index| scenes.get(index));
        let mut waiting = match default.into_iter().chain(scenes).find(|scene| !scene.nodes.is_empty()) {
            Some(scene) => scene.nodes.clone(),
            None if scenes.is_empty() => self.roots.clone(),
            None => Vec::new(),
        };
        let mut is_seen = vec![false; nodes.len()];
        let mut shown = Vec::new();
        while let Some(index) = waiting.pop() {
            let node = item(nodes, index, "node")?;
            let is_hidden = node.extensions.visibility.as_ref().is_some_and(|given| given.visible == Some(false));
            if !std::mem::replace(&mut is_seen[index], true) && !is_hidden {
                let placement = self.world_from_node[index];
                shown.extend(node.mesh.map(|mesh| ShownMesh {
                    mesh,
                    node: Some(node),
                    node_index: Some(index),
                    placement,
                }));
                waiting.extend(&node.children);
            }
        }
        Ok(shown)
    }

    pub fn pose(&self, shown: &ShownMesh<'a>, accessors: &Accessors) -> Parsed<RestPose<'a>> {
        let weights = shown.node.and_then(|node| node.weights.as_ref());
        let skin = shown.node.and_then(|node| node.skin);
        Ok(RestPose {
            weights: weights.unwrap_or(&self.gltf.meshes[shown.mesh].weights),
            joints: skin.map_or(Ok(Vec::new()), |skin| self.joints(skin, accessors))?,
            placements: shown.placements(self.gltf, accessors)?,
        })
    }

    fn joints(&self, skin: usize, accessors: &Accessors) -> Parsed<Vec<Affine3A>> {
        let skin = item(&self.gltf.skins, skin, "skin")?;
        let binds =
            skin.inverse_bind_matrices.map(|index| accessors.read(index, AccessorUsage::Vectors(16))).transpose()?;
        if binds.as_ref().is_some_and(|binds| binds.len() < skin.joints.len()) {
            return Err("its skin has more joints than inverse bind matrices".into());
        }
        let joint = |(index, &node): (usize, &usize)| {
            let bind = binds.as_ref().map_or(Mat4::IDENTITY, |binds| Mat4::from_cols_slice(binds.get(index)));
            Ok(*item(&self.world_from_node, node, "node")? * Affine3A::from_mat4(bind))
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }
}

impl ShownMesh<'_> {
    /// Returns how many instances it has, or 1.
    pub fn copies(&self, gltf: &Gltf) -> Parsed<usize> {
        let first = self.instances().and_then(|attributes| attributes.values().next());
        first.map_or(Ok(1), |&index| Ok(item(&gltf.accessors, index, "accessor")?.count))
    }

    fn instances(&self) -> Option<&Attributes> {
        Some(&self.node?.extensions.instancing.as_ref()?.attributes)
    }

    fn placements(&self, gltf: &Gltf, accessors: &Accessors) -> Parsed<Vec<Affine3A>> {
        let Some(attributes) = self.instances() else { return Ok(vec![self.placement]) };
        let copies = self.copies(gltf)?;
        let [scales, rotations, translations] = INSTANCE_ATTRIBUTES.map(|(name, width)| -> Parsed<Option<Array>> {
            match attributes.get(name).map(|&index| accessors.read(index, AccessorUsage::Vectors(width))).transpose()? {
                Some(array) if array.len() != copies => {
                    Err(format!("it has {copies} instances but {} {name}", array.len()))
                }
                array => Ok(array),
            }
        });
        let scales = scales?;
        let rotations = rotations?;
        let translations = translations?;
        let instance = |index: usize| {
            Affine3A::from_scale_rotation_translation(
                scales.as_ref().map_or(Vec3::ONE, |all| Vec3::from_slice(all.get(index))),
                rotations.as_ref().map_or(Quat::IDENTITY, |all| Quat::from_slice(all.get(index)).normalize()),
                translations.as_ref().map_or(Vec3::ZERO, |all| Vec3::from_slice(all.get(index))),
            )
        };
        Ok((0..copies).map(|index| self.placement * instance(index)).collect())
    }
}

fn parent_from_node(node: &Node) -> Affine3A {
    match &node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(matrix)),
        None => Affine3A::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
            node.translation.into(),
        ),
    }
}
