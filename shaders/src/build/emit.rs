//! The Rust source of a program: a struct of its arguments, and the description behind it.

use std::path::Path;

use spirq::spirv::{Dim, ImageFormat};
use spirq::ty::{AccessType, DescriptorType, ScalarType, SpirvType, Type};

use super::BuildResult;
use super::reflect::{Interface, RASTER_OPTIONS, ShaderResource};
use super::rust_types::RustTypes;
use super::source::FIRST_FIRN_BINDING;
use super::store::StoredStage;

/// The fields of `interface::SceneInputs`.
const SCENE_INPUTS: [&str; 10] = [
    "view",
    "shadow_map",
    "overhead_map",
    "lamp_map",
    "noise",
    "snow_grid",
    "snow_cells",
    "snow_grounds",
    "page_table",
    "terrain_heights",
];

pub struct Emitter<'a> {
    /// The Rust path of the `interface` module.
    root: &'a str,
    source_dir: &'a Path,
    types: RustTypes,
    programs: String,
}

/// The source of one way to run a program.
struct EmittedCall {
    fields: String,
    /// Whether any of the fields is a reference.
    borrows: bool,
    binds: String,
    description: String,
}

struct EmittedArgument {
    name: String,
    ty: String,
    /// The name of a `BindingKind`.
    kind: &'static str,
}

impl<'a> Emitter<'a> {
    pub fn new(root: &'a str, source_dir: &'a Path) -> Self {
        Self { root, source_dir, types: RustTypes::new(root), programs: String::new() }
    }

    pub fn finish(self) -> String {
        let Self { root, types, programs, .. } = self;
        let list = format!("pub const EVERY_PROGRAM: &[fn() -> &'static {root}::Program] = &[{programs}];");
        format!("{}#[doc(hidden)]\n#[allow(dead_code)]\n{list}\n", types.into_source())
    }

    pub fn program(&mut self, name: &str, stages: &[StoredStage]) -> BuildResult<()> {
        let root = self.root;
        let ty = camel_case(name);
        let is_for_scene = stages.iter().any(|stage| stage.source.includes_any_from_firn());
        let interface = interface_of(stages)?;
        let EmittedCall { fields, borrows, binds, description } = self.call(name, stages, &interface, is_for_scene)?;
        for constant in &interface.constants {
            self.types.define_constant(constant)?;
        }
        let (declared, elided) = if borrows { ("<'a>", "<'_>") } else { ("", "") };
        let declaration = format!("pub struct {ty}{declared} {{\n{fields}}}\n");
        if !is_for_scene {
            let role = if stages[0].source.stage == "Compute" { "ComputeShader" } else { "RasterShader" };
            let source = format!(
                "{declaration}impl {root}::{role} for {ty}{elided} {{}}\n\
                 impl {root}::Shader for {ty}{elided} {{\n\
                 fn program() -> &'static {root}::Program {{\nuse {root}::*;\n\
                 static PROGRAM: Program = {description};\n&PROGRAM\n}}\n\
                 #[allow(unused_variables)]\n\
                 fn bind(self, binder: &mut impl {root}::Binder) {{\n{binds}}}\n}}\n"
            );
            self.programs += &format!("<{ty} as {root}::Shader>::program,");
            return self.types.define(&ty, source);
        }

        let vertex = &stages[0].source;
        if stages.len() != 2 || !vertex.includes_from_firn("scene/vertex.glsl") {
            return Err("to use Firn's includes it needs a .frag, and a .vert with firn/scene/vertex.glsl".into());
        }
        if vertex.includes_from_firn("render/light.glsl") {
            return Err("only its .frag may include firn/scene/fragment.glsl".into());
        }
        let caster = self.call(name, &stages[..1], &interface_of(&stages[..1])?, true)?;
        let EmittedCall { binds: caster_binds, description: caster, .. } = caster;
        let reads_snow = stages.iter().any(|stage| stage.source.includes_from_firn("scene/snow.glsl"));
        let source = format!(
            "#[derive(Clone, Copy)]\n{declaration}impl {root}::SceneShader for {ty}{elided} {{\n\
             const READS_SNOW: bool = {reads_snow};\n\
             fn program(is_caster: bool) -> &'static {root}::Program {{\nuse {root}::*;\n\
             static PROGRAMS: [Program; 2] = [{description}, {caster}];\n&PROGRAMS[usize::from(is_caster)]\n}}\n\
             #[allow(clippy::if_same_then_else)]\n\
             fn bind(self, is_caster: bool, scene: &{root}::SceneInputs, binder: &mut impl {root}::Binder) {{\n\
             if is_caster {{\n{caster_binds}}} else {{\n{binds}}}\n}}\n}}\n"
        );
        self.types.define(&ty, source)
    }

    /// In a program for the scene's pass, the bindings of Firn's includes are the renderer's and have no fields.
    fn call(
        &mut self,
        name: &str,
        stages: &[StoredStage],
        interface: &Interface,
        is_for_scene: bool,
    ) -> BuildResult<EmittedCall> {
        let root = self.root;
        let compute = stages[0].source.stage == "Compute";
        let (mut fields, mut binds, mut bindings) = (String::new(), String::new(), String::new());
        let mut borrows = false;
        for (&slot, resource) in &interface.resources {
            let is_renderers = is_for_scene && slot >= FIRST_FIRN_BINDING;
            // The renderer's types are not the game's, so they are defined where nothing sees them.
            let types = if is_renderers { &mut RustTypes::new(root) } else { &mut self.types };
            let EmittedArgument { name, ty, kind } =
                argument(root, types, resource).map_err(|cause| format!("binding {slot}: {cause}"))?;
            if kind.starts_with("Write") && !compute {
                return Err(format!("`{name}` must be readonly: only compute shaders write to storage"));
            }
            if is_renderers && !SCENE_INPUTS.contains(&name.as_str()) {
                return Err(format!("`{name}` has binding {slot}, but those from {FIRST_FIRN_BINDING} up are Firn's"));
            }
            if !is_renderers {
                fields += &format!("    pub r#{name}: {ty},\n");
                borrows = true;
            }
            binds += &match (kind, is_renderers) {
                ("Uniform", true) => format!("binder.uniform(scene.{name});\n"),
                ("Uniform", false) => format!("binder.uniform({root}::bytemuck::bytes_of(self.r#{name}));\n"),
                (_, true) => format!("binder.resource(scene.{name});\n"),
                (_, false) => format!("binder.resource(self.r#{name}.id());\n"),
            };
            let stages: String = resource.stages.iter().map(|stage| format!("StageKind::{stage},")).collect();
            bindings += &format!("Binding {{ slot: {slot}, kind: BindingKind::{kind}, stages: &[{stages}] }},\n");
        }
        for member in interface.push.iter().flat_map(|block| &block.members) {
            let (name, offset) = (member.name.as_deref().unwrap_or_default(), member.offset.unwrap_or_default());
            fields += &format!("    pub r#{name}: {},\n", self.types.name_of(&member.ty)?);
            binds += &format!("binder.push({offset}, {root}::bytemuck::bytes_of(&self.r#{name}));\n");
        }
        let is_caster = is_for_scene && stages.len() == 1;
        let description = self.description(name, stages, interface, &bindings, is_caster);
        Ok(EmittedCall { fields, borrows, binds, description })
    }

    fn description(
        &self,
        name: &str,
        stages: &[StoredStage],
        interface: &Interface,
        bindings: &str,
        is_caster: bool,
    ) -> String {
        let stages: String = stages.iter().map(stage_description).collect();
        let has = |option: &str| if is_caster { option != "blend" } else { interface.raster_options.contains(option) };
        let raster = RASTER_OPTIONS.map(|option| format!("{option}: {},", has(option)));
        format!(
            "Program {{\nname: {name:?},\nsource_dir: {:?},\ninterface_hash: {},\nstages: &[{stages}],\n\
             bindings: &[{bindings}],\npush_bytes: {},\ngroup_size: {:?},\nraster: RasterState {{ {} }},\n}}",
            self.source_dir,
            interface.hash(),
            interface.push.as_ref().and_then(|block| block.nbyte()).unwrap_or(0),
            interface.group_size,
            raster.concat(),
        )
    }
}

fn interface_of(stages: &[StoredStage]) -> BuildResult<Interface> {
    Interface::of(stages.iter().map(|stage| (&stage.source, &stage.full[..])))
}

fn argument(root: &str, types: &mut RustTypes, resource: &ShaderResource) -> BuildResult<EmittedArgument> {
    let mut name = resource.name.clone();
    let (ty, kind) = match (&resource.descriptor, &resource.ty) {
        (DescriptorType::UniformBuffer(), ty) => (format!("&'a {}", types.name_of(ty)?), "Uniform"),
        (DescriptorType::StorageBuffer(access), Type::Struct(block)) => {
            let element = match &block.members[..] {
                [member] => member.ty.as_array().filter(|array| array.nelement.is_none()),
                _ => None,
            };
            let element = types.element_of(element.ok_or("a buffer must hold one unsized array")?)?;
            name = block.members[0].name.clone();
            match access {
                AccessType::ReadOnly => (format!("&'a {root}::Buffer<{element}>"), "ReadBuffer"),
                _ => (format!("&'a mut {root}::Buffer<{element}>"), "WriteBuffer"),
            }
        }
        (DescriptorType::StorageImage(access), Type::StorageImage(image))
            if image.dim == Dim::Dim2D && !image.is_array =>
        {
            let format = storage_format(image.fmt)?;
            match access {
                AccessType::ReadOnly => (format!("&'a {root}::Image<{root}::{format}>"), "ReadImage"),
                _ => (format!("&'a mut {root}::Image<{root}::{format}>"), "WriteImage"),
            }
        }
        (_, Type::CombinedImageSampler(sampler)) => {
            let image = &sampler.sampled_image_ty;
            if image.dim != Dim::Dim2D || image.is_array || image.scalar_ty != ScalarType::float(32) {
                return Err("a sampler must be a sampler2D or a sampler2DShadow".into());
            }
            match image.is_depth {
                Some(true) => (format!("&'a {root}::Image<{root}::Depth>"), "Sampler"),
                _ => (format!("&'a dyn {root}::Sampled"), "Sampler"),
            }
        }
        (_, other) => return Err(format!("{other} cannot be bound")),
    };
    let name = name.filter(|name| !name.is_empty()).ok_or("a uniform block needs an instance name")?;
    Ok(EmittedArgument { name, ty, kind })
}

fn stage_description(stage: &StoredStage) -> String {
    let [half, optimised, optimised_half] = [&stage.half_path, &stage.optimised_paths[0], &stage.optimised_paths[1]]
        .map(|path| path.as_ref().map_or("None".into(), |path| format!("Some(include_bytes!({path:?}))")));
    format!(
        "Stage {{ kind: StageKind::{}, source: {:?}, source_hash: {}, full: include_bytes!({:?}), half: {half}, \
        optimised: [{optimised}, {optimised_half}] }},\n",
        stage.source.stage,
        stage.source.name,
        stage.source.hash(),
        stage.full_path,
    )
}

fn storage_format(format: ImageFormat) -> BuildResult<&'static str> {
    match format {
        ImageFormat::Rgba8 => Ok("Rgba8"),
        ImageFormat::Rgba16f => Ok("Rgba16f"),
        ImageFormat::R32f => Ok("R32f"),
        ImageFormat::R32ui => Ok("R32u"),
        ImageFormat::Rgba16ui => Ok("Rgba16u"),
        other => Err(format!("image format {other:?} is not one of rgba8, rgba16f, rgba16ui, r32f and r32ui")),
    }
}

fn camel_case(name: &str) -> String {
    let capitalise = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    name.split(['_', '-']).map(capitalise).collect()
}
