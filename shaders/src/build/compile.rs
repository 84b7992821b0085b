//! GLSL to SPIR-V through shaderc.

use shaderc::{CompileOptions, Compiler, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv};

use super::BuildResult;
use super::source::Source;

/// Only unoptimised output has the names that reflection needs.
pub fn compile(source: &Source, half: bool, optimised: bool) -> BuildResult<Vec<u8>> {
    let text = |error: shaderc::Error| error.to_string();
    let mut options = CompileOptions::new().map_err(text)?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    options.set_warnings_as_errors();
    options.add_macro_definition("SHARED", Some("const"));
    if optimised {
        options.set_optimization_level(OptimizationLevel::Performance);
    }
    if half {
        options.add_macro_definition("FIRN_HALF", None);
    }
    options.set_include_callback(|name, _, _, _| {
        let content = source.files.get(name).ok_or("write it as #include \"folder/file.glsl\"")?;
        Ok(ResolvedInclude { resolved_name: name.to_owned(), content: content.clone() })
    });
    let kind = match source.stage {
        "Compute" => ShaderKind::Compute,
        "Vertex" => ShaderKind::Vertex,
        _ => ShaderKind::Fragment,
    };
    let glsl = &source.files[&source.name];
    let compiler = Compiler::new().map_err(text)?;
    let spirv = compiler.compile_into_spirv(glsl, kind, &source.name, "main", Some(&options));
    Ok(spirv.map_err(text)?.as_binary_u8().to_vec())
}
