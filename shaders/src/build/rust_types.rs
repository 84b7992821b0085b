//! GLSL data types as Rust, with every offset and stride checked when the output compiles.

use std::collections::BTreeMap;

use spirq::ty::{ArrayType, ScalarType, StructType, Type};

use super::BuildResult;

#[derive(Default)]
pub struct RustTypes {
    /// The Rust path of the `interface` module.
    root: String,
    /// Source text by item name. Programs that share a struct or a constant define it once.
    items: BTreeMap<String, String>,
}

impl RustTypes {
    pub fn new(root: &str) -> Self {
        Self { root: root.to_owned(), ..Self::default() }
    }

    pub fn into_source(self) -> String {
        self.items.into_values().collect()
    }

    /// The Rust spelling of a type, defining any struct that it needs.
    pub fn name_of(&mut self, ty: &Type) -> BuildResult<String> {
        let root = &self.root;
        match ty {
            Type::Scalar(scalar) => Ok(scalar_names(scalar)?.0.to_owned()),
            Type::Vector(vector) => {
                Ok(format!("{root}::glam::{}{}", scalar_names(&vector.scalar_ty)?.1, vector.nscalar))
            }
            Type::Matrix(matrix) if matrix.nvector == 4 && matrix.vector_ty.nscalar == 4 => {
                Ok(format!("{root}::glam::Mat4"))
            }
            Type::Array(array @ ArrayType { nelement: Some(len), .. }) => {
                Ok(format!("[{}; {len}]", self.element_of(array)?))
            }
            Type::Struct(fields) => self.define_struct(fields),
            other => Err(format!("{other} has no Rust equivalent")),
        }
    }

    pub fn element_of(&mut self, array: &ArrayType) -> BuildResult<String> {
        let name = self.name_of(&array.element_ty)?;
        let stride = array.stride.unwrap_or_default();
        if array.element_ty.nbyte() != Some(stride) {
            return Err(format!("array elements of {name} are padded to {stride} bytes; fill the gap with a member"));
        }
        Ok(name)
    }

    /// `declaration` is GLSL's `TYPE NAME = VALUE`.
    pub fn define_constant(&mut self, declaration: &str) -> BuildResult<()> {
        let [ty @ ("uint" | "int"), name, "=", value] = declaration.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(format!("`SHARED {declaration}` must be an int or uint with a literal value"));
        };
        let ty = if ty == "uint" { "u32" } else { "i32" };
        self.define(name, format!("pub const {name}: {ty} = {};\n", value.trim_end_matches('u')))
    }

    pub fn define(&mut self, name: &str, source: String) -> BuildResult<()> {
        if *self.items.entry(name.to_owned()).or_insert_with(|| source.clone()) != source {
            return Err(format!("{name} is defined in two different ways"));
        }
        Ok(())
    }

    fn define_struct(&mut self, ty: &StructType) -> BuildResult<String> {
        let name = ty.name().ok_or("a struct has no name")?;
        let (mut fields, mut checks, mut end) = (String::new(), String::new(), 0);
        for member in &ty.members {
            let field = member.name.as_deref().unwrap_or_default();
            let offset = member.offset.unwrap_or_default();
            if offset != end {
                return Err(format!("{name}.{field} follows {} bytes of padding; reorder or fill it", offset - end));
            }
            end += member.ty.nbyte().unwrap_or_default();
            fields += &format!("    pub r#{field}: {},\n", self.name_of(&member.ty)?);
            checks += &format!("const _: () = assert!(core::mem::offset_of!({name}, r#{field}) == {offset});\n");
        }
        let root = &self.root;
        let source = format!(
            "#[repr(C)]\n\
             #[derive(Clone, Copy, Debug, PartialEq, {root}::bytemuck::Pod, {root}::bytemuck::Zeroable)]\n\
             #[bytemuck(crate = \"{root}::bytemuck\")]\n\
             pub struct {name} {{\n{fields}}}\n{checks}\
             const _: () = assert!(size_of::<{name}>() == {end});\n"
        );
        self.define(name, source)?;
        Ok(name.to_owned())
    }
}

/// The scalar's Rust name, and the stem of glam's vectors of it.
fn scalar_names(scalar: &ScalarType) -> BuildResult<(&'static str, &'static str)> {
    match scalar {
        ScalarType::Float { bits: 32 } => Ok(("f32", "Vec")),
        ScalarType::Integer { bits: 32, is_signed: true } => Ok(("i32", "IVec")),
        ScalarType::Integer { bits: 32, is_signed: false } => Ok(("u32", "UVec")),
        other => Err(format!("{other} cannot be shared with Rust; use a 32-bit type")),
    }
}
