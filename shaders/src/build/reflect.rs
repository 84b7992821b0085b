//! What a program takes, read from its SPIR-V.

use std::collections::{BTreeMap, BTreeSet};

use spirq::ReflectConfig;
use spirq::constant::ConstantValue;
use spirq::spirv::ExecutionMode;
use spirq::ty::{DescriptorType, SpirvType, StructType, Type};
use spirq::var::Variable;

use super::BuildResult;
use super::source::Source;

/// The least that Vulkan guarantees.
const MAX_PUSH_BYTES: usize = 128;
pub const RASTER_OPTIONS: [&str; 3] = ["blend", "two_sided", "depth_bias"];

#[derive(Debug, Default)]
pub struct Interface {
    pub resources: BTreeMap<u32, ShaderResource>,
    pub push: Option<StructType>,
    pub group_size: [u32; 3],
    pub raster_options: BTreeSet<String>,
    pub constants: BTreeSet<String>,
}

#[derive(Debug)]
pub struct ShaderResource {
    pub name: Option<String>,
    pub descriptor: DescriptorType,
    pub ty: Type,
    pub stages: Vec<&'static str>,
}

impl Interface {
    pub fn of<'a>(stages: impl Iterator<Item = (&'a Source, &'a [u8])>) -> BuildResult<Self> {
        let mut interface = Self::default();
        for (source, spirv) in stages {
            let reflected = ReflectConfig::new().spv(spirv).ref_all_rscs(true).reflect();
            for entry in reflected.map_err(|cause| format!("{}: {cause}", source.name))? {
                for mode in entry.exec_modes.iter().filter(|mode| mode.exec_mode == ExecutionMode::LocalSize) {
                    for (size, operand) in interface.group_size.iter_mut().zip(&mode.operands) {
                        let ConstantValue::U32(threads) = operand.value else {
                            return Err(format!("{}: its local size must be plain numbers", source.name));
                        };
                        *size = threads;
                    }
                }
                for variable in entry.vars {
                    interface.add(variable, source.stage)?;
                }
            }
            interface.raster_options.extend(source.raster_options().map(String::from));
            interface.constants.extend(source.shared_constants().map(String::from));
        }
        match interface.raster_options.iter().find(|option| !RASTER_OPTIONS.contains(&option.as_str())) {
            Some(option) => Err(format!("raster option `{option}` is not one of {RASTER_OPTIONS:?}")),
            None => Ok(interface),
        }
    }

    pub fn hash(&self) -> u32 {
        crc32fast::hash(format!("{self:?}").as_bytes())
    }

    fn add(&mut self, variable: Variable, stage: &'static str) -> BuildResult<()> {
        match variable {
            Variable::Descriptor { name, desc_bind, desc_ty, ty, nbind } => {
                let slot = desc_bind.bind();
                if desc_bind.set() != 0 || nbind != 1 {
                    return Err(format!("binding {slot} must be a single resource in set 0"));
                }
                let resource = self.resources.entry(slot).or_insert_with(|| ShaderResource {
                    name,
                    descriptor: desc_ty.clone(),
                    ty: ty.clone(),
                    stages: Vec::new(),
                });
                if resource.descriptor != desc_ty || resource.ty != ty || resource.stages.contains(&stage) {
                    return Err(format!("binding {slot} is given to two different resources"));
                }
                resource.stages.push(stage);
            }
            Variable::PushConstant { ty: Type::Struct(block), .. } => {
                if block.nbyte().is_none_or(|bytes| bytes > MAX_PUSH_BYTES) {
                    return Err(format!("push constants are over {MAX_PUSH_BYTES} bytes; use a uniform block"));
                }
                if *self.push.get_or_insert_with(|| block.clone()) != block {
                    return Err("its stages declare different push constants".into());
                }
            }
            Variable::Input { name, .. } if stage == "Vertex" => {
                let name = name.unwrap_or_default();
                return Err(format!("vertex input `{name}`: read vertices from a buffer by gl_VertexIndex"));
            }
            _ => {}
        }
        Ok(())
    }
}
