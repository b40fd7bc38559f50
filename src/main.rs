fn main() -> std::process::ExitCode {
    teralife::unstable::cli::main()
}
