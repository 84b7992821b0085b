//! The Rust source of a program: a struct of its arguments, and the description behind it.

use std::path::Path;

use spirq::spirv::{Dim, ImageFormat};
use spirq::ty::{AccessType, DescriptorType, ScalarType, SpirvType, Type};

use super::BuildResult;
use super::reflect::{Interface, RASTER_OPTIONS, ShaderResource};
use super::rust_types::RustTypes;
use super::store::StoredStage;

pub struct Emitter<'a> {
    /// The Rust path of the `interface` module.
    root: &'a str,
    source_dir: &'a Path,
    types: RustTypes,
    programs: String,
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

    pub fn program(&mut self, name: &str, stages: &[StoredStage], interface: &Interface) -> BuildResult<()> {
        let root = self.root;
        let compute = stages[0].source.stage == "Compute";
        let (mut fields, mut binds, mut bindings) = (String::new(), String::new(), String::new());
        for (slot, resource) in &interface.resources {
            let EmittedArgument { name, ty, kind } =
                self.argument(resource).map_err(|cause| format!("binding {slot}: {cause}"))?;
            if kind.starts_with("Write") && !compute {
                return Err(format!("`{name}` must be readonly: only compute shaders write to storage"));
            }
            fields += &format!("    pub r#{name}: {ty},\n");
            binds += &match kind {
                "Uniform" => format!("binder.uniform({root}::bytemuck::bytes_of(self.r#{name}));\n"),
                _ => format!("binder.resource(self.r#{name}.id());\n"),
            };
            let stages: String = resource.stages.iter().map(|stage| format!("StageKind::{stage},")).collect();
            bindings += &format!("Binding {{ slot: {slot}, kind: BindingKind::{kind}, stages: &[{stages}] }},\n");
        }
        for member in interface.push.iter().flat_map(|block| &block.members) {
            let (name, offset) = (member.name.as_deref().unwrap_or_default(), member.offset.unwrap_or_default());
            fields += &format!("    pub r#{name}: {},\n", self.types.name_of(&member.ty)?);
            binds += &format!("binder.push({offset}, {root}::bytemuck::bytes_of(&self.r#{name}));\n");
        }
        for constant in &interface.constants {
            self.types.define_constant(constant)?;
        }

        let ty = camel_case(name);
        let (declared, elided) = if interface.resources.is_empty() { ("", "") } else { ("<'a>", "<'_>") };
        let role = if compute { "ComputeShader" } else { "RasterShader" };
        let description = self.description(name, stages, interface, &bindings);
        let source = format!(
            "pub struct {ty}{declared} {{\n{fields}}}\n\
             impl {root}::{role} for {ty}{elided} {{}}\n\
             impl {root}::Shader for {ty}{elided} {{\n\
             fn program() -> &'static {root}::Program {{\nuse {root}::*;\n\
             static PROGRAM: Program = {description};\n&PROGRAM\n}}\n\
             #[allow(unused_variables)]\n\
             fn bind(self, binder: &mut impl {root}::Binder) {{\n{binds}}}\n}}\n"
        );
        self.programs += &format!("<{ty} as {root}::Shader>::program,");
        self.types.define(&ty, source)
    }

    fn description(&self, name: &str, stages: &[StoredStage], interface: &Interface, bindings: &str) -> String {
        let stages: String = stages.iter().map(stage_description).collect();
        let raster = RASTER_OPTIONS.map(|option| format!("{option}: {},", interface.raster_options.contains(option)));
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

    fn argument(&mut self, resource: &ShaderResource) -> BuildResult<EmittedArgument> {
        let root = self.root;
        let mut name = resource.name.clone();
        let (ty, kind) = match (&resource.descriptor, &resource.ty) {
            (DescriptorType::UniformBuffer(), ty) => (format!("&'a {}", self.types.name_of(ty)?), "Uniform"),
            (DescriptorType::StorageBuffer(access), Type::Struct(block)) => {
                let element = match &block.members[..] {
                    [member] => member.ty.as_array().filter(|array| array.nelement.is_none()),
                    _ => None,
                };
                let element = self.types.element_of(element.ok_or("a buffer must hold one unsized array")?)?;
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
