fn main() {
    firn_shaders::generate();
}
